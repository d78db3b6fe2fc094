package dev.berth.adapters.report;

import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** How many bindings have each status. */
public record StatusCounts(int placed, int kept, int partial, int pending, int suspended) {
  public static StatusCounts of(List<Decision> decisions) {
    Map<Status, Integer> counts = new EnumMap<>(Status.class);
    decisions.forEach(each -> counts.merge(each.status(), 1, Integer::sum));
    return new StatusCounts(
        counts.getOrDefault(Status.PLACED, 0),
        counts.getOrDefault(Status.KEPT, 0),
        counts.getOrDefault(Status.PARTIAL, 0),
        counts.getOrDefault(Status.PENDING, 0),
        counts.getOrDefault(Status.SUSPENDED, 0));
  }
}
