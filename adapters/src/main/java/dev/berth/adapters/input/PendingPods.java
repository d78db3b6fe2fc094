package dev.berth.adapters.input;

import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import java.util.Map;
import java.util.TreeMap;

/** Reads {@code allocating}: the requests of all pods that have no node, however large. */
final class PendingPods {
  private PendingPods() {}

  /**
   * The part that is for pods that can never start. Only their sum and number are reported, so they
   * show where the average pod is larger than the cluster. A queue of smaller pods still counts.
   */
  static Resources unstartable(Resources allocating, Resources cluster) {
    long pods = allocating.quantity(Resources.PODS).units(Resources.PODS);
    Map<String, Quantity> unstartable = new TreeMap<>();
    long tooLarge = 0;
    for (String name : allocating.names()) {
      long asked = allocating.quantity(name).units(name);
      long size = Math.max(0, cluster.quantity(name).units(name));
      if (pods > 0 && !name.equals(Resources.PODS) && (double) asked / pods > size) {
        unstartable.put(name, allocating.quantity(name));
        tooLarge = Math.max(tooLarge, Math.min(pods, asked / (size + 1)));
      }
    }
    if (unstartable.isEmpty()) {
      return Resources.NONE;
    }
    for (String name : allocating.names()) {
      double share = (double) allocating.quantity(name).unitsRoundedDown(name) * tooLarge / pods;
      unstartable.putIfAbsent(name, Quantity.ofUnits(name, (long) share));
    }
    return Resources.of(unstartable);
  }
}
