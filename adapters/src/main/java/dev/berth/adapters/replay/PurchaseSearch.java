package dev.berth.adapters.replay;

import dev.berth.adapters.trace.TraceJob;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.NodeSummary;
import dev.berth.engine.model.Resources;
import dev.berth.engine.verdict.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Looks for the fewest nodes under which a replay meets a wait target. It doubles the nodes of all
 * clusters until one does, takes away what each can spare, and then tries the ways to do with one
 * fewer. A replay ends as soon as it is sure to miss.
 */
public final class PurchaseSearch {
  /** With more ways than this to share out the nodes, only those near the best are tried. */
  private static final int MOST_WAYS = 40;

  private static final int MOST_NODES_EACH = 4096;
  private static final Resources USUAL_PODS = Resources.parse("pods=110");

  /**
   * What to look for. A job that never runs counts as waiting for ever.
   *
   * @param clusters those that may grow
   */
  public record WaitTarget(
      WaitStatistic statistic, Duration longest, Resources node, List<String> clusters) {}

  private final Timeline unchanged;
  private final WaitTarget target;
  private final BiFunction<Scenario, Replay.Watcher, Timeline> replay;
  private final BooleanSupplier stopRequested;
  private final Map<List<Integer>, Boolean> tried = new HashMap<>();
  private List<Integer> best;
  private Timeline withBest;

  /** Takes the replay with no node added, and the way to make others. */
  public PurchaseSearch(
      Timeline unchanged,
      WaitTarget target,
      BiFunction<Scenario, Replay.Watcher, Timeline> replay,
      BooleanSupplier stopRequested) {
    this.unchanged = unchanged;
    this.target = target;
    this.replay = replay;
    this.stopRequested = stopRequested;
    best = everywhere(0);
    withBest = unchanged;
    tried.put(best, meets(unchanged));
  }

  public Purchase run(List<Verdict.Price> prices) {
    boolean met = meets(best) || findEnough();
    boolean proved = false;
    if (met) {
      do {
        IntStream.range(0, best.size()).forEach(this::takeAwaySpare);
      } while (total(best) > 0 && withOneFewer().stream().anyMatch(this::meets));
      proved = total(best) == 0 || (!stopRequested.getAsBoolean() && fewWays());
    }
    SortedMap<String, Integer> add = new TreeMap<>();
    IntStream.range(0, best.size())
        .filter(at -> best.get(at) > 0)
        .forEach(at -> add.put(target.clusters.get(at), best.get(at)));
    return new Purchase(
        target.statistic,
        ReplayDocument.seconds(target.longest.toMillis()),
        target.node,
        met,
        total(best),
        add,
        proved,
        tried.size(),
        ReplayDocument.of("", withBest, prices).summary());
  }

  private boolean findEnough() {
    long most = Math.min(MOST_NODES_EACH, nodesForAllAtOnce());
    for (int each = 1; each / 2 < most; each *= 2) {
      if (meets(everywhere(each))) {
        return true;
      }
    }
    if (!stopRequested.getAsBoolean()) {
      withBest = replay.apply(grown(everywhere((int) most)), waited -> true);
    }
    return false;
  }

  /**
   * More than this on a cluster cannot help: it holds the most that ever asks to run at one time.
   */
  private long nodesForAllAtOnce() {
    TreeMap<Long, Long> changes = new TreeMap<>();
    for (TraceJob job : unchanged.scenario().trace().jobs()) {
      double share =
          target.node.names().stream()
              .filter(target.node::has)
              .mapToDouble(name -> job.requests().amount(name) / target.node.amount(name))
              .max()
              .orElse(1);
      long nodes = job.replicas() * (long) Math.min(MOST_NODES_EACH, Math.max(1, Math.ceil(share)));
      changes.merge(job.submitted(), nodes, Long::sum);
      changes.merge(job.submitted() + job.runTime() + 1, -nodes, Long::sum);
    }
    long now = 0;
    long most = 1;
    for (long change : changes.values()) {
      now += change;
      most = Math.max(most, now);
    }
    return most;
  }

