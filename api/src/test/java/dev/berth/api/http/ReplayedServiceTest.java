package dev.berth.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.loop.LoopOptions;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.adapters.store.ObjectStore;
import dev.berth.api.Cli;
import dev.berth.api.service.RuleWatch;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.PlanOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * One trace, sent to a real server on a clock that the test sets, and given to {@code simulate}.
 */
class ReplayedServiceTest {
  private static final Instant START = Instant.parse("2026-06-01T00:00:00Z");
  private static final Path FLEET = Cli.PROJECT.resolve("samples/last-month/clusters.yaml");
  private static final String POLICY =
      """
      {apiVersion: policy.karmada.io/v1alpha1, kind: PropagationPolicy, metadata: {name: jobs, namespace: default},
       spec: {resourceSelectors: [{apiVersion: batch/v1, kind: Job}],
              placement: {replicaScheduling: {replicaSchedulingType: Divided, replicaDivisionPreference: Aggregated},
                          spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}}}
      """;
  private static final String JOB =
      """
      {apiVersion: batch/v1, kind: Job, metadata: {name: %s, namespace: default},
       spec: {template: {spec: {containers: [{name: main, resources: {requests: {nvidia.com/gpu: "%d"}}}]}}}}
      """;

  private record TestJob(String name, long submitted, long seconds, int gpus) {}

  private final AtomicLong second = new AtomicLong();

  @Test
  void theServiceAndTheReplayDecideAlike(@TempDir Path data) throws Exception {
    Random random = new Random(4);
    // No two events share a second, since the service would take them one by one.
    List<TestJob> jobs =
        IntStream.range(0, 24)
            .mapToObj(
                i ->
                    new TestJob(
                        "j" + i,
                        128L * i + 1,
                        128L * (3 + random.nextInt(12)) + i + 1,
                        i % 5 == 4 ? 8 : 1 + random.nextInt(4)))
            .toList();
    String trace =
        jobs.stream()
            .map(each -> each.name + "," + each.submitted + "," + each.seconds + "," + each.gpus)
            .collect(Collectors.joining("\n", "name,submitted,seconds,nvidia.com/gpu\n", ""));
    InstantSource clock = () -> START.plusSeconds(second.get());
    LoopOptions options =
        new LoopOptions(
            PlanOptions.defaults(),
            LoopOptions.DEFAULT_WAIT,
            LoopOptions.DEFAULT_WAIT,
            clock.withZone(ZoneOffset.UTC));
    Service service =
        new Service(
            ObjectStore.open(data),
            RuleLoader.load(List.of(), List.of()),
            RuleWatch.Sources.of(List.of(), List.of(), Map.of()),
            options);

    try (TestServer server = new TestServer(service, Settings.loopback(Tokens.NONE))) {
      TestServer.ok(server.post("/v1/objects", Files.readString(FLEET) + "---\n" + POLICY));
      Map<String, String> served = serve(jobs, server);

      assertThat(starts(trace)).isEqualTo(served);
      assertThat(starts(trace, "--set-aside-after", "100h"))
          .as("the trace needs room set aside")
          .isNotEqualTo(served);
      assertThat(starts(server.get("/v1/trace").body().replace("-job,", ","), "--now", START))
          .as("its own history replays as it happened")
          .isEqualTo(served);
    }
  }

  private Map<String, String> serve(List<TestJob> jobs, TestServer server)
      throws InterruptedException {
    TreeMap<Long, Runnable> events = new TreeMap<>();
    jobs.forEach(
        job ->
            events.put(
                job.submitted,
                () ->
                    TestServer.ok(server.post("/v1/objects", JOB.formatted(job.name, job.gpus)))));
    FleetState state = server.service.loop().state();
    Map<String, String> starts = new TreeMap<>();
    while (!events.isEmpty()) {
      second.set(events.firstKey());
      Objects.requireNonNull(events.remove(second.get())).run();
      TestServer.eventually(() -> state.backlog() == 0);
      for (TestJob job : jobs) {
        FleetState.Entry entry = state.bindings().get(new WorkloadId("default", job.name + "-job"));
        if (entry != null && entry.workload().running() && !starts.containsKey(job.name)) {
          starts.put(
              job.name, second.get() + " on " + entry.workload().clusters().get(0).cluster());
          assertThat(
                  events.put(
                      second.get() + job.seconds,
                      () ->
                          TestServer.ok(
                              server.post("/v1/bindings/default/" + job.name + "-job/finish", ""))))
              .isNull();
        }
      }
    }
    return starts;
  }

  private static Map<String, String> starts(String trace, Object... options) {
    Map<String, String> starts = new TreeMap<>();
    Cli.runWithInput(
            trace,
            Stream.concat(
                    Stream.of("simulate", "-f", FLEET, "--trace", "-", "-o", "json"),
                    Stream.of(options))
                .toArray())
        .json()
        .get("jobs")
        .forEach(
            job ->
                starts.put(
                    job.get("name").asText(),
                    job.get("started") + " on " + job.at("/clusters/0/name").asText()));
    return starts;
  }
}
