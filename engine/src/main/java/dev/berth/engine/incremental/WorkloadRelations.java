package dev.berth.engine.incremental;

import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Verdict.GroupKey;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which workloads matter to which others, from the verdicts that each one got. */
final class WorkloadRelations {

  /** One key for all joined groups, since any rule may make one of them require another. */
  private static final GroupKey JOINED = new GroupKey(true, "", Topology.CLUSTER, -1);

  private static final long GANG = -2;

  private final Map<WorkloadId, List<Object>> byWorkload = new HashMap<>();
  private final Map<GroupKey, Set<WorkloadId>> members = new HashMap<>();
  private final Map<Verdict, Set<WorkloadId>> raisers = new HashMap<>();

  /** Its groups, and the fleet-wide verdicts that hold because it exists. */
  static List<Object> of(Workload workload, Rulings rulings) {
    if (!workload.hasPlacement()) {
      return List.of();
    }
    Set<Object> relations = new LinkedHashSet<>(rulings.raisedBy(workload));
    relations.addAll(rulings.raisedBy(workload.placement()));
    for (Verdict verdict : rulings.binding(workload)) {
      if (verdict instanceof Verdict.Member member) {
        relations.add(member.key());
      } else if (verdict instanceof Verdict.Join) {
        relations.add(JOINED);
      }
    }
    Verdict.Gang gang = Prevailing.gang(rulings.binding(workload));
    if (gang != null) {
      relations.add(new GroupKey(true, gang.name(), Topology.CLUSTER, GANG));
    }
    return List.copyOf(relations);
  }

  static boolean isGang(Object relation) {
    return relation instanceof GroupKey group && group.weight() == GANG;
  }

  /** All members of the gangs among these relations. */
  Stream<WorkloadId> gangMembers(Stream<Object> relations) {
    return peers(relations.filter(WorkloadRelations::isGang).collect(Collectors.toSet()));
  }

  boolean hasGroups() {
    return !members.isEmpty();
  }

  List<Object> of(WorkloadId id) {
    return byWorkload.getOrDefault(id, List.of());
  }

  List<Object> groupsOf(WorkloadId id) {
    return of(id).stream().filter(GroupKey.class::isInstance).toList();
  }

  void set(WorkloadId id, List<Object> relations) {
    for (Object old : of(id)) {
      Map<?, Set<WorkloadId>> index = old instanceof GroupKey ? members : raisers;
      Set<WorkloadId> ids = Objects.requireNonNull(index.get(old));
      ids.remove(id);
      if (ids.isEmpty()) {
        index.remove(old);
      }
    }
    for (Object relation : relations) {
      (relation instanceof GroupKey group
              ? members.computeIfAbsent(group, first -> new HashSet<>())
              : raisers.computeIfAbsent((Verdict) relation, first -> new TreeSet<>()))
          .add(id);
    }
    if (relations.isEmpty()) {
      byWorkload.remove(id);
    } else {
      byWorkload.put(id, relations);
    }
  }

  Stream<WorkloadId> peers(Set<Object> relations) {
    return relations.stream()
        .flatMap(relation -> members.getOrDefault(relation, Set.of()).stream());
  }

  /**
   * For each fleet-wide verdict that some workload brings about, one such workload. Those of the
   * batch may be about to change, so they do not count.
   */
  Stream<WorkloadId> representatives(Set<WorkloadId> batch) {
    return raisers.values().stream()
        .flatMap(ids -> ids.stream().filter(id -> !batch.contains(id)).limit(1));
  }
}