  private void takeAwaySpare(int cluster) {
    int least = 0;
    // Most clusters can spare all, so that is tried first.
    for (int count = 0; least < best.get(cluster); count = (least + best.get(cluster)) / 2) {
      if (!meets(with(best, cluster, count))) {
        least = count + 1;
      }
    }
  }

  private boolean fewWays() {
    return ways(total(best) - 1, best.size()).size() <= MOST_WAYS;
  }

  private List<List<Integer>> withOneFewer() {
    int nodes = total(best) - 1;
    if (fewWays()) {
      return ways(nodes, best.size());
    }
    List<List<Integer>> near = new ArrayList<>();
    for (int to = 0; to < best.size(); to++) {
      near.add(with(everywhere(0), to, nodes));
      for (int from = 0; from < best.size(); from++) {
        if (from != to && best.get(from) > 0 && best.get(to) > 0) {
          near.add(with(with(best, from, 0), to, best.get(to) + best.get(from) - 1));
        }
      }
    }
    return near.stream().limit(MOST_WAYS).toList();
  }

  /** Each way to share nodes among clusters, or if there are too many, just over the most. */
  private static List<List<Integer>> ways(int nodes, int clusters) {
    if (clusters == 1 || nodes == 0) {
      return List.of(Collections.nCopies(clusters, nodes));
    }
    List<List<Integer>> ways = new ArrayList<>();
    for (int first = nodes; first >= 0 && ways.size() <= MOST_WAYS; first--) {
      for (List<Integer> rest : ways(nodes - first, clusters - 1)) {
        ways.add(Stream.concat(Stream.of(first), rest.stream()).toList());
      }
    }
    return ways;
  }

  /** Notes it as the best if it does, since each that is tried has fewer nodes than the last. */
  private boolean meets(List<Integer> nodes) {
    if (!tried.containsKey(nodes) && !stopRequested.getAsBoolean()) {
      Timeline timeline = replay.apply(grown(nodes), new UntilMissed());
      tried.put(nodes, meets(timeline));
      if (meets(timeline)) {
        best = nodes;
        withBest = timeline;
      }
    }
    return tried.getOrDefault(nodes, false);
  }

  private boolean meets(Timeline timeline) {
    long[] waits =
        timeline.jobs().stream()
            .mapToLong(each -> each.waited().orElse(Long.MAX_VALUE))
            .sorted()
            .toArray();
    return timeline.complete() && target.statistic.of(waits) <= target.longest.toMillis();
  }

  private final class UntilMissed implements Replay.Watcher {
    private int late;
    private double sum;

    @Override
    public boolean ended(long waited) {
      late += waited > target.longest.toMillis() ? 1 : 0;
      sum += waited;
      return !target.statistic.exceeds(
          target.longest.toMillis(), unchanged.jobs().size(), late, sum);
    }
  }

  private Scenario grown(List<Integer> nodes) {
    Scenario scenario = unchanged.scenario();
    return scenario.withClusters(
        scenario.clusters().stream()
            .map(
                each ->
                    target.clusters.contains(each.name())
                        ? grown(each, nodes.get(target.clusters.indexOf(each.name())))
                        : each)
            .toList());
  }

  private Cluster grown(Cluster cluster, int count) {
    Resources node = target.node.has(Resources.PODS) ? target.node : target.node.plus(USUAL_PODS);
    List<Node> nodes = new ArrayList<>(cluster.nodes());
    for (int i = 0; i < count && !cluster.nodes().isEmpty(); i++) {
      nodes.add(new Node("~added-" + i, Map.of(), List.of(), node));
    }
    NodeSummary summary = cluster.nodeSummary();
    return cluster.toBuilder()
        .allocatable(cluster.allocatable().plus(node.times(count)))
        .nodes(nodes)
        .nodeSummary(
            summary.known()
                ? new NodeSummary(summary.total() + count, summary.ready() + count)
                : summary)
        .build();
  }

  private List<Integer> everywhere(int count) {
    return Collections.nCopies(target.clusters.size(), count);
  }

  private static List<Integer> with(List<Integer> nodes, int cluster, int count) {
    List<Integer> changed = new ArrayList<>(nodes);
    changed.set(cluster, count);
    return changed;
  }

  private static int total(List<Integer> nodes) {
    return nodes.stream().mapToInt(each -> each).sum();
  }
}
