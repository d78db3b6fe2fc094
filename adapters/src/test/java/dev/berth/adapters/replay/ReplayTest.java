package dev.berth.adapters.replay;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.loop.LoopOptions;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.adapters.trace.Outage;
import dev.berth.adapters.trace.Trace;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rules.RuleBook;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
  private static final String HEADER = "name,submitted,seconds,nvidia.com/gpu\n";
  private static final RuleBook BUILT_IN = RuleLoader.load(List.of(), List.of());
  private static final PlanOptions OPTIONS = PlanOptions.defaults();

  private static String cluster(String name, int gpus) {
    return """
        ---
        {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: %s},
         status: {resourceSummary: {allocatable: {nvidia.com/gpu: "%d", pods: "100"}}}}
        """
        .formatted(name, gpus);
  }

  private static Scenario scenario(String fleet, String csv, Outage... outages) throws IOException {
    Snapshot snapshot =
        SnapshotReader.read(
            List.of(
                Source.of(
                    "fleet", new ByteArrayInputStream(fleet.getBytes(StandardCharsets.UTF_8)))),
            () -> BUILT_IN);
    Trace trace =
        Trace.read("jobs.csv", csv.getBytes(StandardCharsets.UTF_8), Instant.EPOCH, Set.of());
    return Scenario.of(snapshot, trace, List.of(outages), false, () -> BUILT_IN);
  }

  private static Timeline replay(Scenario scenario, RuleBook rules) {
    return Replay.run(scenario, rules, OPTIONS, LoopOptions.DEFAULT_WAIT, waited -> true);
  }

  private static List<String> starts(Timeline timeline) {
    return timeline.jobs().stream()
        .map(
            each ->
                each.job().name()
                    + " "
                    + (each.started() == null
                        ? each.cause()
                        : each.started() / 1000 + " " + each.clusters().get(0).cluster()))
        .toList();
  }

  @Test
  void aJobStartsWhenRoomComesFreeOrSaysWhyItNeverDoes() throws IOException {
    Timeline timeline =
        replay(
            scenario(cluster("east", 2), HEADER + "a,0,100,2\nb,10,0,2\nb,20,5,1\nhuge,30,5,3"),
            BUILT_IN);

    assertThat(starts(timeline))
        .containsExactly(
            "a 0 east", "b 100 east", "b 100 east", "huge larger than any eligible cluster");
    ReplayDocument document = ReplayDocument.of("", timeline, List.of());
    assertThat(document.summary())
        .isEqualTo(
            new ReplayDocument.ReplaySummary(
                4, 1, 56.667, 80L, 90L, 90L, 0, 0, null, 0L, 105L, true));
    assertThat(document.use().resources().get(0).mean()).isEqualTo(1.952);
  }

  @Test
  void roomIsSetAsideForALargeJob() throws IOException {
    String small =
        IntStream.range(0, 10)
            .mapToObj(i -> "s" + i + "," + 200 * i + ",399,1\n")
            .collect(Collectors.joining());
    Scenario scenario = scenario(cluster("east", 2), HEADER + "large,1,10,2\n" + small);

    assertThat(starts(replay(scenario, BUILT_IN))).contains("large 599 east");
    assertThat(starts(Replay.run(scenario, BUILT_IN, OPTIONS, Replay.NEVER, waited -> true)))
        .contains("large 2199 east");
  }

  @Test
  void aWindowOpensOnTheVirtualClock(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("nights.drl"),
        """
        rule "nights"
        when
            Now(!isDuring("Fri 02:00-04:00 UTC"))
            $workload : Workload()
            $cluster : Cluster()
        then
            verdicts.denyArrival($workload, $cluster, "only on Friday nights");
        end
        """);

    // The clock reads 0 as a Thursday begins.
    assertThat(
            starts(
                replay(
                    scenario(cluster("east", 1), HEADER + "a,0,10800,1\nb,1,5,1"),
                    RuleLoader.load(List.of(folder), List.of()))))
        .containsExactly("a 93600 east", "b 698400 east");
  }

  @Test
  void anOutageRestartsAJobElsewhereOrWhenItEnds() throws IOException {
    String jobs = HEADER + "large,0,1000,4\nsmall,1,1000,2";
    Timeline timeline =
        replay(
            scenario(
                cluster("east", 8) + cluster("west", 2),
                jobs,
                new Outage("east", 100_000, 5_000_000)),
            BUILT_IN);

    assertThat(starts(timeline)).containsExactly("large 5000 east", "small 100 west");
    assertThat(timeline.jobs()).allMatch(each -> each.restarts() == 1 && each.preemptions() == 0);
  }

  @Test
  void policiesQuotasAndRunningWorkApply() throws IOException {
    String fleet =
        cluster("east", 4)
            + cluster("west", 8)
            + """
            ---
            {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: east, namespace: default},
             spec: {resourceSelectors: [{apiVersion: batch/v1, kind: Job, labelSelector: {matchLabels: {site: east}}}],
                    placement: {clusterAffinity: {clusterNames: [east]}}}}
            ---
            {apiVersion: policy.karmada.io/v1alpha1, kind: FederatedResourceQuota, metadata: {name: cap, namespace: ml},
             spec: {overall: {nvidia.com/gpu: "1"}}}
            ---
            {apiVersion: work.karmada.io/v1alpha2, kind: ResourceBinding, metadata: {name: web-deployment, namespace: shop},
             spec: {resource: {apiVersion: apps/v1, kind: Deployment, name: web}, replicas: 3, clusters: [{name: east, replicas: 3}],
                    replicaRequirements: {resourceRequest: {nvidia.com/gpu: "1"}}, placement: {clusterAffinity: {clusterNames: [east]}}}}
            """;
    String jobs =
        "name,namespace,labels,submitted,seconds,nvidia.com/gpu\na,,site=east,0,50,1\nb,,site=east,1,50,1\nc,ml,,2,70,1\nd,ml,,3,70,1";

    assertThat(starts(replay(scenario(fleet, jobs), BUILT_IN)))
        .containsExactly("a 0 east", "b 50 east", "c 2 west", "d 72 west");
  }

  @Test
  void aPodStaysOnItsNode() throws IOException {
    Scenario totals =
        scenario(
            cluster("east", 4), HEADER + "a,0,10,1\nb,1,100,1\nc,2,10,1\nd,3,100,1\npair,20,5,2");
    Resources room = Resources.parse("nvidia.com/gpu=2, pods=50");
    List<Node> nodes =
        Stream.of("one", "two").map(name -> new Node(name, Map.of(), List.of(), room)).toList();
    Scenario scenario =
        totals.withClusters(List.of(totals.clusters().get(0).toBuilder().nodes(nodes).build()));

    assertThat(starts(replay(totals, BUILT_IN))).contains("pair 20 east");
    assertThat(starts(replay(scenario, BUILT_IN))).contains("pair 101 east");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void noClusterIsOverfullAndNoJobWaitsBesideRoomForIt(int seed) throws IOException {
    Random random = new Random(seed);
    String jobs =
        IntStream.range(0, 40)
            .mapToObj(
                i ->
                    "j%d,%d,%d,%d\n"
                        .formatted(
                            i, random.nextInt(300), 1 + random.nextInt(200), 1 + random.nextInt(4)))
            .collect(Collectors.joining());
    Scenario scenario = scenario(cluster("east", 4) + cluster("west", 4), HEADER + jobs);
    Timeline timeline =
        Replay.run(
            scenario,
            BUILT_IN,
            OPTIONS.withSolver(SolverChoice.named("fast")),
            Replay.NEVER,
            waited -> true);

    assertThat(timeline.jobs()).allMatch(each -> each.started() != null);
    for (long time :
        timeline.stints().stream().flatMap(each -> Stream.of(each.from(), each.until())).toList()) {
      Map<String, Double> free = new TreeMap<>(Map.of("east", 4.0, "west", 4.0));
      timeline.stints().stream()
          .filter(each -> each.from() <= time && time < each.until())
          .forEach(
              each ->
                  free.merge(
                      each.workload().clusters().get(0).cluster(),
                      -each.workload().requests().amount("nvidia.com/gpu"),
                      Double::sum));
      assertThat(Collections.min(free.values())).isNotNegative();
      assertThat(timeline.jobs())
          .filteredOn(
              each ->
                  each.job().submitted() <= time && time < Objects.requireNonNull(each.started()))
          .allMatch(
              each ->
                  each.job().requests().amount("nvidia.com/gpu") > Collections.max(free.values()));
    }
  }

  @Test
  void theRulesWorkGrowsWithTheJobsAndNotWithTheQueue(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("each.drl"),
        "rule \"each\" when $w : Workload() then verdicts.stay($w, \"it is counted\"); end");
    RuleBook rules = RuleLoader.load(List.of(folder), List.of());

    assertThat(firings(300, rules)).isLessThan(12 * firings(30, rules));
  }

  private static int firings(int jobs, RuleBook rules) throws IOException {
    AtomicInteger firings = new AtomicInteger();
    String all =
        IntStream.range(0, jobs)
            .mapToObj(i -> "j" + i + "," + i + ",1000,1\n")
            .collect(Collectors.joining());
    replay(
        scenario(cluster("east", 1), HEADER + all),
        rules.observedBy(rule -> firings.addAndGet(rule.equals("each") ? 1 : 0)));
    return firings.get();
  }

  @Test
  void aPreemptedJobWaitsAgainAndIsCounted() throws IOException {
    String jobs =
        "name,priority,submitted,seconds,nvidia.com/gpu\nlow,0,0,1000,2\nhigh,9,400,100,2";
    Timeline timeline =
        replay(
            scenario(cluster("east", 2), jobs), RuleLoader.load(List.of(), List.of("preemption")));

    assertThat(starts(timeline)).containsExactly("low 500 east", "high 400 east");
    assertThat(timeline.jobs()).map(Timeline.JobResult::preemptions).containsExactly(1, 0);
    assertThat(timeline.stints())
        .map(each -> (each.until() - each.from()) / 1000)
        .containsExactly(400L, 100L, 1000L);
  }

  @Test
  void aTeamTakesItsGuaranteeBackOnceTheBorrowerHasHadItsLeastRunTime(@TempDir Path folder)
      throws IOException {
    Files.writeString(
        folder.resolve("teams.data.yaml"),
        "vision: {guarantee: {nvidia.com/gpu: 2}}\nspeech: {minRunTime: 10m}");
    String jobs =
        "name,team,submitted,seconds,nvidia.com/gpu\nborrower,speech,0,1000,2\nowner,vision,5,100,2";
    Timeline timeline =
        replay(
            scenario(cluster("east", 2), jobs),
            RuleLoader.load(List.of(folder), List.of("fair-share")));

    assertThat(starts(timeline)).containsExactly("borrower 700 east", "owner 600 east");
    assertThat(timeline.preemptions()).isEqualTo(1);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      one node completes the larger cluster | 12    | 0   | {west=1}
      a queue that may wait once needs two  | 16,8,8 | 100 | {west=2}
      a wait that is allowed needs none     | 8,8   | 100 | {}
      """)
  void findsTheFewestNodes(String behaviour, String gpus, int seconds, String add)
      throws IOException {
    String jobs =
        Stream.of(gpus.split(",", -1))
            .map(each -> "j,0,100," + each + "\n")
            .collect(Collectors.joining());
    Purchase purchase =
        purchase(
            scenario(cluster("east", 0) + cluster("west", 8), HEADER + jobs),
            seconds,
            "nvidia.com/gpu=4");

    assertThat(purchase.met() && purchase.proved()).isTrue();
    assertThat(purchase.add()).hasToString(add);
  }

  @Test
  void saysWhenNoNodesWouldDo() throws IOException {
    Purchase purchase =
        purchase(scenario(cluster("east", 1), HEADER + "a,0,100,1\nb,0,100,1"), 0, "cpu=8");

    assertThat(purchase.met()).isFalse();
    assertThat(purchase.add()).isEmpty();
  }

  private static Purchase purchase(Scenario scenario, int seconds, String node) {
    List<String> clusters = scenario.clusters().stream().map(Cluster::name).toList();
    return new PurchaseSearch(
            replay(scenario, BUILT_IN),
            new PurchaseSearch.WaitTarget(
                WaitStatistic.WORST, Duration.ofSeconds(seconds), Resources.parse(node), clusters),
            (grown, watcher) ->
                Replay.run(grown, BUILT_IN, OPTIONS, LoopOptions.DEFAULT_WAIT, watcher),
            () -> false)
        .run(List.of());
  }
}
