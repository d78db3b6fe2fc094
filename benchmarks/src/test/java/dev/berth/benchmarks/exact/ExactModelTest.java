package dev.berth.benchmarks.exact;

import static dev.berth.engine.model.Topology.CLUSTER;
import static dev.berth.engine.model.Topology.REGION;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.Clusters;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Verdicts;
import dev.berth.engine.verdict.Workloads;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The model is the yardstick, so each kind of constraint is shown to bind on a case done by hand.
 */
class ExactModelTest {
  private static final Duration LIMIT = Duration.ofSeconds(60);

  /** Two clusters with 4 and 2 cpu, and two divided workloads of three 1-cpu replicas. */
  private static final class Case {
    final Cluster big = cluster("big", "east", 4, node("a", "1500m"), node("b", "2500m"));
    final Cluster small = cluster("small", "west", 2);
    final Workload one = workload("one");
    final Workload two = workload("two");
    final Rulings.Builder rulings = new Rulings.Builder();
    final Verdicts say = new Verdicts(rulings);

    Case() {
      rulings.firing("built-in", true);
      say.limitToFree(big, "");
      say.limitToFree(small, "");
      both(each -> say.divide(each, Strategy.DYNAMIC, ""));
    }

    void both(Consumer<Workload> verdict) {
      List.of(one, two).forEach(verdict);
    }

    ExactModel model() {
      return new ExactModel(
          Fleet.of(List.of(big, small), List.of(one, two), List.of()), rulings.build());
    }
  }

  private static Cluster cluster(String name, String region, int cpu, Node... nodes) {
    return Cluster.builder(name)
        .region(region)
        .capacityKnown(true)
        .allocatable(Resources.parse("pods=99, cpu=" + cpu))
        .nodes(List.of(nodes))
        .build();
  }

  private static Node node(String name, String cpu) {
    return new Node(name, Map.of(), List.of(), Resources.parse("pods=9, cpu=" + cpu));
  }

  private static Workload workload(String name) {
    return Workload.builder(new WorkloadId("team", name), new ResourceType("apps/v1", "Deployment"))
        .needs(new Needs(3, Requirements.of(Resources.parse("cpu=1")), List.of()))
        .build();
  }

  private static Arguments row(String behaviour, int optimum, Consumer<Case> verdicts) {
    return Arguments.of(behaviour, optimum, verdicts);
  }

  static Stream<Arguments> cases() {
    return Stream.of(
        row("an exact fit", 2, c -> {}),
        row("a denied cluster", 1, c -> c.both(w -> c.say.deny(w, c.small, ""))),
        row(
            "one alternative at a time",
            1,
            c ->
                c.both(
                    w -> {
                      c.say.alternative(w, 0, "a", c.big, "");
                      c.say.alternative(w, 1, "b", c.small, "");
                    })),
        row(
            "overflow joins clusters",
            2,
            c ->
                c.both(
                    w -> {
                      c.say.alternative(w, 0, "a", c.big, "");
                      c.say.overflow(w, 0, 1, c.small, "");
                    })),
        row("at most one cluster", 1, c -> c.both(w -> c.say.spread(w, CLUSTER, 1, 1, ""))),
        row("more regions than exist", 0, c -> c.both(w -> c.say.spread(w, REGION, 3, 0, ""))),
        row("a floor", 1, c -> c.both(w -> c.say.bound(w, c.small, 2, 3, ""))),
        row("a ceiling", 0, c -> c.both(w -> c.say.atMost(w, REGION, 1, ""))),
        row("a percentage met", 2, c -> c.both(w -> c.say.atMostPercent(w, REGION, 67, ""))),
        row("a percentage missed", 0, c -> c.both(w -> c.say.atMostPercent(w, REGION, 66, ""))),
        row("no skew for an odd count", 0, c -> c.both(w -> c.say.maxSkew(w, REGION, 0, ""))),
        row("weights that fit", 2, c -> weigh(c, 2, 1)),
        row("weights that do not", 1, c -> weigh(c, 1, 2)),
        row(
            "weights by region",
            1,
            c ->
                c.both(
                    w -> {
                      c.say.weighDomain(w, REGION, "east", 1, "");
                      c.say.weighDomain(w, REGION, "west", 2, "");
                    })),
        row("apart", 1, c -> c.both(w -> c.say.apart(w, "g", CLUSTER, ""))),
        row(
            "together",
            1,
            c -> {
              c.both(w -> c.say.together(w, "g", CLUSTER, ""));
              c.say.confine(c.one, c.big, "");
              c.say.confine(c.two, c.small, "");
              c.say.overcommit(c.two, "");
            }),
        row("a limit", 1, c -> c.say.limit(Workloads.all(), Clusters.all(), "cpu=5", "")),
        row("a reserve", 1, c -> c.say.reserve(c.big, "cpu=1", "")),
        row(
            "a reserve for them",
            2,
            c -> c.say.reserveFor(Workloads.inNamespace("team"), c.big, "cpu=1", "")),
        row(
            "headroom",
            2,
            c -> {
              c.say.reserve(c.big, "cpu=1", "");
              c.say.headroom(c.small, "cpu=1", "");
            }),
        row(
            "part of one",
            2,
            c -> {
              c.say.reserve(c.big, "cpu=1", "");
              c.say.allowPartial(c.one, 2, "");
            }),
        row("room split over nodes", 1, c -> c.say.fitNodes(c.big, "")),
        row("a held workload", 1, c -> c.say.hold(c.one, "")));
  }

