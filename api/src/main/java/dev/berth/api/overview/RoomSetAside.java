package dev.berth.api.overview;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.report.BindingName;
import dev.berth.adapters.report.OmitEmpty;
import dev.berth.engine.incremental.HeldRoom;
import dev.berth.engine.incremental.SetAside;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Workloads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The room on each cluster that nothing uses and that is not free either, and whom it is for. */
final class RoomSetAside {
  /** Room that is set aside by a rule, for a waiting binding, or for a rollout. */
  record HoldDocument(
      @JsonPropertyDescription("It may be more than has come free so far.") Resources amounts,
      String reason,
      @OmitEmpty String rule,
      @Nullable BindingName binding,
      @OmitEmpty String rollout) {}

  private final FleetState state;
  private final Map<String, List<HoldDocument>> byCluster = new HashMap<>();

  RoomSetAside(FleetState state, List<Verdict.Reserve> reserves) {
    this.state = state;
    addReserves(reserves);
    addRollout(state.heldRoom());
    state.setAside().ifPresent(this::addSetAside);
  }

  List<HoldDocument> on(Cluster cluster) {
    return byCluster.getOrDefault(cluster.name(), List.of());
  }

  private void addReserves(List<Verdict.Reserve> reserves) {
    Map<Verdict.Reserve, Resources> used = usedByOwners(reserves);
    for (Verdict.Reserve reserve : reserves) {
      Resources left = reserve.amounts().above(used.getOrDefault(reserve, Resources.NONE));
      add(reserve.cluster().name(), left, reserve.reason(), null, "");
    }
  }

  private Map<Verdict.Reserve, Resources> usedByOwners(List<Verdict.Reserve> reserves) {
    Map<String, List<Verdict.Reserve>> owned =
        reserves.stream()
            .filter(each -> each.owners() != null)
            .collect(Collectors.groupingBy(each -> each.cluster().name()));
    if (owned.isEmpty()) {
      return Map.of();
    }
    Map<Verdict.Reserve, Resources> used = new HashMap<>();
    for (FleetState.Entry entry : state.bindings().values()) {
      Workload workload = entry.workload();
      for (Share share : workload.clusters()) {
        for (Verdict.Reserve reserve : owned.getOrDefault(share.cluster(), List.of())) {
          Workloads owners = reserve.owners();
          if (owners != null
              && owners.contains(workload)
              && !workload.finishedOn().contains(share.cluster())) {
            Resources load = workload.sizeOn(reserve.cluster()).footprint(share.replicas());
            used.merge(reserve, load, Resources::plus);
          }
        }
      }
    }
    return used;
  }

  private void addRollout(HeldRoom room) {
    Reason reason = ScopeReason.HELD_FOR_ROLLOUT.reason(room.rollout());
    room.amounts(state.clusters(), this::workload)
        .forEach((cluster, amounts) -> add(cluster, amounts, reason, null, room.rollout()));
  }

  private @Nullable Workload workload(WorkloadId id) {
    FleetState.Entry entry = state.bindings().get(id);
    return entry == null ? null : entry.workload();
  }

  private void addSetAside(SetAside aside) {
    Reason reason = ScopeReason.SET_ASIDE.reason(aside.owner());
    BindingName owner = BindingName.of(aside.owner());
    aside.amounts().forEach((cluster, amounts) -> add(cluster, amounts, reason, owner, ""));
  }

  private void add(
      String cluster,
      Resources amounts,
      Reason reason,
      @Nullable BindingName binding,
      String rollout) {
    if (!amounts.isEmpty()) {
      byCluster
          .computeIfAbsent(cluster, first -> new ArrayList<>())
          .add(new HoldDocument(amounts, reason.text(), reason.rule(), binding, rollout));
    }
  }
}
