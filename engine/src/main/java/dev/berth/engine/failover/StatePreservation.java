package dev.berth.engine.failover;

import dev.berth.engine.jsonpath.JsonPath;
import dev.berth.engine.jsonpath.JsonPathException;
import dev.berth.engine.model.FailoverPolicy;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the state that an evicted workload takes along, and says where it will not arrive. */
final class StatePreservation {
  private static final Pattern LABEL_VALUE =
      Pattern.compile("([A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?)?");
  private static final int MOST_QUOTED = 80;

  /** State that cannot be read blocks the eviction, since the new copy would start without it. */
  static final class UnreadableException extends Exception {
    private static final long serialVersionUID = 1L;

    UnreadableException(String message) {
      super(message);
    }
  }

  private StatePreservation() {}

  static Eviction capture(Eviction eviction) throws UnreadableException {
    Map<String, String> state = new TreeMap<>();
    for (FailoverPolicy.StateRule rule : eviction.handling().state()) {
      try {
        state.put(
            rule.aliasLabelName(), JsonPath.parse(rule.jsonPath()).evaluate(status(eviction)));
      } catch (JsonPathException failure) {
        String hint = rule.jsonPath().startsWith("{.status.") ? "; paths start inside status" : "";
        throw new UnreadableException(
            "its state "
                + rule.aliasLabelName()
                + " cannot be read on "
                + eviction.cluster()
                + " with "
                + brief(rule.jsonPath())
                + ": "
                + failure.getMessage()
                + hint);
      }
    }
    return state.isEmpty() ? eviction : eviction.with(state);
  }

  private static Object status(Eviction eviction) throws UnreadableException {
    for (Report report : eviction.workload().reports()) {
      if (report.cluster().equals(eviction.cluster()) && report.status() != null) {
        return report.status();
      }
    }
    throw new UnreadableException(
        "its state cannot be read: " + eviction.cluster() + " has reported no status for it");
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
              named + " has no braces in its jsonPath, so it is always " + brief(rule.jsonPath()));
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
      eviction
          .state()
          .forEach(
              (alias, value) -> {
                if (!LABEL_VALUE.matcher(value).matches()) {
                  warnings.add(
                      "its state "
                          + alias
                          + " is "
                          + brief(value)
                          + ", which is no valid label value");
                } else if (value.isEmpty()) {
                  warnings.add("its state " + alias + " is empty");
                }
              });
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

  private static String brief(String text) {
    return '"'
        + (text.length() > MOST_QUOTED ? text.substring(0, MOST_QUOTED) + "..." : text)
        + '"';
  }
}
