package dev.berth.adapters.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.loop.LoopOptions;
import dev.berth.adapters.loop.Observer;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.Planner;
import dev.berth.engine.incremental.Excerpt;
import dev.berth.engine.model.Team;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rules.Data;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Guarantees, lending and preemption in the service's loop, on a clock that moves when told. */
class LoopFairShareTest {
  private static final String GPU = "nvidia.com/gpu";
  private static final int GUARANTEE = 8;
  private static final int LEAST_MINUTES = 3;
  private static final List<String> TEAMS = List.of("vision", "speech", "robots");
  private static final RuleBook FAIR_SHARE =
      RuleLoader.load(List.of(), List.of("fair-share"))
          .withData(
              List.of(
                  team("vision", 1),
                  team("speech", 1),
                  team("robots", 3),
                  new Data("teams", "guest", Map.of("minRunTime", LEAST_MINUTES + "m"))));

  @TempDir Path folder;
  private Desk desk;
  private final List<Decision> news = new CopyOnWriteArrayList<>();
  private final List<RuntimeException> failures = new CopyOnWriteArrayList<>();

  private static Data team(String name, int weight) {
    return new Data(
        "teams",
        name,
        Map.of(
            "guarantee", Map.of(GPU, "" + GUARANTEE),
            "weight", "" + weight,
            "minRunTime", LEAST_MINUTES + "m"));
  }

  private void open(RuleBook rules, String objects) {
    desk = new Desk(folder, rules, ObjectStore.HISTORY, store -> store);
    desk.loop.observe(
        new Observer() {
          @Override
          public void committed(List<Decision> some, int batch, Duration one, Duration other) {
            news.addAll(some);
          }

          @Override
          public void failed(RuntimeException failure) {
            failures.add(failure);
          }
        });
    desk.apply(objects);
  }

  @AfterEach
  void noBatchFailed() {
    if (desk != null) {
      desk.close();
    }
    failures.forEach(Throwable::printStackTrace);
    assertThat(failures).isEmpty();
  }

  private static String cluster(String name, int gpus) {
    return """
        ---
        {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: %s},
         status: {resourceSummary: {allocatable: {nvidia.com/gpu: %d, pods: 10000}}}}
        """
        .formatted(name, gpus);
  }

  private static String job(String team, String name, int gpus) {
    return job(team, name, gpus, "", "");
  }

  private static String job(String team, String name, int gpus, String metadata, String placement) {
    return """
        ---
        {apiVersion: work.karmada.io/v1alpha2, kind: ResourceBinding, metadata: {%4$s namespace: %1$s, name: %2$s},
         spec: {resource: {apiVersion: batch/v1, kind: Job, namespace: %1$s, name: %2$s},
          replicas: %3$d, replicaRequirements: {resourceRequest: {nvidia.com/gpu: 1}},
          placement: {%5$s replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated},
           spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}}}
        """
        .formatted(team, name, gpus, metadata, placement);
  }

  private static String jobs(String team, int count, int gpus) {
    return IntStream.range(0, count)
        .mapToObj(at -> job(team, "job-%04d".formatted(at), gpus))
        .collect(Collectors.joining());
  }

  private List<Workload> settled() {
    do {
      desk.loop.submit(List.of()).join();
    } while (desk.loop.state().backlog() > 0);
    return desk.loop.state().bindings().values().stream().map(FleetState.Entry::workload).toList();
  }

  private List<String> running() {
    return settled().stream().filter(Workload::running).map(Workload::toString).toList();
  }

  private long used(String team) {
    return used(settled(), team);
  }

  private static long used(List<Workload> all, String team) {
    return all.stream()
        .filter(each -> each.team().equals(team))
        .mapToLong(Workload::placedReplicas)
        .sum();
  }

  private void end(WorkloadId id) {
    desk.store.delete(ObjectKey.of(id), "").decisions().join();
  }

  private List<String> remedies(String team, String name) {
    WorkloadId id = new WorkloadId(team, name);
    Excerpt excerpt =
        desk.loop.excerptWithVictims(desk.loop.state().bindings().get(id).workload()).join();
    return Planner.explain(
            excerpt.fleet(),
            excerpt.rulings(),
            Planner.plan(excerpt.fleet(), excerpt.rulings(), PlanOptions.defaults()),
            id)
        .remedies();
  }

