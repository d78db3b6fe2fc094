package dev.berth.engine.constraint;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.placement;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.spread;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** Each constraint alone, on layouts that break it and on a near miss. */
class CatalogueTest {
  private Scenario scenario;
  private String constraint;

  private void given(String tested, Object... objects) {
    constraint = tested;
    List<Object> all = new ArrayList<>(List.of(objects));
    all.add(cluster("a", "cpu=8").zones(List.of("z1")));
    all.add(cluster("b", "cpu=4").zones(List.of("z1")));
    all.add(cluster("c", "cpu=2").zones(List.of("z2")));
    scenario = Scenario.of(all.toArray());
  }

  private static Workload.Builder web(Placement.Builder placement) {
    return workload("web", 4, "cpu=1", placement);
  }

  private static Workload.Builder job() {
    return workload("job", 1, "cpu=1", dynamic());
  }

  /** One layout for each movable workload: shares such as "a:1 b:3", or "" for pending. */
  private Ledger with(String... layouts) {
    Problem problem = new Problem(scenario.fleet(), scenario.rulings(), Catalogue.CONSTRAINTS);
    Ledger ledger = new Ledger(problem);
    for (Item item : problem.movable()) {
      Layout layout = problem.layoutOf(item.workload(), shares(layouts[item.rank()]));
      layout = layout.size() == 0 ? layout : layout.under(0);
      ledger.lift(item);
      ledger.land(item, Objects.requireNonNullElse(new Ledger(problem).seat(item, layout), layout));
    }
    return ledger;
  }

  private long size(Ledger ledger, List<Item> entities) {
    return ScoreAnalyser.breaches(ledger, entities).getOrDefault(constraint, List.of()).stream()
        .mapToLong(Breach::size)
        .sum();
  }

  private void costs(long size, String... layouts) {
    Ledger ledger = with(layouts);
    assertThat(size(ledger, ledger.problem().movable())).isEqualTo(size);
  }

  @Test
  void denyCountsTheForbiddenClusters() {
    given("eligibility", web(dynamic().affinity(only("a"))));
    costs(2, "a:2 b:1 c:1");
    costs(0, "a:4");
  }

  @Test
  void freezeCountsOnlyWhatIsGained() {
    given("frozen", web(dynamic()).clusters(shares("a:1")));
    scenario.rule("still").freeze(scenario.workload("web"), scenario.cluster("a"), "frozen");
    costs(2, "a:3 b:1");
    costs(0, "a:1 b:3");
  }

  @Test
  void divideCountsMissingReplicas() {
    given("replicas", web(dynamic()));
    costs(1, "a:2 b:1");
    costs(0, "a:2 b:2");
  }

  @Test
  void weighAcceptsEitherSideOfATie() {
    given("weights", web(placement(Strategy.WEIGHTED)));
    costs(2, "a:2 b:2");
    costs(0, "a:1 b:1 c:2");
    costs(0, "a:2 b:1 c:1");
  }

  @Test
  void spreadCountsZonesThatReceiveReplicas() {
    given("spread", web(placement(Strategy.DYNAMIC, spread(Topology.ZONE, 2, 2))));
    costs(1, "a:2 b:2");
    costs(0, "a:3 c:1");
  }

  @Test
  void boundCountsWhatIsUnderAFloorOrOverACeiling() {
    given("bounds", web(dynamic()));
    scenario.rule("some").bound(scenario.workload("web"), scenario.cluster("b"), 1, 2, "some");
    costs(1, "a:4");
    costs(2, "b:4");
    costs(0, "a:2 b:2");
  }

  @Test
  void aCeilingCountsWhatIsOverItInEachDomain() {
    given("domain ceiling", web(dynamic()));
    scenario.rule("half").atMostPercent(scenario.workload("web"), Topology.CLUSTER, 50, "half");
    costs(2, "a:4");
    costs(0, "a:2 b:2");
  }

  @Test
  void skewCountsAnEmptyZoneAsZero() {
    given("skew", web(dynamic()));
    scenario.rule("even").maxSkew(scenario.workload("web"), Topology.ZONE, 2, "even");
    costs(2, "a:2 b:2");
    costs(0, "a:3 c:1");
  }

