package dev.berth.engine.rebalance;

import static dev.berth.engine.rebalance.Runs.cluster;
import static dev.berth.engine.rebalance.Runs.job;
import static dev.berth.engine.rebalance.Runs.on;
import static dev.berth.engine.rebalance.Runs.run;
import static dev.berth.engine.rebalance.Runs.staying;
import static dev.berth.engine.rebalance.Runs.waves;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Scenario;
import dev.berth.engine.migration.Migrator;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.TemplateFacts;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServiceLinksTest {
  private static final Map<String, String> APP = Map.of("app", "shop");

  private static Workload.Builder pods(String name, int cpu) {
    return on("a:1", job(name, cpu))
        .template(new TemplateFacts(true, List.of(APP), Map.of(), List.of(), "", ""));
  }

  /** It shares the pods' placement, which allows one cluster. */
  private static Workload.Builder service() {
    return on("a", job("svc", 0))
        .type(new ResourceType("v1", "Service"))
        .needs(Needs.NOTHING)
        .template(new TemplateFacts(true, List.of(), APP, List.of(), "", ""));
  }

  @Test
  void aServiceFollowsItsPodsAndCountsAsAMove() {
    Scenario scenario =
        Scenario.of(cluster("a", 4), cluster("b", 4), cluster("c", 40), pods("web", 4), service());
    assertThat(waves(scenario, "level")).isEqualTo("svc>c web>c:1");
    assertThat(waves(scenario, "drain=a")).isEqualTo("svc>c web>c:1");
    assertThat(run(scenario, Budget.DEFAULT.withMoves(2), "drain=a").moves()).isEqualTo(2);
    assertThat(run(scenario, Budget.DEFAULT.withMoves(1), "level").waves()).isEmpty();
  }

  @Test
  void anImprovementDoesNotPartPodsThatOneClusterServes() {
    Scenario scenario =
        Scenario.of(cluster("a", 8), cluster("b", 8), pods("blue", 4), pods("green", 4), service());
    assertThat(waves(scenario, "level")).isEmpty();
  }

  @Test
  void aServiceStaysWithPodsThatStay() {
    Workload.Builder database =
        pods("db", 1)
            .template(new TemplateFacts(true, List.of(APP), Map.of(), List.of("disk"), "", ""));
    Scenario scenario = Scenario.of(cluster("a", 8), cluster("b", 8), database, service());
    Operation migration =
        Migrator.migrate(
                scenario.fleet(),
                RuleBook.builtIn()::evaluate,
                "a",
                "b",
                50,
                PlanOptions.defaults())
            .operation();
    for (Operation operation : List.of(run(scenario, Budget.DEFAULT, "drain=a"), migration)) {
      assertThat(operation.waves()).isEmpty();
      assertThat(staying(operation)).containsExactly("db (data-stays)", "svc ()");
    }
  }

  private static Workload.Builder reader(String name, List<String> claims) {
    return on("a:1", job(name, 1))
        .template(
            new TemplateFacts(
                true,
                List.of(),
                Map.of(),
                claims,
                "",
                "",
                List.of(),
                Map.of(),
                List.of(),
                List.of("Secret/key")));
  }

  private static Workload.Builder secret(String clusters) {
    return on(clusters, job("key", 0)).type(new ResourceType("v1", "Secret")).needs(Needs.NOTHING);
  }

  @Test
  void aSecretStaysWithWorkThatStays() {
    Scenario scenario =
        Scenario.of(cluster("a", 8), cluster("b", 8), reader("db", List.of("disk")), secret("a"));
    assertThat(waves(scenario, "drain=a")).isEmpty();
  }

  @Test
  void aSecretGoesWhereItsReaderGoes() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 4),
            cluster("b", 0),
            cluster("c", 40),
            reader("web", List.of()),
            secret("a"));
    assertThat(waves(scenario, "drain=a")).isEqualTo("key>c web>c:1");
  }

  @Test
  void aSecretThatOnlyLeavesGoesAfterItsReader() {
    Workload.Builder everywhere =
        secret("a")
            .placement(Placement.builder().build())
            .clusters(List.of(new Share("a", 0), new Share("b", 0)));
    Scenario scenario =
        Scenario.of(cluster("a", 4), cluster("b", 4), reader("web", List.of()), everywhere);
    assertThat(waves(scenario, "drain=a")).isEqualTo("web>b:1 | key>b");
  }

  @Test
  void workDoesNotGoWhereItsSecretCannot() {
    Workload.Builder confined =
        secret("a")
            .placement(
                Placement.builder().affinity(ClusterAffinity.named(List.of("a", "b"))).build())
            .clusters(List.of(new Share("a", 0), new Share("b", 0)));
    Scenario scenario =
        Scenario.of(
            cluster("a", 4), cluster("b", 4), cluster("c", 40), reader("web", List.of()), confined);
    assertThat(waves(scenario, "drain=a")).isEqualTo("web>b:1 | key>b");
  }

  @Test
  void aMigrationTakesAServiceInTheWaveOfItsPods() {
    Scenario scenario =
        Scenario.of(
            cluster("a", 8),
            cluster("b", 8),
            pods("app", 1),
            on("a:1", job("other", 1)),
            service());
    assertThat(
            waves(
                Migrator.migrate(
                        scenario.fleet(),
                        RuleBook.builtIn()::evaluate,
                        "a",
                        "b",
                        25,
                        PlanOptions.defaults())
                    .operation()))
        .isEqualTo("app>b:1 svc>b | other>b:1");
  }
}
