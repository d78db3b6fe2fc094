package dev.berth.engine.verify;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.spread;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Subject;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Verdicts;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The verifier refuses a plan that is wrong in just one way, and accepts its nearest valid
 * neighbour.
 */
class VerifierTest {
  private static Workload.Builder web(Placement.Builder placement) {
    return workload("web", 4, "cpu=1", placement);
  }

  private static Workload.Builder peerOnA() {
    return workload("peer", 1, "cpu=1", dynamic()).clusters(shares("a:1")).placementChanged(false);
  }

  private static Scenario fleet(Object... objects) {
    return Scenario.of(
        Stream.concat(
                Arrays.stream(objects),
                Stream.of(
                    cluster("a", "cpu=8").zones(List.of("z1")),
                    cluster("b", "cpu=4").zones(List.of("z1")),
                    cluster("c", "cpu=2").zones(List.of("z2"))))
            .toArray());
  }

  private static Scenario ruled(BiConsumer<Verdicts, Scenario> rule, Workload.Builder web) {
    Scenario scenario = fleet(web);
    rule.accept(scenario.rule("mine"), scenario);
    return scenario;
  }

  private static Scenario ruled(BiConsumer<Verdicts, Scenario> rule) {
    return ruled(rule, web(dynamic()));
  }

  static Stream<Arguments> faults() {
    Subject all = Fleets.DEPLOYMENT;
    return Stream.of(
        arguments("may not use", fleet(web(dynamic().affinity(only("a")))), "a:3 b:1", "a:4"),
        arguments("an unknown one", fleet(web(dynamic())), "a:3 x:1", "a:4"),
        arguments("wrong number", fleet(web(dynamic())), "a:3", "a:3 c:1"),
        arguments("wrong number", fleet(web(placement(Strategy.DUPLICATED))), "a:4 b:3", "a:4 b:4"),
        arguments("skips b", fleet(web(placement(Strategy.DUPLICATED))), "a:4", "a:4 b:4"),
        arguments(
            "more than its weight",
            fleet(web(placement(Strategy.WEIGHTED))),
            "a:3 b:1",
            "a:1 b:2 c:1"),
        arguments(
            "too few groups",
            fleet(web(placement(Strategy.DYNAMIC, spread(Topology.ZONE, 2, 0)))),
            "a:2 b:2",
            "a:3 c:1"),
        arguments(
            "too many groups",
            fleet(web(placement(Strategy.DYNAMIC, spread(Topology.ZONE, 1, 1)))),
            "a:3 c:1",
            "a:2 b:2"),
        arguments("capacity is over by 1 cpu", fleet(web(dynamic())), "a:1 c:3", "a:2 c:2"),
        arguments(
            "is settled",
            fleet(web(dynamic()).clusters(shares("a:4")).placementChanged(false)),
            "b:4",
            "a:4"),
        arguments(
            "is held", fleet(web(dynamic()).clusters(shares("a:4")).suspended(true)), "b:4", "a:4"),
        arguments(
            "is apart",
            fleet(web(dynamic()).affinityGroup("g=1"), peerOnA().affinityGroup("g=1")),
            "a:3 b:1",
            "a:4"),
        arguments(
            "shares a cluster",
            fleet(web(dynamic()).antiAffinityGroup("g=1"), peerOnA().antiAffinityGroup("g=1")),
            "a:1 b:3",
            "b:4"),
        arguments(
            "quota test/q on a is over by 1 cpu",
            fleet(
                web(dynamic()),
                peerOnA(),
                new Quota(
                    "test",
                    "q",
                    Resources.parse("cpu=5"),
                    List.of(new Quota.Assignment("a", Resources.parse("cpu=3"))))),
            "a:3 b:1",
            "a:2 b:2"),
        arguments(
            "frozen",
            ruled(
                (say, it) -> say.freeze(all, it.cluster("a"), "x"),
                web(dynamic()).clusters(shares("a:1"))),
            "a:2 b:2",
            "a:1 b:3"),
        arguments(
            "pinned",
            ruled((say, it) -> say.pin(all, "x"), web(dynamic()).clusters(shares("a:1 b:1"))),
            "a:4",
            "a:3 b:1"),
        arguments(
            "outside its bounds",
            ruled((say, it) -> say.bound(all, it.cluster("c"), 1, 1, "x")),
            "a:4",
            "a:3 c:1"),
        arguments(
            "too skewed",
            ruled((say, it) -> say.maxSkew(all, Topology.ZONE, 2, "x")),
            "a:4",
            "a:3 c:1"),
        arguments(
            "too many replicas in one zone",
            ruled((say, it) -> say.atMostPercent(all, Topology.ZONE, 75, "x")),
            "a:2 b:2",
            "a:3 c:1"),
        arguments(
            "more than its weight",
            ruled((say, it) -> say.weighDomain(all, Topology.ZONE, "z1", 1, "x")),
            "a:3 c:1",
            "a:3 b:1"),
        arguments("wrong number", ruled((say, it) -> say.allowPartial(all, 2, "x")), "a:1", "a:2"),
        arguments(
            "unreserved room",
            ruled((say, it) -> say.reserve(it.cluster("a"), "cpu=5", "x")),
            "a:4",
            "a:3 b:1"),
        arguments(
            "capacity is over",
            ruled((say, it) -> say.headroom(it.cluster("c"), "cpu=1", "x")),
            "c:4",
            "a:1 c:3"),
        arguments(
            "capacity is over",
            ruled((say, it) -> say.overcommit(it.cluster("c"), "cpu", 1.5, "x")),
            "c:4",
            "a:1 c:3"));
  }

