package dev.berth.engine.failover;

import dev.berth.engine.jsonpath.JsonPath;
import dev.berth.engine.jsonpath.JsonPathException;
import dev.berth.engine.model.FailoverPolicy;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.waves.CarriedState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads the state that an evicted workload takes along, and says where it will not arrive. */
final class StatePreservation {
  private StatePreservation() {}

  /** What is wrong with the policies, whether or not anything is evicted today. */
  static List<String> policyWarnings(Fleet fleet) {
    Map<String, List<WorkloadId>> byWarning = new TreeMap<>();
    for (Workload workload : fleet.workloads()) {
      Consumer<String> warn =
          text -> byWarning.computeIfAbsent(text, first -> new ArrayList<>()).add(workload.id());
      policyWarnings("failover.cluster", workload.failover().cluster(), workload, warn);
      FailoverPolicy.Handling application = workload.failover().application();
      if (application != null) {
        policyWarnings("failover.application", application, workload, warn);
      }
    }
    List<String> lines = new ArrayList<>();
    byWarning.forEach(
        (text, ids) ->
            lines.add(
                ids.get(0)
                    + (ids.size() > 1 ? " and " + (ids.size() - 1) + " more" : "")
                    + ": "
                    + text));
    return lines;
  }

  private static void policyWarnings(
      String block, FailoverPolicy.Handling handling, Workload workload, Consumer<String> warn) {
    if (handling.state().isEmpty()) {
      return;
    }
    if (handling.purgeMode() != PurgeMode.DIRECTLY) {
      warn.accept(block + " saves state that is never injected: that takes purgeMode: Directly");
    } else if (workload.placement().spreadConstraints().stream()
        .anyMatch(spread -> spread.minGroups() > 1)) {
      warn.accept(block + " saves state that is never injected: it spreads over several clusters");
    }
    Set<String> aliases = new HashSet<>();
    for (FailoverPolicy.StateRule rule : handling.state()) {
      String named = block + " state " + rule.aliasLabelName();
      if (!aliases.add(rule.aliasLabelName())) {
        warn.accept(named + " has several rules, of which only the last counts");
      }
      try {
        if (JsonPath.parse(rule.jsonPath()).constant()) {
          warn.accept(
              named
                  + " has no braces in its jsonPath, so it is always "
                  + CarriedState.brief(rule.jsonPath()));
        }
      } catch (JsonPathException malformed) {
        warn.accept(
            named + " has a malformed jsonPath, which blocks eviction: " + malformed.getMessage());
      }
    }
  }

  /**
   * The state that reaches the copy that the decision starts.
   *
   * @param cutOff the clusters on which Karmada cannot delete a copy
   */
  static Map<String, String> injected(
      List<Eviction> evictions, Decision decision, Set<String> cutOff) {
    return evictions.stream()
        .filter(each -> !each.state().isEmpty())
        .filter(each -> obstacle(each, evictions, decision, cutOff).isEmpty())
        .map(Eviction::state)
        .findFirst()
        .orElse(Map.of());
  }

  /** Why that copy will start late, or without the state of these evictions. */
  static List<String> warnings(List<Eviction> evictions, Decision decision, Set<String> cutOff) {
    Set<String> warnings = new LinkedHashSet<>();
    if (!decision.workload().clusters().containsAll(decision.clusters())) {
      awaited(evictions, cutOff)
          .ifPresent(
              cluster ->
                  warnings.add(
                      "it starts only after Karmada's eviction time-out, 10 minutes by default: purgeMode: Directly waits for the copy on "
                          + cluster
                          + " to be deleted"));
    }
    for (Eviction eviction : evictions) {
      if (eviction.state().isEmpty()) {
        continue;
      }
      String obstacle = obstacle(eviction, evictions, decision, cutOff);
      if (!obstacle.isEmpty()) {
        warnings.add("its state from " + eviction.cluster() + " will not be injected: " + obstacle);
      }
      warnings.addAll(CarriedState.flaws(eviction.state()));
    }
    return List.copyOf(warnings);
  }

  /** A cluster whose copy has to go before any other starts, and cannot. */
  private static Optional<String> awaited(List<Eviction> evictions, Set<String> cutOff) {
    return evictions.stream()
        .filter(each -> each.handling().purgeMode() == PurgeMode.DIRECTLY)
        .map(Eviction::cluster)
        .filter(cutOff::contains)
        .findFirst();
  }

  private static String obstacle(
      Eviction eviction, List<Eviction> all, Decision decision, Set<String> cutOff) {
    List<String> targets =
        Stream.concat(decision.clusters().stream().map(Share::cluster), decision.follows().stream())
            .distinct()
            .toList();
    if (eviction.handling().purgeMode() != PurgeMode.DIRECTLY) {
      return "that takes purgeMode: Directly";
    }
    if (targets.size() != 1) {
      return "it goes to " + targets.size() + " clusters, and only a lone one is given state";
    }
    if (awaited(all, cutOff).isPresent()) {
      return "the eviction task that holds it has ended by the time that the new copy starts";
    }
    if (!eviction.equals(all.get(all.size() - 1))) {
      return "only the last eviction task's is";
    }
    boolean ranThere =
        eviction.workload().clusters().stream()
            .anyMatch(share -> targets.contains(share.cluster()));
    return eviction.cause() == Eviction.Cause.APPLICATION && ranThere
        ? "it ran on " + targets.get(0) + " already"
        : "";
  }
}
