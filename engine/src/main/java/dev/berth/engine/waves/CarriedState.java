package dev.berth.engine.waves;

import dev.berth.engine.jsonpath.JsonPath;
import dev.berth.engine.jsonpath.JsonPathException;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.FailoverPolicy;
import dev.berth.engine.model.PurgeMode;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The values of a copy's status that Karmada gives to the copy that replaces it, as labels. */
public final class CarriedState {
  private static final Pattern LABEL_VALUE =
      Pattern.compile("([A-Za-z0-9]([A-Za-z0-9._-]{0,61}[A-Za-z0-9])?)?");
  private static final int MOST_QUOTED = 80;

  /** State that cannot be read blocks a move, since the new copy would start without it. */
  public static final class UnreadableException extends Exception {
    private static final long serialVersionUID = 1L;

    UnreadableException(String message) {
      super(message);
    }
  }

  private CarriedState() {}

  /** What the rules pick from the status that the cluster reports, by label name. */
  public static Map<String, String> read(
      Workload workload, String cluster, List<FailoverPolicy.StateRule> rules)
      throws UnreadableException {
    Map<String, String> state = new TreeMap<>();
    for (FailoverPolicy.StateRule rule : rules) {
      try {
        state.put(
            rule.aliasLabelName(),
            JsonPath.parse(rule.jsonPath()).evaluate(status(workload, cluster)));
      } catch (JsonPathException failure) {
        String hint = rule.jsonPath().startsWith("{.status.") ? "; paths start inside status" : "";
        throw new UnreadableException(
            "its state %s cannot be read on %s with %s: %s%s"
                .formatted(
                    rule.aliasLabelName(),
                    cluster,
                    brief(rule.jsonPath()),
                    failure.getMessage(),
                    hint));
      }
    }
    return state;
  }

  private static Object status(Workload workload, String cluster) throws UnreadableException {
    for (Report report : workload.reports()) {
      if (report.cluster().equals(cluster) && report.status() != null) {
        return report.status();
      }
    }
    throw new UnreadableException(
        "its state cannot be read: " + cluster + " has reported no status for it");
  }

  /** What a new copy cannot use as it is, a sentence for each value. */
  public static List<String> flaws(Map<String, String> state) {
    List<String> flaws = new ArrayList<>();
    state.forEach(
        (alias, value) -> {
          if (!LABEL_VALUE.matcher(value).matches()) {
            flaws.add(
                "its state " + alias + " is " + brief(value) + ", which is no valid label value");
          } else if (value.isEmpty()) {
            flaws.add("its state " + alias + " is empty");
          }
        });
    return flaws;
  }

  /** The text in quotes, and cut short if it is long. */
  public static String brief(String text) {
    return '"'
        + (text.length() > MOST_QUOTED ? text.substring(0, MOST_QUOTED) + "..." : text)
        + '"';
  }

  /** The rules for a move that is no failover: those of both blocks, where Karmada injects them. */
  public static List<FailoverPolicy.StateRule> rules(Workload workload) {
    return blocks(workload)
        .filter(block -> block.purgeMode() == PurgeMode.DIRECTLY)
        .flatMap(block -> block.state().stream())
        .toList();
  }

  private static Stream<FailoverPolicy.Handling> blocks(Workload workload) {
    return Stream.concat(
        Stream.ofNullable(workload.failover().application()),
        Stream.of(workload.failover().cluster()));
  }

  /**
   * Whether Karmada cannot delete a copy there. What is purged directly waits for that, and so
   * starts only once its eviction task, which holds the state, has timed out.
   */
  public static boolean holdsUp(Cluster cluster) {
    return !cluster.ready() && !cluster.terminating();
  }

  /** Whether it runs, and its policy preserves any state. */
  public static boolean preserves(Workload workload) {
    return workload.running() && blocks(workload).anyMatch(block -> !block.state().isEmpty());
  }

  /** Why no move could take its state along; empty if one could, or if it has none. */
  public static String obstacle(Workload workload, List<Cluster> clusters) {
    if (!preserves(workload)) {
      return "";
    }
    if (rules(workload).isEmpty()) {
      return "its state would not be injected: that takes purgeMode: Directly";
    }
    if (workload.clusters().size() > 1) {
      return "its state would not be injected: it runs on several clusters";
    }
    if (clusters.stream().anyMatch(each -> workload.runsOn(each) && holdsUp(each))) {
      return "its state would not be injected: its cluster is not Ready";
    }
    try {
      return String.join(
          "; ", flaws(read(workload, workload.clusters().get(0).cluster(), rules(workload))));
    } catch (UnreadableException unreadable) {
      return String.valueOf(unreadable.getMessage());
    }
  }

  /** The state that goes along from its one cluster to another; empty for any other move. */
  public static Map<String, String> of(Workload workload, List<Share> to) {
    List<Share> from = workload.clusters();
    if (from.size() != 1 || to.size() != 1 || from.get(0).cluster().equals(to.get(0).cluster())) {
      return Map.of();
    }
    try {
      return read(workload, from.get(0).cluster(), rules(workload));
    } catch (UnreadableException unreadable) {
      // Only its owner's change moves such a workload.
      return Map.of();
    }
  }
}
