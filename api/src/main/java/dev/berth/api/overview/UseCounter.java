package dev.berth.api.overview;

import dev.berth.engine.model.LocalSize;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import java.util.HashMap;
import java.util.Map;

/** Adds up what copies take. They share few sizes, so counting by size saves most arithmetic. */
final class UseCounter {
  private final boolean limitsToo;
  private final Map<Resources, Long> units = new HashMap<>();

  /** With {@code limitsToo}, it also counts what a quota calls {@code limits.*}. */
  UseCounter(boolean limitsToo) {
    this.limitsToo = limitsToo;
  }

  void add(Workload workload, LocalSize size, Share share) {
    Resources requests =
        size.needs().equals(workload.needs()) ? workload.requests() : size.needs().unitFootprint();
    units.merge(
        limitsToo ? requests.plus(size.quotaLimits()) : requests,
        (long) size.unitsRun(size.needs().unitsOf(share.replicas())),
        Long::sum);
  }

  Resources total() {
    return units.entrySet().stream()
        .map(each -> each.getKey().times(each.getValue()))
        .reduce(Resources.NONE, Resources::plus);
  }
}