  @ParameterizedTest(name = "beside {0} jobs")
  @ValueSource(ints = {4, 4000})
  void aTeamTakesBackItsGuaranteeAtOnceAndHistorySaysFromWhom(int jobs) {
    open(FAIR_SHARE, cluster("dc", 16) + jobs("vision", jobs, 4));
    desk.passMinutes(LEAST_MINUTES);

    Decision claimant = desk.apply(job("speech", "train", 8)).get(0);

    assertThat(claimant.status()).isEqualTo(Status.PLACED);
    assertThat(claimant.preempts()).hasToString("[vision/job-0002, vision/job-0003]");
    assertThat(running()).containsExactly("speech/train", "vision/job-0000", "vision/job-0001");
    assertThat(
            desk.store.history(
                HistoryFilter.of(new WorkloadId("vision", "job-0003")), Long.MAX_VALUE, 10))
        .anyMatch(each -> each.placement().contains("preempted by speech/train"));
    assertThat(
            desk.store.history(
                HistoryFilter.of(new WorkloadId("speech", "train")), Long.MAX_VALUE, 10))
        .anyMatch(each -> each.placement().matches(".*\"preempts\".*job-0002.*job-0003.*"));

    end(new WorkloadId("speech", "train"));
    assertThat(used("vision")).isEqualTo(16);
  }

  @Test
  void aNewJobStandsBehindItsTeamsOlderOnesThoughTheyWereRankedAtALargerShare() {
    open(FAIR_SHARE, cluster("dc", 16) + jobs("vision", 20, 4));
    desk.passMinutes(LEAST_MINUTES);
    desk.apply(job("speech", "train", 8));
    settled();

    Decision last = desk.apply(job("vision", "last", 4)).get(0);

    assertThat(desk.loop.state().placeOf(last))
        .extracting("position", "length")
        .containsExactly(19, 19);
  }

  @Test
  void aBackdatedJobTakesNothing() {
    open(FAIR_SHARE, cluster("dc", 16) + jobs("vision", 2, 4) + job("speech", "train", 8));
    desk.passMinutes(60);
    List<String> before = running();

    desk.apply(job("vision", "forged", 8, "creationTimestamp: '2001-01-01T00:00:00Z',", ""));

    assertThat(running()).isEqualTo(before);
  }

  @Test
  void aLeastRunTimeCountsFromTheStartAndNoRoomIsLentMeanwhile() {
    open(FAIR_SHARE, job("guest", "early", 12));
    desk.passMinutes(60);
    desk.apply(cluster("dc", 16));
    assertThat(running()).containsExactly("guest/early");
    desk.passMinutes(LEAST_MINUTES - 1);

    desk.apply(job("speech", "train", 8));
    desk.apply(job("guest", "late", 4));

    assertThat(running()).containsExactly("guest/early");
    assertThat(remedies("speech", "train"))
        .contains("wait until it may preempt guest/early, and it goes to dc:8");
    desk.loop.pause().join();
    desk.passMinutes(1);
    assertThat(remedies("speech", "train")).contains("preempt guest/early, and it goes to dc:8");
    desk.loop.resume().join();
    assertThat(running()).containsExactly("guest/late", "speech/train");
  }

  @Test
  void roomIsLentAgainWhenItsClaimantIsCancelled() {
    open(FAIR_SHARE, cluster("dc", 16) + job("guest", "early", 12));
    desk.apply(job("speech", "train", 8) + job("guest", "late", 4));
    assertThat(running()).containsExactly("guest/early");

    end(new WorkloadId("speech", "train"));

    assertThat(running()).containsExactly("guest/early", "guest/late");
  }

  @Test
  void aJobThatCannotRunStopsNobodyAndLeavesTheGuaranteeToTheNext() {
    open(FAIR_SHARE, cluster("a", 4) + cluster("b", 4) + jobs("guest", 2, 4));
    desk.apply(job("speech", "a-too-large", 8));
    desk.passMinutes(LEAST_MINUTES - 1);
    desk.apply(job("speech", "b-on-a", 4, "", "clusterAffinity: {clusterNames: [a]},"));
    desk.passMinutes(1);

    assertThat(running()).hasSize(2).contains("speech/b-on-a");
    assertThat(news).filteredOn(each -> each.causeType() == Cause.PREEMPTED).hasSize(1);
  }

