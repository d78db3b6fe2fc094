package dev.berth.adapters.loop;

import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Workloads;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lines of waiting bindings that differ only in age. If the first of a line finds no room, none
 * does, so a retry costs what there are lines and not what there are bindings.
 */
final class AlikeWaiters {
  private record AlikeWaiter(WorkloadId id, Instant created, Line line) {}

  /**
   * @param rank what the rules on teams order it by
   * @param shape what decides whether it fits
   */
  private record Likeness(List<Object> rank, List<Object> shape) {}

  /** Equal only to itself, since comparing likenesses is slow. */
  private static final class Line {
    final Object likeness;
    final TreeSet<AlikeWaiter> members = new TreeSet<>(AGE);

    Line(Object likeness) {
      this.likeness = likeness;
    }
  }

  private static final Comparator<AlikeWaiter> AGE =
      Comparator.comparing(AlikeWaiter::created).thenComparing(AlikeWaiter::id);

  /** How many times as many of a line are planned, once all that were have found room. */
  private static final int GROWTH = 3;

  private final Map<WorkloadId, AlikeWaiter> members = new HashMap<>();
  private final Map<Object, Line> lines = new HashMap<>();
  private final Consumer<WorkloadId> nowFirst;

  AlikeWaiters(Consumer<WorkloadId> nowFirst) {
    this.nowFirst = nowFirst;
  }

  /** Whether another goes before it in its line. */
  boolean follows(WorkloadId id) {
    AlikeWaiter member = members.get(id);
    return member != null && !member.line.members.first().id.equals(id);
  }

  /** The first of each line. */
  Stream<WorkloadId> firsts() {
    return lines.values().stream().map(line -> line.members.first().id);
  }

  /** Lines up those that the decisions leave waiting. The rules on teams rank each anew. */
  void note(List<Decision> decisions, Excerpt excerpt, Set<String> teamRules) {
    List<Workloads> sets = sets(excerpt.rulings());
    for (Decision decision : decisions) {
      Workload workload = decision.workload();
      boolean waits =
          decision.status() == Status.PENDING && decision.causeType() != Cause.OUT_OF_TIME;
      Likeness likeness = waits ? likeness(workload, excerpt, sets, teamRules) : null;
      AlikeWaiter old = members.get(workload.id());
      if (old == null || !old.line.likeness.equals(likeness)) {
        remove(workload.id());
        if (likeness != null) {
          Line line = lines.computeIfAbsent(likeness, Line::new);
          Instant created = Objects.requireNonNullElse(workload.created(), Instant.MAX);
          AlikeWaiter member = new AlikeWaiter(workload.id(), created, line);
          line.members.add(member);
          members.put(member.id, member);
        }
      }
    }
  }

  /** The shape of each of these that still belongs in its line. */
  Map<WorkloadId, Object> shapes(List<Workload> some, Excerpt excerpt, Set<String> teamRules) {
    List<Workloads> sets = sets(excerpt.rulings());
    Map<WorkloadId, Object> shapes = new HashMap<>();
    for (Workload each : some) {
      AlikeWaiter member = members.get(each.id());
      Likeness likeness = likeness(each, excerpt, sets, teamRules);
      if (member != null && likeness != null && likeness.equals(member.line.likeness)) {
        shapes.put(each.id(), likeness.shape);
      }
    }
    return shapes;
  }

  boolean has(WorkloadId id) {
    return members.containsKey(id);
  }

  void remove(WorkloadId id) {
    boolean first = !follows(id);
    AlikeWaiter member = members.remove(id);
    if (member != null) {
      member.line.members.remove(member);
      if (member.line.members.isEmpty()) {
        lines.remove(member.line.likeness);
      } else if (first) {
        nowFirst.accept(member.line.members.first().id);
      }
    }
  }

  void clear() {
    members.clear();
    lines.clear();
  }

  /** The next of each line of which all that were planned got somewhere. */
  List<WorkloadId> behind(List<Decision> planned, Predicate<Decision> gotSomewhere) {
    Map<Line, Integer> counts = new HashMap<>();
    Set<Line> stopped = new HashSet<>();
    Set<WorkloadId> ids = new HashSet<>();
    for (Decision decision : planned) {
      AlikeWaiter member = members.get(decision.workload().id());
      if (member != null) {
        ids.add(member.id);
        if (gotSomewhere.test(decision)) {
          counts.merge(member.line, 1, Integer::sum);
        } else {
          stopped.add(member.line);
        }
      }
    }
    counts.keySet().removeAll(stopped);
    List<WorkloadId> next = new ArrayList<>();
    counts.forEach(
        (line, count) ->
            line.members.stream()
                .map(AlikeWaiter::id)
                .filter(id -> !ids.contains(id))
                .limit((long) GROWTH * count)
                .forEach(next::add));
    return next;
  }

  /** The sets of workloads to which the rules give, or limit, room. */
  private static List<Workloads> sets(Rulings rulings) {
    return Stream.of(
            rulings.fleetWide(Verdict.Limit.class).stream().map(Verdict.Limit::workloads),
            rulings.fleetWide(Verdict.ShareLimit.class).stream().map(Verdict.ShareLimit::workloads),
            rulings.fleetWide(Verdict.CostLimit.class).stream().map(Verdict.CostLimit::workloads),
            rulings.fleetWide(Verdict.Reserve.class).stream()
                .filter(each -> each.reason().scope() == null)
                .flatMap(each -> Stream.ofNullable(each.owners())))
        .flatMap(some -> some)
        .toList();
  }

  private static @Nullable Likeness likeness(
      Workload workload, Excerpt excerpt, List<Workloads> sets, Set<String> teamRules) {
    if (!workload.hasPlacement()
        || workload.running()
        || workload.overrides() != null
        || !workload.requiredBy().isEmpty()) {
      return null;
    }
    Set<Object> verdicts = new HashSet<>();
    for (Verdict verdict : excerpt.rulings().on(workload)) {
      if (verdict instanceof Verdict.Member
          || verdict instanceof Verdict.Join
          || verdict instanceof Verdict.Gang) {
        return null;
      }
      boolean ranks = verdict instanceof Verdict.Priority || verdict instanceof Verdict.Preempt;
      if (!(ranks && teamRules.contains(verdict.reason().rule()))) {
        verdicts.add(effect(verdict, excerpt.fleet().clusters()));
      }
    }
    return new Likeness(
        List.of(
            workload.team(),
            workload.namespace(),
            workload.priority(),
            workload.preemptionPolicy()),
        List.of(
            workload.type(),
            workload.needs(),
            workload.limits(),
            workload.placement(),
            verdicts,
            sets.stream().filter(each -> each.contains(workload)).toList()));
  }

  /** Without the reason's words and the clusters' use, which would part those that are alike. */
  private static Object effect(Verdict verdict, List<Cluster> clusters) {
    if (verdict instanceof Verdict.Bar bar) {
      return List.of(bar.closure(), bar.cluster().name());
    }
    if (verdict instanceof Verdict.Confine confine) {
      return clusters.stream().filter(confine.clusters()::matches).map(Cluster::name).toList();
    }
    if (verdict instanceof Verdict.Priority priority) {
      return List.of(priority.reason().rule(), priority.value());
    }
    return verdict instanceof Verdict.Prefer ? Verdict.Prefer.class : verdict;
  }
}
