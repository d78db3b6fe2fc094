package dev.berth.engine.failover;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterSet;
import dev.berth.engine.model.Taint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A ClusterTaintPolicy, which turns a cluster's conditions into taints.
 *
 * @param created null counts as the newest
 */
public record TaintPolicy(
    String name,
    @Nullable Instant created,
    ClusterSet targets,
    List<Match> addOn,
    List<Match> removeOn,
    List<Taint> taints) {
  /** One of a cluster's conditions. */
  public record Condition(String type, String status, @Nullable Instant since) {}

  /** A condition whose status is among the values or, without {@code in}, is not. */
  public record Match(String type, boolean in, List<String> values) {
    public Match {
      values = List.copyOf(values);
    }

    private boolean accepts(Condition condition) {
      return condition.type().equals(type) && values.contains(condition.status()) == in;
    }
  }

  public TaintPolicy {
    addOn = List.copyOf(addOn);
    removeOn = List.copyOf(removeOn);
    taints = List.copyOf(taints);
  }

  /** The cluster with the taints that the policies give it, the oldest policy acting first. */
  static Cluster applyAll(List<TaintPolicy> policies, Cluster cluster, List<Condition> conditions) {
    List<Taint> result = new ArrayList<>(cluster.taints());
    policies.stream()
        .filter(policy -> policy.targets().matches(cluster))
        .sorted(
            Comparator.comparing(
                    (TaintPolicy policy) ->
                        Objects.requireNonNullElse(policy.created(), Instant.MAX))
                .thenComparing(TaintPolicy::name))
        .forEachOrdered(policy -> policy.apply(cluster.taints(), result, conditions));
    return cluster.toBuilder().taints(List.copyOf(result)).build();
  }

  private void apply(List<Taint> original, List<Taint> result, List<Condition> conditions) {
    for (Taint taint : taints) {
      Predicate<Taint> same =
          each -> each.key().equals(taint.key()) && each.effect().equals(taint.effect());
      if (hold(removeOn, conditions)) {
        result.removeIf(same);
      } else if (hold(addOn, conditions) && result.stream().noneMatch(same)) {
        result.add(
            original.stream()
                .filter(same)
                .findFirst()
                .orElse(new Taint(taint.key(), taint.value(), taint.effect(), onset(conditions))));
      }
    }
  }

  private static boolean hold(List<Match> matches, List<Condition> conditions) {
    return !matches.isEmpty()
        && matches.stream().allMatch(match -> conditions.stream().anyMatch(match::accepts));
  }

  /** When a running controller would have added the taints; null if a condition does not say. */
  private @Nullable Instant onset(List<Condition> conditions) {
    Instant latest = created;
    for (Condition condition : conditions) {
      Instant since = condition.since();
      if (addOn.stream().anyMatch(match -> match.accepts(condition))) {
        if (since == null) {
          return null;
        }
        latest = latest == null || since.isAfter(latest) ? since : latest;
      }
    }
    return latest;
  }
}