  private static String reporting(int used) {
    return cluster("dc", 16)
        .replace("}}}}", "}, allocated: {nvidia.com/gpu: %d}}}}".formatted(used));
  }

  /** Borrowers fill a cluster that reports its use, and the first claimant has stopped the last. */
  private void reclaimOnce(int... borrowed) {
    open(FAIR_SHARE, reporting(0));
    for (int at = 0; at < borrowed.length; at++) {
      desk.apply(job("guest", "j" + at, borrowed[at]));
      desk.passMinutes(1);
    }
    desk.passMinutes(10);
    desk.apply(reporting(16));
    assertThat(desk.apply(job("speech", "first", 4)).get(0).preempts())
        .containsExactly(new WorkloadId("guest", "j" + (borrowed.length - 1)));
  }

  @Test
  void aSecondClaimantUsesWhatTheFirstOnesVictimLeftBeforeAnyReportShowsIt() {
    reclaimOnce(4, 4, 8);

    assertThat(desk.apply(job("vision", "second", 4)).get(0).status()).isEqualTo(Status.PLACED);
    assertThat(running()).containsExactly("guest/j0", "guest/j1", "speech/first", "vision/second");

    assertThat(desk.apply(job("vision", "third", 4)).get(0).preempts()).hasToString("[guest/j1]");
  }

  @Test
  void whileReportsStillShowAVictimNobodyIsStoppedForItsRoom() {
    reclaimOnce(4, 4, 8);
    desk.apply(reporting(17));

    desk.apply(job("vision", "second", 3));
    assertThat(running()).containsExactly("guest/j0", "guest/j1", "speech/first");

    desk.apply(reporting(8));
    assertThat(running()).containsExactly("guest/j0", "guest/j1", "speech/first", "vision/second");
  }

  @Test
  void useThatOutlastsTheWaitForReportsIsSomeoneElses() {
    reclaimOnce(4, 4, 8);
    desk.apply(reporting(17));
    desk.apply(job("vision", "second", 3));

    desk.passMinutes((int) LoopOptions.DEFAULT_WAIT.toMinutes());

    assertThat(running()).containsExactly("guest/j0", "speech/first", "vision/second");
  }

  @Test
  void aGangIsStoppedWholeAndStartsWhole() {
    String gang = "labels: {berth.dev/gang: g},";
    open(FAIR_SHARE, cluster("a", 4) + cluster("b", 4));
    desk.apply(job("guest", "a", 4, gang, "") + job("guest", "b", 4, gang, ""));
    desk.passMinutes(LEAST_MINUTES);

    desk.apply(job("speech", "a", 3, gang, "") + job("speech", "b", 3, gang, ""));

    assertThat(running()).containsExactly("speech/a", "speech/b");
  }

  @Test
  void roomThatComesAtOnceIsSharedByWeight() {
    open(FAIR_SHARE, cluster("a", 1) + jobs("vision", 100, 1) + jobs("robots", 100, 1));
    settled();

    desk.apply(cluster("a", 80));

    assertThat(List.of(used("vision"), used("robots"))).containsExactly(20L, 60L);
  }

  @Test
  void amongManyTeamsRoomGoesToThoseThatHaveTheLeast() {
    List<String> teams = IntStream.range(10, 30).mapToObj(at -> "team" + at).toList();
    open(FAIR_SHARE, cluster("a", 5));
    teams.forEach(team -> desk.apply(jobs(team, 10, 1)));
    assertThat(used("team10")).isEqualTo(5);

    desk.apply(cluster("a", 5 + 19 * 3));

    assertThat(teams.subList(1, 20)).allMatch(team -> used(team) == 3);
  }

