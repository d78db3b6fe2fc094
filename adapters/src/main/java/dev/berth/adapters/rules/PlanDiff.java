package dev.berth.adapters.rules;

import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Advisory;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What differs between two plans of one fleet, made under two sets of rules.
 *
 * @param rebalanced whether the changes include those of a rebalance
 */
public record PlanDiff(
    Plan from, Plan to, int bindings, boolean rebalanced, List<BindingChange> changes) {
  /**
   * From the most to the least alarming. A binding has the first that fits its plan, and may have
   * more for its advisories and for a rebalance.
   */
  public enum Kind {
    NEWLY_PENDING("newlyPending", "newly pending"),
    NOW_IN_BREACH("nowInBreach", "running but now in breach"),
    NEWLY_PLACED("newlyPlaced", "newly placed"),
    PLACED_DIFFERENTLY("placedDifferently", "placed differently"),
    NO_LONGER_IN_BREACH("noLongerInBreach", "no longer in breach"),
    NEW_ADVISORY("newAdvisory", "with a new or larger advisory"),
    FEWER_ADVISORIES("fewerAdvisories", "with an advisory gone or smaller"),
    PRIORITY_CHANGED("priorityChanged", "given another priority"),
    OTHER("other", "changed in status only"),
    STOPPED_BY_REBALANCE("stoppedByRebalance", "stopped by a rebalance"),
    MOVED_BY_REBALANCE("movedByRebalance", "moved by a rebalance"),
    PLACED_BY_REBALANCE("placedByRebalance", "placed by a rebalance"),
    LEFT_BY_REBALANCE("leftByRebalance", "no longer changed by a rebalance");

    final String field;
    final String words;

    Kind(String field, String words) {
      this.field = field;
      this.words = words;
    }

    boolean advisory() {
      return this == NEW_ADVISORY || this == FEWER_ADVISORIES;
    }

    boolean ofRebalance() {
      return compareTo(STOPPED_BY_REBALANCE) >= 0;
    }
  }

  /**
   * One binding that fares differently. A side is null where its rules make no such binding.
   *
   * @param rule the rules behind the change; empty if none can be told
   */
  public record BindingChange(
      Kind kind,
      WorkloadId id,
      @Nullable Decision from,
      @Nullable Decision to,
      String rule,
      String reason) {}

  /** A plan, and what the rules said that led to it. */
  public record Side(Rulings rulings, Plan plan) {}

  /** The changes come by kind and then by name. */
  public static PlanDiff between(Side from, Side to) {
    Map<WorkloadId, Decision> before = byId(from.plan());
    Map<WorkloadId, Decision> after = byId(to.plan());
    Set<WorkloadId> ids = new TreeSet<>(before.keySet());
    ids.addAll(after.keySet());
    List<BindingChange> changes = new ArrayList<>();
    for (WorkloadId id : ids) {
      Decision old = before.get(id);
      Decision now = after.get(id);
      if (old == null || now == null) {
        changes.add(
            new BindingChange(
                Kind.OTHER, id, old, now, "", "only one set of rules makes it a dependency"));
      } else {
        compare(old, now)
            .map(change -> withRules(change, binding(from, old), binding(to, now)))
            .ifPresent(changes::add);
        advised(Kind.NEW_ADVISORY, old, now, beyond(now, old)).ifPresent(changes::add);
        if (now.status() != Status.PENDING) {
          advised(Kind.FEWER_ADVISORIES, old, now, beyond(old, now)).ifPresent(changes::add);
        }
      }
    }
    changes.sort(Comparator.comparing(BindingChange::kind));
    return new PlanDiff(from.plan(), to.plan(), ids.size(), false, changes);
  }

  /** A warning rule's verdicts are never behind a change of placement. */
  private static List<Verdict> binding(Side side, Decision decision) {
    return Stream.concat(
            side.rulings().binding(decision.workload()).stream(),
            side.rulings().soft(decision.workload()).stream())
        .toList();
  }

  /** The advisories of one decision that the other lacks, or has in a smaller size. */
  private static List<Advisory> beyond(Decision one, Decision other) {
    List<Advisory> beyond = new ArrayList<>(one.advisories());
    for (Advisory known : other.advisories()) {
      beyond.removeIf(
          each ->
              known.rule().equals(each.rule())
                  && known.unit().equals(each.unit())
                  && known.size() >= each.size());
    }
    return beyond;
  }

  private static Optional<BindingChange> advised(
      Kind kind, Decision old, Decision now, List<Advisory> advisories) {
    String rules =
        advisories.stream().map(Advisory::rule).distinct().collect(Collectors.joining(" + "));
    String reason = advisories.stream().map(Advisory::text).collect(Collectors.joining("; "));
    return advisories.isEmpty() ? Optional.empty() : change(kind, old, now, rules, reason);
  }

  /** Adds what differs between the same rebalance under the old rules and under the new. */
  public PlanDiff withRebalance(Operation old, Operation now) {
    List<BindingChange> all = new ArrayList<>(changes);
    all.addAll(RebalanceDiff.between(from, old, to, now));
    return new PlanDiff(from, to, bindings, true, all);
  }

  /** How many bindings fare differently. An advisory alone changes nothing. */
  public int changed() {
    return (int)
        changes.stream()
            .filter(each -> !each.kind().advisory())
            .map(BindingChange::id)
            .distinct()
            .count();
  }

  public List<BindingChange> of(Kind kind) {
    return changes.stream().filter(change -> change.kind() == kind).toList();
  }

  private static Optional<BindingChange> compare(Decision old, Decision now) {
    boolean wasPending = old.status() == Status.PENDING;
    boolean isPending = now.status() == Status.PENDING;
    if (isPending && !wasPending) {
      return change(Kind.NEWLY_PENDING, old, now, now.rule(), now.reason());
    }
    List<Obstacle> gained = onlyIn(now, old);
    if (!gained.isEmpty()) {
      return breach(Kind.NOW_IN_BREACH, old, now, gained);
    }
    if (!runs(old) && runs(now)) {
      return change(Kind.NEWLY_PLACED, old, now, old.rule(), "before: " + old.reason());
    }
    if (!new HashSet<>(old.clusters()).equals(new HashSet<>(now.clusters()))) {
      return change(Kind.PLACED_DIFFERENTLY, old, now, now.rule(), now.reason());
    }
    List<Obstacle> lost = onlyIn(old, now);
    if (!lost.isEmpty()) {
      return breach(Kind.NO_LONGER_IN_BREACH, old, now, lost);
    }
    if (old.priority() != now.priority()) {
      return change(Kind.PRIORITY_CHANGED, old, now, "", "");
    }
    return old.status() == now.status()
        ? Optional.empty()
        : change(Kind.OTHER, old, now, now.rule(), now.reason());
  }

  /**
   * A new rule often shows as a lack of room, so the rules whose verdicts differ are named first.
   */
  private static BindingChange withRules(
      BindingChange change, List<Verdict> before, List<Verdict> after) {
    if (change.kind() == Kind.NOW_IN_BREACH || change.kind() == Kind.NO_LONGER_IN_BREACH) {
      return change;
    }
    Class<? extends Verdict> telling =
        change.kind() == Kind.PRIORITY_CHANGED ? Verdict.Priority.class : Verdict.class;
    List<Reason> gained = onlyIn(after, before, telling);
    List<Reason> lost = onlyIn(before, after, telling);
    List<String> rules =
        Stream.concat(gained.stream(), lost.stream())
            .map(Reason::rule)
            .distinct()
            .sorted()
            .toList();
    String reason = change.reason();
    if (reason.isEmpty() && rules.isEmpty()) {
      reason = "its own verdicts are the same; room, a limit, a price or other bindings changed";
    } else if (reason.isEmpty()) {
      reason =
          Stream.concat(
                  gained.stream().map(Reason::text),
                  lost.stream().map(each -> "no longer: " + each.text()))
              .distinct()
              .collect(Collectors.joining("; "));
    }
    String rule =
        rules.isEmpty() || rules.contains(change.rule())
            ? change.rule()
            : String.join(" + ", rules);
    return new BindingChange(change.kind(), change.id(), change.from(), change.to(), rule, reason);
  }

  private static List<Reason> onlyIn(
      List<Verdict> one, List<Verdict> other, Class<? extends Verdict> kind) {
    Set<Verdict> known = new HashSet<>(other);
    return one.stream()
        .filter(each -> kind.isInstance(each) && !known.contains(each))
        .map(Verdict::reason)
        .sorted(Comparator.comparing(Reason::rule))
        .toList();
  }

  private static boolean runs(Decision decision) {
    return decision.status() != Status.PENDING && decision.status() != Status.SUSPENDED;
  }

  private static Optional<BindingChange> breach(
      Kind kind, Decision old, Decision now, List<Obstacle> obstacles) {
    String rules =
        obstacles.stream()
            .map(Obstacle::rule)
            .distinct()
            .sorted()
            .collect(Collectors.joining(" + "));
    String reason =
        obstacles.stream()
            .map(each -> (each.cluster().isEmpty() ? "" : each.cluster() + ": ") + each.text())
            .collect(Collectors.joining("; "));
    return change(kind, old, now, rules, reason);
  }

  private static Optional<BindingChange> change(
      Kind kind, Decision old, Decision now, String rule, String reason) {
    return Optional.of(new BindingChange(kind, now.workload().id(), old, now, rule, reason));
  }

  /** By rule and cluster, so that rewording a reason changes nothing. */
  private static List<Obstacle> onlyIn(Decision one, Decision other) {
    return one.drift().stream().filter(each -> alike(each, one) > alike(each, other)).toList();
  }

  private static long alike(Obstacle obstacle, Decision decision) {
    return decision.drift().stream()
        .filter(
            each ->
                each.rule().equals(obstacle.rule()) && each.cluster().equals(obstacle.cluster()))
        .count();
  }

  static Map<WorkloadId, Decision> byId(Plan plan) {
    return plan.decisions().stream()
        .collect(Collectors.toMap(decision -> decision.workload().id(), decision -> decision));
  }
}