  @Test
  void capacityCountsOnlyWhatDoesNotFit() {
    given("capacity", job(), web(dynamic()));
    costs(1000, "b:1", "b:4");
    costs(0, "b:1", "a:1 b:3");
  }

  @Test
  void nodesAreSharedByTheWholeBatch() {
    Node node = new Node("only", Map.of(), List.of(), Resources.parse("cpu=4, pods=10"));
    given("nodes", job(), web(dynamic()), cluster("d", "cpu=8").nodes(List.of(node)));
    costs(1000, "d:1", "d:4");
    costs(0, "d:1", "a:1 d:3");
  }

  @Test
  void limitCountsWhatIsOverTheCap() {
    given(
        "limits",
        job(),
        web(dynamic()),
        new Quota("test", "four", Resources.parse("cpu=4"), List.of()));
    costs(1000, "a:1", "a:2 b:2");
    costs(0, "", "a:2 b:2");
  }

  @Test
  void togetherAcceptsNestedSets() {
    given("together", job().affinityGroup("g=1"), web(dynamic()).affinityGroup("g=1"));
    costs(1, "c:1", "a:2 b:2");
    costs(0, "b:1", "a:2 b:2");
  }

  @Test
  void apartSeesSettledMembersToo() {
    given(
        "apart",
        job().antiAffinityGroup("g=1").clusters(shares("a:1")).placementChanged(false),
        web(dynamic()).antiAffinityGroup("g=1"));
    costs(1, "a:1 b:3");
    costs(0, "b:4");
  }

  @Test
  void aGroupLacksDomainsOnlyWhileEnoughMembersRun() {
    given("group spread", job(), web(dynamic()));
    scenario.rule("wide").join(scenario.workload("web").type(), "g", "joined");
    scenario.rule("wide").spreadGroup("g", Topology.ZONE, 3, "wide");
    costs(1, "a:1", "b:4");
    costs(0, "c:1", "b:4");
    costs(0, "", "b:4");
  }

  @Test
  void membersThatStartWithoutTheirGangCount() {
    given("gang", job(), web(dynamic()));
    scenario.rule("whole").gang(scenario.workload("job"), "g", 0, "its gang");
    scenario.rule("whole").gang(scenario.workload("web"), "g", 2, "its gang");
    costs(1, "a:1", "");
    costs(0, "a:1", "b:4");
    costs(0, "", "");
    scenario.rule("whole").gang(scenario.workload("web"), "g", 3, "its gang");
    costs(2, "a:1", "b:4");
  }

  @Test
  void eachDomainWithoutTheRequiredGroupCounts() {
    given("beside", job(), web(dynamic()));
    scenario.rule("near").join(scenario.workload("job"), "back", "joined");
    scenario.rule("near").join(scenario.workload("web"), "front", "joined");
    scenario.rule("near").requireBeside("front", "back", Topology.ZONE, "near");
    costs(2, "", "a:3 c:1");
    costs(1, "b:1", "a:3 c:1");
    costs(0, "b:1", "a:4");
  }

  @Test
  void whatLeavesARetainedResourceIsStillCountedAndMayGoBack() {
    given("retained", job().clusters(shares("c:1")).placementChanged(true), web(dynamic()));
    scenario.rule("volumes").retain(scenario.cluster("c"), "cpu", "retained");
    costs(1000, "a:1", "a:1 c:3");
    costs(0, "a:1", "a:2 c:2");
    costs(0, "c:1", "a:2 c:2");
  }

  @Test
  void unitsWithoutANodeCount() {
    Node node = new Node("only", Map.of(), List.of(), Resources.parse("cpu=2, pods=10"));
    given("nodes", web(dynamic()), cluster("d", "cpu=8").nodes(List.of(node)));
    costs(3, "a:1 d:3");
    costs(0, "a:2 d:2");
  }

  @Test
  void aRivalThatLeavesAClusterUpsetsASplitOutsideTheRound() {
    given(
        "open clusters",
        job().antiAffinityGroup("g=1"),
        web(placement(Strategy.WEIGHTED)).antiAffinityGroup("g=1"));
    costs(0, "c:1", "a:2 b:2");
    costs(2, "", "a:2 b:2");
    Ledger ledger = with("", "a:2 b:2");
    assertThat(size(ledger, ledger.problem().movable().subList(0, 1))).isEqualTo(2);
  }
}
