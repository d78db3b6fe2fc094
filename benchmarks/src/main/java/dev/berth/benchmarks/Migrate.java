package dev.berth.benchmarks;

import dev.berth.benchmarks.measure.Table;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** Plans a large weighted migration. */
@Command(
    name = "migrate",
    description = "300,000 replicas on 12 clusters: one cluster's share moves in steps of 10%%.")
final class Migrate extends Scenario {
  private static final int REPLICAS = 300_000;
  private static final int CLUSTERS = 12;
  private static final int POLICIES = 100;

  private static final String CLUSTER =
      """
      ---
      {apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: c%s}, status: {
       apiEnablements: [{groupVersion: apps/v1, resources: [{kind: Deployment}]}],
       resourceSummary: {allocatable: {cpu: 60000, pods: 60000}}}}
      """;
  private static final String WEIGHT = "{targetCluster: {clusterNames: [c%s]}, weight: %s}";
  private static final String BINDING =
      """
      ---
      apiVersion: work.karmada.io/v1alpha2
      kind: ResourceBinding
      metadata: {namespace: shop, name: w%s-deployment, annotations: {propagationpolicy.karmada.io/name: p%s}}
      spec:
        resource: {apiVersion: apps/v1, kind: Deployment, namespace: shop, name: w%s}
        replicas: %s
        replicaRequirements: {resourceRequest: {cpu: 1}}
        placement:
          replicaScheduling:
            replicaSchedulingType: Divided
            replicaDivisionPreference: Weighted
            weightPreference: {staticWeightList: [%s]}
      """;

  @Parameters(
      paramLabel = "BINDINGS",
      description = "How many share the replicas. Default: 300 3000.")
  private List<Integer> sizes = List.of(300, 3_000);

  @Override
  public Integer call() throws IOException, InterruptedException {
    Table table =
        Table.of(
            "Migration", "Bindings | Replicas shifted | Left behind | Waves | Time | Peak memory");
    Path clusters = clusters();
    Path bindings = bench.file("migrate-bindings.json");
    for (int size : sizes) {
      bench.once(bindings, "bindings", "plan", "-f", write(size), clusters);
      Bench.Result result =
          bench.time("migrate", "-f", bindings, clusters, "--from=c0", "--to=c11", "--step=10%");
      int left = result.output().at("/goals/0/after").asInt();
      int shifted = result.output().at("/goals/0/before").asInt() - left;
      int waves = result.output().path("waves").size();
      table.row(size, shifted, left, waves, result.run().time(), result.run().memory());
    }
    return 0;
  }

  private Path clusters() throws IOException {
    return Files.write(
        bench.file("migrate-clusters.yaml"),
        IntStream.range(0, CLUSTERS).mapToObj(CLUSTER::formatted).toList());
  }

  /** Each policy weighs the clusters in its own way. */
  private Path write(int bindings) throws IOException {
    SplittableRandom random = new SplittableRandom(bench.seed());
    List<String> weights = Stream.generate(() -> weights(random)).limit(POLICIES).toList();
    Path file = bench.file("migrate-pending.yaml");
    try (Writer out = Files.newBufferedWriter(file)) {
      for (int index = 0; index < bindings; index++) {
        int policy = index % POLICIES;
        out.write(
            BINDING.formatted(index, policy, index, REPLICAS / bindings, weights.get(policy)));
      }
    }
    return file;
  }

  /** Of the first eleven clusters. The twelfth is new. */
  private static String weights(SplittableRandom random) {
    return IntStream.range(0, CLUSTERS - 1)
        .mapToObj(index -> WEIGHT.formatted(index, random.nextInt(1, 10)))
        .collect(Collectors.joining(", "));
  }
}
