package dev.berth.benchmarks;

import dev.berth.benchmarks.measure.Table;
import dev.berth.benchmarks.serve.Client;
import dev.berth.benchmarks.serve.Served;
import dev.berth.benchmarks.serve.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The service as a GPU queue under fair share: a full fleet, and many more jobs that wait. */
@Command(
    name = "queue",
    description = "berth serve under fair share: latency with 50 teams and a long queue.")
final class Queue extends Scenario {
  private static final int TEAMS = 50;

  /** Further teams have no queue, so that they lend their room and take it back job by job. */
  private static final int LENDERS = 10;

  private static final int RECLAIM_EVERY = 10;
  private static final int CLUSTERS = 20;
  private static final int GPUS = 128;

  /** Nearly the whole fleet in all. */
  private static final int GUARANTEE = 40;

  /** More than come to run at once, so that the queue never falls below its length. */
  private static final int RUNNING = 1500;

  private static final int ENDED_AT_ONCE = 50;

  private static final Pattern JOB =
      Pattern.compile("\"namespace\":\"(team-\\d+)\",\"name\":\"(job-\\d+)\",\"status\"");
  private static final Pattern PREEMPTIONS =
      Pattern.compile("berth_team_preemptions_total\\{.*} (\\S+)");
  private static final Pattern WAITING = Pattern.compile("berth_team_waiting\\{.*} (\\S+)");

  @Option(names = "--waiting", paramLabel = "N", description = "Jobs that wait. Default: 10000.")
  private int waiting = 10_000;

  @Option(
      names = "--jobs",
      paramLabel = "N",
      description = "Jobs to submit and end, to warm up and again to measure. Default: 1000.")
  private int jobs = 1_000;

  private int issued;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Random random = new Random(bench.seed());
    Path data = Files.createTempDirectory(Files.createDirectories(bench.file("")), "queue");
    Path rules = Files.createDirectory(data.resolve("rules"));
    Files.write(
        rules.resolve("teams.data.yaml"),
        IntStream.range(0, TEAMS + LENDERS)
            .mapToObj(
                team ->
                    "team-%d: {guarantee: {nvidia.com/gpu: %d}, weight: %d, minRunTime: 1s}"
                        .formatted(team, GUARANTEE, 1 + team % 3))
            .toList());
    Path fleet = Files.writeString(data.resolve("fleet.json"), fleet(random));
    String[] options = {
      "-f", fleet.toString(), "--rules", rules.toString(), "--library", "fair-share"
    };
    try (Served server = new Served(Bench.BERTH, data, data.resolve("log"), options);
        Client client = server.connect()) {
      server.awaitIdle();
      Table table =
          Table.of(
              String.format(Locale.ROOT, "%d teams, %,d GPUs", TEAMS + LENDERS, CLUSTERS * GPUS),
              "Requests | Count | Waiting | Preemptions | p50 | p99");
      round(client, random, table, ", warming up");
      round(client, random, table, "");
    }
    return 0;
  }

  /** A job ends, which hands its room on, and another is submitted at once. */
  private void round(Client client, Random random, Table table, String note) throws IOException {
    long preempted = client.total(PREEMPTIONS);
    Map<String, List<Long>> times = new TreeMap<>();
    List<String> running = List.of();
    for (int at = 0; at < jobs; at++) {
      running = at % ENDED_AT_ONCE == 0 ? running(client, random) : running;
      times
          .computeIfAbsent("End a running job", first -> new ArrayList<>())
          .add(time(client, "DELETE", running.get(at % ENDED_AT_ONCE), ""));
      boolean reclaims = at % RECLAIM_EVERY == 0;
      int team = reclaims ? TEAMS + random.nextInt(LENDERS) : random.nextInt(TEAMS);
      times
          .computeIfAbsent(reclaims ? "Reclaim" : "Join the queue", first -> new ArrayList<>())
          .add(time(client, "POST", "/v1/schedule", job(team, random)));
    }
    times.put("All", times.values().stream().flatMap(List::stream).toList());
    long victims = client.total(PREEMPTIONS) - preempted;
    long left = client.total(WAITING);
    times.forEach(
        (name, nanos) -> {
          Traffic.Load load =
              new Traffic.Load(nanos.stream().mapToLong(Long::longValue).sorted().toArray(), 0, 0);
          table.row(
              name + note, nanos.size(), left, victims, load.percentile(50), load.percentile(99));
        });
  }

  private static long time(Client client, String method, String path, String body)
      throws IOException {
    long start = System.nanoTime();
    client.send(method, path, body);
    return System.nanoTime() - start;
  }

  private static List<String> running(Client client, Random random) throws IOException {
    // One may change its status between the two requests.
    Set<String> found = new LinkedHashSet<>();
    for (String status : List.of("Placed", "Kept")) {
      JOB.matcher(client.send("GET", "/v1/bindings?limit=1000&status=" + status, ""))
          .results()
          .forEach(
              each ->
                  found.add("/v1/objects/ResourceBinding/" + each.group(1) + "/" + each.group(2)));
    }
    List<String> paths = new ArrayList<>(found);
    Collections.shuffle(paths, random);
    return paths;
  }

  private String fleet(Random random) {
    return IntStream.range(0, CLUSTERS + RUNNING + waiting)
        .mapToObj(at -> at < CLUSTERS ? cluster(at) : job(random.nextInt(TEAMS), random))
        .collect(
            Collectors.joining(
                ",", "{\"apiVersion\": \"v1\", \"kind\": \"List\", \"items\": [", "]}"));
  }

  private static String cluster(int number) {
    return """
        {"apiVersion": "cluster.karmada.io/v1alpha1", "kind": "Cluster", "metadata": {"name": "dc-%d"},
         "status": {"resourceSummary": {"allocatable": {"cpu": "%d", "nvidia.com/gpu": "%d", "pods": "1000"}}}}
        """
        .formatted(number, 16 * GPUS, GPUS);
  }

  /** Of 1, 2, 4 or 8 GPUs, on one cluster. */
  private String job(int team, Random random) {
    return """
        {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding",
         "metadata": {"namespace": "team-%1$d", "name": "job-%2$d"},
         "spec": {"resource": {"apiVersion": "batch/v1", "kind": "Job", "namespace": "team-%1$d", "name": "job-%2$d"},
          "replicas": %3$d, "replicaRequirements": {"resourceRequest": {"cpu": "8", "nvidia.com/gpu": "1"}},
          "placement": {"replicaScheduling": {"replicaSchedulingType": "Divided", "replicaDivisionPreference": "Aggregated"},
           "spreadConstraints": [{"spreadByField": "cluster", "minGroups": 1, "maxGroups": 1}]}}}
        """
        .formatted(team, issued++, 1 << random.nextInt(4));
  }
}
