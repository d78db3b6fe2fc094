package dev.berth.api.cli;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.rebalance.BadOperationException;

/** What gates and operations ask of a fleet, on the command line, over HTTP and by MCP. */
public final class FleetChecks {
  private FleetChecks() {}

  /**
   * The fleet, if it has a cluster. A failed export must not pass for a fleet with nothing to mend.
   *
   * @throws BadOperationException if it has none
   */
  public static Fleet requireCluster(Fleet fleet) {
    if (fleet.clusters().isEmpty()) {
      throw new BadOperationException(
          "the input has no Cluster; check that it is not empty or cut short");
    }
    return fleet;
  }
}
