package dev.berth.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.benchmarks.measure.Run;
import dev.berth.benchmarks.measure.Table;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Plans a large weighted migration. */
@Command(
    name = "migrate",
    description = "300,000 replicas on 12 clusters: one cluster's share moves in steps of 10%%.")
final class Migrate implements Callable<Integer> {
  private static final int REPLICAS = 300_000;
  private static final int CLUSTERS = 12;
  private static final int POLICIES = 100;

  @Mixin private final Bench bench = new Bench();

  @Parameters(
      paramLabel = "BINDINGS",
      description = "How many share the replicas. Default: 300 3000.")
  private List<Integer> sizes = List.of(300, 3_000);

  @Override
  public Integer call() throws IOException, InterruptedException {
    Table table =
        Table.of(
            "Migration",
            "Bindings",
            "Replicas shifted",
            "Left behind",
            "Waves",
            "Time",
            "Peak memory");
    for (int size : sizes) {
      Path pending = write(size);
      bench.planOnce(Startup.SAMPLE);
      Path bindings = bench.file("migrate-bindings.json");
      Run.of(
          berth("plan", "-f", pending.toString(), clusters().toString(), "-o", "bindings"),
          bindings);
      List<String> command =
          berth(
              "migrate",
              "-f",
              bindings.toString(),
              clusters().toString(),
              "--from",
              "c0",
              "--to",
              "c11",
              "--step",
              "10%",
              "-o",
              "json");
      Path output = bench.file("migration.json");
      Run run = Run.median(bench.runs(), repetition -> Run.of(command, output));
      JsonNode result = new ObjectMapper().readTree(output.toFile());
      int left = result.at("/goals/0/after").asInt();
      table.row(
          size,
          result.at("/goals/0/before").asInt() - left,
          left,
          result.path("waves").size(),
          run.time(),
          run.memory());
    }
    return 0;
  }

  private static List<String> berth(String... arguments) {
    return Stream.concat(Stream.of(Bench.BERTH), Stream.of(arguments)).toList();
  }

  private Path clusters() throws IOException {
    String text =
        IntStream.range(0, CLUSTERS)
            .mapToObj(
                index ->
                    "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: c"
                        + index
                        + "}, status: {apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment}]}], resourceSummary: {allocatable: {cpu: 60000, pods: 60000}}}}\n")
            .collect(Collectors.joining("---\n", "---\n", ""));
    return Files.writeString(bench.file("migrate-clusters.yaml"), text);
  }

  /** Each policy weighs the first eleven clusters in its own way. The twelfth is new. */
  private Path write(int bindings) throws IOException {
    SplittableRandom random = new SplittableRandom(bench.seed());
    List<String> weights =
        Stream.generate(
                () ->
                    IntStream.range(0, CLUSTERS - 1)
                        .mapToObj(
                            index ->
                                "{targetCluster: {clusterNames: [c"
                                    + index
                                    + "]}, weight: "
                                    + random.nextInt(1, 10)
                                    + "}")
                        .collect(Collectors.joining(", ")))
            .limit(POLICIES)
            .toList();
    Path file = bench.file("migrate-pending.yaml");
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int index = 0; index < bindings; index++) {
        out.write(
            String.format(
                Locale.ROOT,
                """
                ---
                apiVersion: work.karmada.io/v1alpha2
                kind: ResourceBinding
                metadata: {namespace: shop, name: w%d-deployment, annotations: {propagationpolicy.karmada.io/name: p%d}}
                spec:
                  resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: w%d}
                  replicas: %d
                  replicaRequirements: {resourceRequest: {cpu: 1}}
                  placement:
                    replicaScheduling:
                      replicaSchedulingType: Divided
                      replicaDivisionPreference: Weighted
                      weightPreference: {staticWeightList: [%s]}
                """,
                index,
                index % POLICIES,
                index,
                REPLICAS / bindings,
                weights.get(index % POLICIES)));
      }
    }
    return file;
  }
}