  private static void weigh(Case c, int big, int small) {
    c.rulings.firing("overriding", false);
    c.both(
        w -> {
          c.say.divide(w, Strategy.WEIGHTED, "");
          c.say.weigh(w, c.big, big, "");
          c.say.weigh(w, c.small, small, "");
        });
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("cases")
  void provesTheOptimum(String behaviour, int optimum, Consumer<Case> verdicts) {
    Case example = new Case();
    verdicts.accept(example);
    ExactModel model = example.model();
    ExactModel.Solution best = model.solve(LIMIT, 1, placed -> {});
    assertThat(best.proved()).isTrue();
    assertThat(best.placed()).as(behaviour).containsExactly(optimum);
    assertThat(model.reaches(List.of(optimum), LIMIT)).isTrue();
    assertThat(model.reaches(List.of(optimum + 1), LIMIT)).isFalse();
  }

  @Test
  void provesTheLeastCost() {
    Case example = new Case();
    example.say.price(example.big, "cpu", 5, "");
    example.say.priceAbove(example.small, "cpu", 1, 7, "");

    assertThat(example.model().cheapest(List.of(1), LIMIT)).isEqualTo(10);
    assertThat(example.model().cheapest(List.of(2), LIMIT)).isEqualTo(27);
  }

  @Test
  void aHigherPriorityComesFirst() {
    Case example = new Case();
    example.say.reserve(example.big, "cpu=1", "");
    example.say.prioritize(example.two, 5, "");
    assertThat(example.model().solve(LIMIT, 1, placed -> {}).layouts())
        .containsOnlyKeys(example.two.id());
  }

  @Test
  void theSmallInstancesUseEveryKindOfVerdict() {
    Set<Class<?>> kinds = new HashSet<>();
    for (int seed = 1; seed <= 200; seed++) {
      new SmallInstance(seed).verdicts().forEach(verdict -> kinds.add(verdict.getClass()));
    }
    // The exact model counts what a batch places, and its instances have no data, jobs,
    // Services, empty workloads or control plane.
    List<Class<?>> notModelled =
        List.of(
            Verdict.Join.class,
            Verdict.Gang.class,
            Verdict.Admission.class,
            Verdict.GroupSpread.class,
            Verdict.Beside.class,
            Verdict.Retain.class,
            Verdict.ShareLimit.class,
            Verdict.CostLimit.class,
            Verdict.Stay.class,
            Verdict.Keep.class,
            Verdict.FixedCount.class,
            Verdict.ShedFirst.class,
            Verdict.Stuck.class,
            Verdict.Finished.class,
            Verdict.Restart.class,
            Verdict.NoDip.class,
            Verdict.Unpreemptible.class,
            Verdict.BoundByDependencies.class,
            Verdict.FollowPods.class,
            Verdict.WriteCheck.class,
            Verdict.PropagateEmpty.class);
    assertThat(kinds)
        .as("give a new kind of verdict in SmallInstance and model it, or list it in notModelled")
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(Verdict.class.getPermittedSubclasses())
                .filter(kind -> !notModelled.contains(kind))
                .toList());
  }
}
