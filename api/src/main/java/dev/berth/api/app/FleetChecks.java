package dev.berth.api.app;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.rebalance.BadOperationException;

/** What gates and operations ask of their input. */
public final class FleetChecks {
  private FleetChecks() {}

  /**
   * The fleet, if it has a cluster. A failed export must not pass for a fleet with nothing to mend.
   *
   * @throws BadOperationException if it has none
   */
  public static Fleet requireCluster(Fleet fleet) {
    refuseIf(
        fleet.clusters().isEmpty(),
        "the input has no Cluster; check that it is not empty or cut short");
    return fleet;
  }

  static void refuseIf(boolean wrong, String message) {
    if (wrong) {
      throw new BadOperationException(message);
    }
  }
}
