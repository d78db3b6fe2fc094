package dev.berth.engine.rebalance;

import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.workload;
import static dev.berth.engine.rebalance.Runs.cluster;
import static dev.berth.engine.rebalance.Runs.job;
import static dev.berth.engine.rebalance.Runs.on;
import static dev.berth.engine.rebalance.Runs.waves;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Status;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Constraints that leaving can break, in plans, drift and rebalances. */
class JoinedGroupsTest {
  /** Zone z1 has many roomy clusters, so that no search finds z2's by chance. */
  private static Scenario twoZones(Object... workloads) {
    List<Object> all = new ArrayList<>(List.of(workloads));
    IntStream.range(0, 30).forEach(i -> all.add(cluster("a" + i, 100).zones(List.of("z1"))));
    all.add(cluster("z", 10).zones(List.of("z2")));
    return Scenario.of(all.toArray());
  }

  private static void join(Scenario scenario, String group, String... names) {
    for (String name : names) {
      scenario.rule("members").join(scenario.workload(name), group, "it is labelled so");
    }
  }

  private static Scenario spread(Scenario scenario, String... members) {
    join(scenario, "db", members);
    scenario.rule("wide").spreadGroup("db", Topology.ZONE, 3, "a zone may fail");
    return scenario;
  }

  private static Scenario served(Scenario scenario, String... caches) {
    join(scenario, "front", "app");
    join(scenario, "cache", caches);
    scenario.rule("near").requireBeside("front", "cache", Topology.ZONE, "it reads the cache");
    return scenario;
  }

  private static Workload.Builder small(String name) {
    return workload(name, 1, "cpu=1", oneCluster());
  }

  @Test
  void aNewMemberGoesToTheDomainThatItsGroupLacks() {
    for (Strategy strategy : List.of(Strategy.AGGREGATED, Strategy.DYNAMIC)) {
      Scenario scenario =
          spread(
              twoZones(on("a0:1", small("old")), workload("new", 3, "cpu=1", placement(strategy))),
              "old",
              "new");
      assertThat(scenario.decision("new").clusters()).extracting(Share::cluster).contains("z");
    }
  }

  @Test
  void aMemberWaitsIfTheDomainThatItsGroupLacksIsFull() {
    Scenario scenario =
        spread(
            twoZones(on("a0:1", small("old")), workload("new", 1, "cpu=20", oneCluster())),
            "old",
            "new");
    assertThat(scenario.decision("new").status()).isEqualTo(Status.PENDING);
    assertThat(scenario.explain("new").toString())
        .contains("by zone the group db would span 1, and needs 2");
  }

  @Test
  void aGroupNeedNotSpanWhatNoMemberMayUse() {
    Scenario scenario = spread(twoZones(job("one", 1, "a0"), job("two", 1, "a1")), "one", "two");
    assertThat(scenario.layouts()).isEqualTo("one=a0:1, two=a1:1");
  }

  @Test
  void aShortGroupIsDriftThatARebalanceMends() {
    Scenario scenario =
        spread(twoZones(on("a0:1", small("one")), on("a1:1", small("two"))), "one", "two");
    assertThat(scenario.decision("one").drift())
        .extracting(Obstacle::text)
        .containsExactly("a zone may fail: by zone the group db spans 1, and needs 2");
    assertThat(waves(scenario, "fix-drift")).isEqualTo("one>z:1");
  }

  @Test
  void anOlderDependantFollowsItsNewCacheAndAFanOutStopsThere() {
    Scenario scenario =
        served(
            twoZones(
                workload("app", 1, "cpu=1", placement(Strategy.DUPLICATED)), job("redis", 1, "z")),
            "redis");
    assertThat(scenario.layouts()).isEqualTo("app=z:1, redis=z:1");
  }

  @Test
  void aDependantWithNoCacheWaitsAndNamesTheRule() {
    Decision app = served(twoZones(small("app"))).decision("app");
    assertThat(app.status()).isEqualTo(Status.PENDING);
    assertThat(app.reason()).contains("no member of the group cache is in this zone");
  }

  @Test
  void aDependantWithoutItsCacheIsDriftThatARebalanceMends() {
    Scenario scenario =
        served(twoZones(on("a0:1", small("app")), on("z:1", small("redis"))), "redis");
    assertThat(scenario.decision("app").drift()).extracting(Obstacle::rule).containsExactly("near");
    assertThat(waves(scenario, "fix-drift")).isEqualTo("app>z:1");
  }

  @Test
  void theLastCacheDoesNotLeaveItsDependant() {
    Scenario scenario =
        served(
            twoZones(on("a0:1", job("app", 1, "a0")), on("a1:1", job("redis", 1, "a1", "z"))),
            "redis");
    Operation drain = Runs.run(scenario, Budget.UNLIMITED, "drain=a1");
    assertThat(drain.waves()).isEmpty();
    assertThat(Runs.staying(drain)).containsExactly("redis (near)");
  }

  @Test
  void aDrainTakesTheDependantAndItsCacheToAnotherDomain() {
    Scenario scenario =
        served(twoZones(on("z:1", small("app")), on("z:1", small("redis"))), "redis");
    assertThat(waves(scenario, "drain=z")).contains("app>a", "redis>a");
  }

  @Test
  void aSwapMayNotTakeAwayWhatTheFirstOfItsMovesCountsOn() {
    Scenario scenario =
        served(
            twoZones(on("a0:1", small("app")), on("a1:1", small("near")), on("z:1", small("far"))),
            "near",
            "far");
    Problem problem = new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS);
    Ledger ledger = new Ledger(problem);
    Item app = item(problem, "app");
    Item far = item(problem, "far");
    Layout appWas = ledger.lift(app);
    Layout farWas = ledger.lift(far);
    assertThat(ledger.admit(app, farWas)).isNotNull();
    ledger.land(app, farWas);
    assertThat(ledger.admit(far, appWas)).isNull();
    assertThat(ledger.admit(far, farWas)).isNotNull();
  }

  @Test
  void nothingMovesIntoRoomThatIsRetained() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 4),
            cluster("b", 4),
            cluster("c", 4),
            on("a:1", job("first", 4, "a", "b")),
            on("b:1", job("second", 4, "b", "c")));
    assertThat(waves(scenario, "drain=a")).isEqualTo("second>c:1 | first>b:1");
    scenario.rule("volumes").retain(scenario.cluster("b"), "cpu", "its volumes are kept");
    assertThat(waves(scenario, "drain=a")).isEmpty();
  }

  private static Item item(Problem problem, String name) {
    return problem.items().stream()
        .filter(each -> each.workload().id().name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