  @ParameterizedTest(name = "{0}: {2}")
  @MethodSource("faults")
  void refusesTheFaultAndNothingElse(
      String violation, Scenario scenario, String wrong, String right) {
    assertThat(violations(scenario, wrong, List.of()))
        .singleElement()
        .asString()
        .contains(violation);
    assertThat(violations(scenario, right, List.of())).isEmpty();
  }

  @Test
  void everyAddedPodNeedsANodeWithRoom() {
    List<Node> nodes =
        Stream.of("m", "n")
            .map(name -> new Node(name, Map.of(), List.of(), Resources.parse("cpu=2, pods=9")))
            .toList();
    Scenario scenario = fleet(web(dynamic()), cluster("d", "cpu=9").nodes(nodes));
    BiFunction<Integer, Integer, List<Proposal.Seating>> seated =
        (first, second) ->
            List.of(
                new Proposal.Seating("d", 0, 0, first), new Proposal.Seating("d", 1, 0, second));

    assertThat(violations(scenario, "d:4", seated.apply(2, 1)))
        .containsExactly("test/web has pods without a node on d");
    assertThat(violations(scenario, "d:4", seated.apply(3, 1)))
        .containsExactly("node 0 of d is short of cpu");
    assertThat(violations(scenario, "d:4", seated.apply(2, 2))).isEmpty();
  }

  @Test
  void aPlanThatIsCheckedOnSeveralThreadsHasEveryViolationInOrder() {
    Node node = new Node("n", Map.of(), List.of(), Resources.parse("cpu=2999, pods=9000"));
    Scenario scenario =
        fleet(
            Stream.concat(
                    IntStream.range(1000, 4000)
                        .mapToObj(
                            i -> workload("w" + i, i % 1000 == 5 ? 2 : 1, "cpu=1", dynamic())),
                    Stream.of(cluster("d", "cpu=2998, pods=9000").nodes(List.of(node))))
                .toArray());
    List<Proposal> plan =
        scenario.fleet().workloads().stream()
            .map(
                each ->
                    new Proposal(
                        each, shares("d:1"), true, List.of(new Proposal.Seating("d", 0, 0, 1))))
            .toList();

    assertThat(Verifier.violations(scenario.fleet(), scenario.rulings(), plan))
        .containsExactly(
            "test/w1005 has the wrong number of replicas",
            "test/w2005 has the wrong number of replicas",
            "test/w3005 has the wrong number of replicas",
            "d's capacity is over by 2 cpu",
            "node 0 of d is short of cpu");
  }

  private static List<String> violations(
      Scenario scenario, String layout, List<Proposal.Seating> seatings) {
    return Verifier.violations(
        scenario.fleet(),
        scenario.rulings(),
        scenario.fleet().workloads().stream()
            .map(
                each ->
                    each.name().equals("web")
                        ? new Proposal(each, shares(layout), true, seatings)
                        : new Proposal(each, each.clusters(), false, List.of()))
            .toList());
  }
}
