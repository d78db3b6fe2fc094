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
import dev.berth.engine.rebalance.CarriedState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads the state that an evicted workload takes along, and says where it will not arrive. */
final class StatePreservation {
  private StatePreservation() {}

  static Eviction capture(Eviction eviction) throws CarriedState.UnreadableException {
    Map<String, String> state =
        CarriedState.read(eviction.workload(), eviction.cluster(), eviction.handling().state());
    return state.isEmpty() ? eviction : eviction.with(state);
  }

  /** What is wrong with the policies, whether or not anything is evicted today. */
  static List<String> doubts(Fleet fleet) {
    Map<String, List<WorkloadId>> byDoubt = new TreeMap<>();
    for (Workload workload : fleet.workloads()) {
      Consumer<String> doubt =
          text -> byDoubt.computeIfAbsent(text, first -> new ArrayList<>()).add(workload.id());
      doubts("failover.cluster", workload.failover().cluster(), workload, doubt);
      FailoverPolicy.Handling application = workload.failover().application();
      if (application != null) {
        doubts("failover.application", application, workload, doubt);
      }
    }
    List<String> lines = new ArrayList<>();
    byDoubt.forEach(
        (text, ids) ->
            lines.add(
                ids.get(0)
                    + (ids.size() > 1 ? " and " + (ids.size() - 1) + " more" : "")
                    + ": "
                    + text));
    return lines;
  }

  private static void doubts(
      String block, FailoverPolicy.Handling handling, Workload workload, Consumer<String> doubt) {
    if (handling.state().isEmpty()) {
      return;
    }
    if (handling.purgeMode() != PurgeMode.DIRECTLY) {
      doubt.accept(block + " saves state that is never injected: that takes purgeMode: Directly");
    } else if (workload.placement().spreadConstraints().stream()
        .anyMatch(spread -> spread.minGroups() > 1)) {
      doubt.accept(block + " saves state that is never injected: it spreads over several clusters");
    }
    Set<String> aliases = new HashSet<>();
    for (FailoverPolicy.StateRule rule : handling.state()) {
      String named = block + " state " + rule.aliasLabelName();
      if (!aliases.add(rule.aliasLabelName())) {
        doubt.accept(named + " has several rules, of which only the last counts");
      }
      try {
        if (JsonPath.parse(rule.jsonPath()).constant()) {
          doubt.accept(
              named
                  + " has no braces in its jsonPath, so it is always "
                  + CarriedState.brief(rule.jsonPath()));
        }
      } catch (JsonPathException malformed) {
        doubt.accept(
            named + " has a malformed jsonPath, which blocks eviction: " + malformed.getMessage());
      }
    }
  }

  /** Why the state of these evictions will not reach the copy that the decision starts. */
  static List<String> warnings(List<Eviction> evictions, Decision decision) {
    Set<String> warnings = new LinkedHashSet<>();
    List<String> targets =
        Stream.concat(decision.clusters().stream().map(Share::cluster), decision.follows().stream())
            .distinct()
            .toList();
    for (int i = 0; i < evictions.size(); i++) {
      Eviction eviction = evictions.get(i);
      if (eviction.state().isEmpty()) {
        continue;
      }
      String obstacle = obstacle(eviction, i == evictions.size() - 1, targets);
      if (!obstacle.isEmpty()) {
        warnings.add("its state from " + eviction.cluster() + " will not be injected: " + obstacle);
      }
      warnings.addAll(CarriedState.flaws(eviction.state()));
    }
    return List.copyOf(warnings);
  }

  private static String obstacle(Eviction eviction, boolean last, List<String> targets) {
    if (eviction.handling().purgeMode() != PurgeMode.DIRECTLY) {
      return "that takes purgeMode: Directly";
    }
    if (targets.size() != 1) {
      return "it goes to " + targets.size() + " clusters, and only a lone one is given state";
    }
    if (!last) {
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