  @ParameterizedTest(name = "half-life {0}, restarted: {1}")
  @CsvSource({", false, speech/next", ", true, speech/next", "1s, false, vision/next"})
  void aTeamThatHasUsedMuchOfLateGoesLast(String halfLife, boolean restart, String first) {
    Map<String, Object> terms = halfLife == null ? Map.of() : Map.of("halfLife", halfLife);
    RuleBook rules = FAIR_SHARE.withData(List.of(new Data("teams", "vision", terms)));
    open(rules, cluster("dc", 16) + job("vision", "long", 16));
    desk.passMinutes(60);
    desk.apply(job("guest", "between", 16));
    end(new WorkloadId("vision", "long"));
    desk.apply(job("vision", "next", 16));
    desk.passMinutes(1);
    desk.apply(job("speech", "next", 16));
    if (restart) {
      desk = desk.restarted();
      settled();
    }

    end(new WorkloadId("guest", "between"));

    assertThat(running()).containsExactly(first);
  }

  private Map<String, Double> recentShares() {
    settled();
    return desk.loop.teams().stream().collect(Collectors.toMap(Team::name, Team::recentShare));
  }

  @Test
  void recentUseOutlivesARestartAndFadesAsTheRuleFileSays() {
    open(FAIR_SHARE, cluster("dc", 16) + job("vision", "ended", 8) + job("speech", "runs", 8));
    desk.passMinutes(60);
    end(new WorkloadId("vision", "ended"));
    desk.passMinutes(60);
    Map<String, Double> before = recentShares();
    assertThat(before).containsEntry("vision", 0.125).containsEntry("speech", 0.375);

    desk = desk.restarted();
    assertThat(recentShares()).isEqualTo(before);

    desk.loop.use(FAIR_SHARE.without("beyond-guarantee")).join();
    assertThat(recentShares()).containsEntry("vision", 0.0).containsEntry("speech", 0.5);
  }

