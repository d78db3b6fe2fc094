package dev.berth.engine.follow;

import static dev.berth.engine.kit.Fleets.cluster;
import static dev.berth.engine.kit.Fleets.dynamic;
import static dev.berth.engine.kit.Fleets.oneCluster;
import static dev.berth.engine.kit.Fleets.only;
import static dev.berth.engine.kit.Fleets.shares;
import static dev.berth.engine.kit.Fleets.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.failover.Displaced;
import dev.berth.engine.failover.Drill;
import dev.berth.engine.failover.Failover;
import dev.berth.engine.failover.FailoverPlan;
import dev.berth.engine.failover.Loss;
import dev.berth.engine.failover.LossOutcome;
import dev.berth.engine.failover.Situation;
import dev.berth.engine.incremental.IncrementalFleet;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RunningFleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.migration.Migrator;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.TemplateFacts;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Cooldown;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.Outcome;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.rules.RuleBook;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClosedClustersTest {
  private static final RuleBook BOOK = RuleBook.builtIn();
  private static final String NAMED = "named-objects-stay-with-their-pods";
  private static final String SERVICE = "service-follows-its-pods";
  private static final Map<String, String> APP = Map.of("app", "web");

  private static String rule(String kind) {
    return kind.equals("Service") ? SERVICE : NAMED;
  }

  private static Workload.Builder web(String kind) {
    return workload("web", 3, "cpu=1", dynamic())
        .clusters(shares("home:3"))
        .placementChanged(false)
        .template(
            new TemplateFacts(
                true,
                List.of(APP),
                Map.of(),
                List.of(),
                "",
                "",
                List.of(),
                Map.of(),
                List.of(),
                List.of(kind + "/key")));
  }

  /** It may not use the cluster that has most room. */
  private static Workload.Builder object(String kind) {
    return workload("key", 0, "cpu=0", Placement.builder().affinity(only("home", "small")))
        .type(new ResourceType("v1", kind))
        .needs(Needs.NOTHING)
        .clusters(shares("home small"))
        .placementChanged(false)
        .template(
            new TemplateFacts(
                true, List.of(), kind.equals("Service") ? APP : Map.of(), List.of(), "", ""));
  }

  private static Fleet fleet(
      boolean down, int smallCpu, Workload.Builder pods, Workload.Builder object) {
    return Fleets.fleet(
        cluster("home", "cpu=9")
            .useKnown(false)
            .taints(down ? List.of(RunningFleets.OUTAGE) : List.of()),
        cluster("large", "cpu=90"),
        cluster("small", "cpu=" + smallCpu),
        pods,
        object);
  }

  private static Fleet fleet(boolean down, int smallCpu, String kind) {
    return fleet(down, smallCpu, web(kind), object(kind));
  }

  private static FailoverPlan failover(Fleet fleet, RuleBook book) {
    return Failover.plan(fleet, book, Situation.at(Fleets.START), PlanOptions.defaults());
  }

  private static LossOutcome drill(Fleet fleet) {
    return Drill.run(fleet, BOOK, Loss.parse(List.of("home"), fleet), false, PlanOptions.defaults())
        .lossOutcomes()
        .get(0);
  }

  private static Operation drain(Fleet fleet) {
    return Rebalancer.rebalance(
        fleet,
        BOOK.evaluate(fleet),
        new RebalanceOptions(List.of(Goal.parse("drain=home")), Budget.UNLIMITED, Cooldown.NONE),
        PlanOptions.defaults());
  }

  private static Operation migrate(Fleet fleet, RuleBook book, String to) {
    return Migrator.migrate(fleet, book::evaluate, "home", to, 50, PlanOptions.defaults())
        .operation();
  }

  private static String layouts(Operation operation) {
    return Scenario.layouts(operation.plan());
  }

  private static Displaced pods(List<Displaced> displaced) {
    return displaced.get(displaced.size() - 1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Secret", "ConfigMap", "Service"})
  void podsGoWhereTheObjectMay(String kind) {
    FailoverPlan failover = failover(fleet(true, 4, kind), BOOK);

    assertThat(layouts(failover.operation())).isEqualTo("key=small, web=small:3");
    assertThat(failover.displaced()).flatExtracting(Displaced::warnings).isEmpty();
    assertThat(pods(drill(fleet(false, 4, kind)).displaced()).decision().clusters())
        .isEqualTo(shares("small:3"));
    assertThat(layouts(drain(fleet(false, 4, kind)))).isEqualTo("key=small, web=small:3");
    assertThat(layouts(migrate(fleet(false, 4, kind), BOOK, "small"))).endsWith("web=small:3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Secret", "Service"})
  void withNoSuchClusterAVoluntaryMoveIsNotMade(String kind) {
    Fleet fleet = fleet(false, 0, kind);
    Operation migration = migrate(fleet, BOOK, "large");

    assertThat(layouts(drain(fleet))).isEqualTo("key=home small, web=home:3");
    assertThat(migration.waves()).isEmpty();
    assertThat(migration.outcomes().get(0).staying())
        .contains(
            new Outcome.Staying(
                web(kind).build().id(), rule(kind), "its " + kind + " key may not go to large"));
  }

  @Test
  void aFailoverStrandsPodsThatWouldNotStart() {
    Workload.Builder claim =
        object("PersistentVolumeClaim")
            .placement(Placement.builder().affinity(only("home")).build())
            .clusters(shares("home"));
    Workload.Builder user = web("PersistentVolumeClaim");
    LossOutcome loss = drill(fleet(false, 4, user, claim));

    for (Displaced pods :
        List.of(
            pods(failover(fleet(true, 4, user, claim), BOOK).displaced()),
            pods(loss.displaced()))) {
      assertThat(pods.stranded()).isTrue();
      assertThat(pods.decision().rule()).isEqualTo(NAMED);
      assertThat(pods.decision().reason())
          .contains("its PersistentVolumeClaim key may not go to large");
    }
    assertThat(loss.crowdedOut()).isEmpty();
  }

  @Test
  void aFailoverLeavesAServiceBehindOnlyWithAWarning() {
    for (Displaced pods :
        List.of(
            pods(failover(fleet(true, 0, "Service"), BOOK).displaced()),
            pods(drill(fleet(false, 0, "Service")).displaced()))) {
      assertThat(pods.decision().clusters()).isEqualTo(shares("large:3"));
      assertThat(pods.warnings())
          .containsExactly("its Service key may not go to large (" + SERVICE + ")");
    }
  }

  @Test
  void aSecretOnOneClusterFailsOverWithItsPods() {
    Workload.Builder pods =
        web("Secret").placement(dynamic().affinity(only("home", "small")).build());
    Workload.Builder secret =
        object("Secret").placement(oneCluster().build()).clusters(shares("home"));

    assertThat(layouts(failover(fleet(true, 4, pods, secret), BOOK).operation()))
        .isEqualTo("key=small, web=small:3");
  }

  @Test
  void anExcerptBringsTheObjectsThatItsPodsName() {
    Fleet fleet = fleet(true, 4, "Secret");
    IncrementalFleet kept = new IncrementalFleet(BOOK);
    fleet.clusters().forEach(kept::put);
    fleet.workloads().forEach(each -> kept.put(each, List.of()));
    List<Workload> batch = fleet.workloads().subList(1, 2);

    FailoverPlan plan =
        Failover.planUnder(
            kept.excerpt(batch, null).fleet(),
            kept.rulesAt(batch, null, Fleets.START),
            Situation.at(Fleets.START),
            PlanOptions.defaults());

    assertThat(layouts(plan.operation())).endsWith("web=small:3");
  }

  @Test
  void anEvictionThatIsUnderWayKeepsTheTie() {
    Workload.Builder pods = web("Secret").clusters(List.of()).evictedFrom(List.of("home"));

    assertThat(layouts(failover(fleet(true, 4, pods, object("Secret")), BOOK).operation()))
        .endsWith("web=small:3");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Secret", "Service"})
  void removingTheRuleOpensTheCluster(String kind) {
    RuleBook book = BOOK.without(rule(kind));
    Displaced pods = pods(failover(fleet(true, 0, kind), book).displaced());

    assertThat(pods.decision().clusters()).isEqualTo(shares("large:3"));
    assertThat(pods.warnings()).isEmpty();
    assertThat(layouts(migrate(fleet(false, 0, kind), book, "large"))).endsWith("web=large:3");
  }
}