  @Test
  void thePriorityLibraryPreemptsTooAndWithoutARuleNothingDoes() {
    open(RuleLoader.load(List.of(), List.of()), cluster("dc", 8) + job("ml", "low", 8));
    desk.apply(
        job("ml", "high", 8).replace("replicas:", "schedulePriority: {priority: 9}, replicas:"));
    assertThat(running()).containsExactly("ml/low");

    desk.loop.use(RuleLoader.load(List.of(), List.of("preemption"))).join();

    assertThat(running()).containsExactly("ml/high");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {guarantee: 8}     | teams.data.yaml, vision.guarantee: must map resources
          {weight: 0}        | teams.data.yaml, vision.weight: must be from 0.001
          {halfLife: long}   | teams.data.yaml, vision.halfLife: "long" is not a duration
          {minRunTime: soon} | teams.data.yaml, vision.minRunTime: "soon" is not a duration
          """)
  void badTermsAreRefusedOnLoading(String terms, String complaint) throws IOException {
    Files.writeString(folder.resolve("teams.data.yaml"), "vision: " + terms);

    assertThatThrownBy(() -> RuleLoader.load(List.of(folder), List.of("fair-share")))
        .hasMessageContaining(complaint);
  }

  /** Jobs arrive and end at random for a while, and then the fleet is left alone. */
  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {1, 2, 3, 4})
  void noGuaranteeWaitsPastTheLeastRunTimeAndNoTeamsPreemptInALoop(int seed) {
    Random random = new Random(seed);
    boolean split = seed % 2 == 0;
    open(FAIR_SHARE, split ? cluster("a", 16) + cluster("b", 12) : cluster("a", 28));
    desk.apply(jobs("guest", 7, 4));
    Map<WorkloadId, Integer> owedFor = new HashMap<>();
    List<Workload> before = List.of();
    int lastChange = 40;
    int preemptions = 0;
    for (int minute = 0; minute < lastChange + 20; minute++) {
      news.clear();
      desk.passMinutes(1);
      List<Workload> running = settled().stream().filter(Workload::running).toList();
      if (minute < lastChange) {
        if (!running.isEmpty() && random.nextInt(3) == 0) {
          end(running.get(random.nextInt(running.size())).id());
        }
        for (int count = random.nextInt(3); count > 0; count--) {
          // Teams are busy in turns, so that each has something to take back.
          int busy = random.nextBoolean() ? 3 : (minute / 7 + random.nextInt(2)) % 3;
          String team = busy == 3 ? "guest" : TEAMS.get(busy);
          desk.apply(job(team, "j" + minute + "-" + count, 1 + random.nextInt(GUARANTEE)));
        }
      }
      List<Workload> all = settled();
      Instant now = desk.loop.options().clock().instant();
      for (Decision each : new ArrayList<>(news)) {
        if (each.causeType() == Cause.PREEMPTED) {
          preemptions++;
          assertThat(each.workload().lastMoved())
              .isBeforeOrEqualTo(now.minus(Duration.ofMinutes(LEAST_MINUTES)));
          assertThat(minute)
              .as("a preemption long after the last change")
              .isLessThan(lastChange + 3 * LEAST_MINUTES);
        }
      }
      for (String team : TEAMS) {
        if (used(before, team) <= GUARANTEE && used(all, team) <= GUARANTEE) {
          assertThat(news)
              .as("%s borrowed nothing", team)
              .noneMatch(
                  each ->
                      each.causeType() == Cause.PREEMPTED && each.workload().team().equals(team));
        }
      }
      for (Workload each : all) {
        owedFor.compute(
            each.id(), (id, old) -> owed(each, all) ? (old == null ? 0 : old + 1) : null);
        assertThat(owedFor.getOrDefault(each.id(), 0))
            .as("minutes for which %s has waited on borrowers, at minute %d", each, minute)
            .isLessThan(LEAST_MINUTES);
      }
      before = all;
    }
    assertThat(preemptions).isPositive();
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {1, 2, 3})
  void noGangIsSplitWhileTeamsPreemptEachOthers(int seed) {
    Random random = new Random(seed);
    open(FAIR_SHARE, cluster("a", 8) + cluster("b", 8) + cluster("c", 8));
    for (int minute = 0; minute < 30; minute++) {
      String team = minute < 5 || random.nextBoolean() ? "guest" : TEAMS.get(random.nextInt(3));
      int size = 2 + random.nextInt(2);
      String gang =
          "labels: {berth.dev/gang: g%d}, annotations: {berth.dev/gang-size: '%d'},"
              .formatted(minute, size);
      for (int member = 0; member < size; member++) {
        desk.apply(job(team, "g" + minute + "-" + member, 1 + random.nextInt(3), gang, ""));
        assertGangsWhole();
      }
      desk.passMinutes(1);
      List<List<Workload>> started = assertGangsWhole();
      if (!started.isEmpty() && random.nextInt(3) == 0) {
        started.get(random.nextInt(started.size())).forEach(each -> end(each.id()));
      }
    }
    assertThat(news).filteredOn(each -> each.causeType() == Cause.PREEMPTED).hasSizeGreaterThan(3);
  }

  /** Gives those that run. */
  private List<List<Workload>> assertGangsWhole() {
    Map<String, List<Workload>> gangs =
        settled().stream()
            .collect(
                Collectors.groupingBy(
                    each -> each.labels().get("berth.dev/gang"),
                    TreeMap::new,
                    Collectors.toList()));
    gangs.values().removeIf(members -> members.stream().noneMatch(Workload::running));
    assertThat(gangs.values()).allMatch(members -> members.stream().allMatch(Workload::running));
    return List.copyOf(gangs.values());
  }

  /**
   * Whether it is the oldest that waits within its team's guarantee, and would fit beside the work
   * of the teams that have one. On one cluster, those can keep no more than their guarantees.
   */
  private boolean owed(Workload job, List<Workload> all) {
    long room = GUARANTEE - used(all, job.team());
    boolean first =
        all.stream()
            .filter(
                each ->
                    each.team().equals(job.team()) && !each.running() && each.replicas() <= room)
            .min(Comparator.comparing(Workload::created).thenComparing(Workload::id))
            .filter(job::equals)
            .isPresent();
    return first
        && TEAMS.contains(job.team())
        && desk.loop.state().clusters().stream()
            .anyMatch(
                cluster ->
                    TEAMS.stream()
                                .mapToLong(
                                    team ->
                                        Math.min(
                                            GUARANTEE,
                                            all.stream()
                                                .filter(each -> each.team().equals(team))
                                                .mapToLong(each -> each.replicasOn(cluster))
                                                .sum()))
                                .sum()
                            + job.replicas()
                        <= cluster.allocatable().amount(GPU));
  }
}
