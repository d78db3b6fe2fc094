package dev.berth.benchmarks.fleet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** What {@code kubectl get nodes} gives on each member of a planted fleet. */
public final class NodeExports {
  private static final List<Integer> CORES = List.of(8, 16, 32, 64);

  private NodeExports() {}

  /** Writes a file for each cluster, named after it, into the folder. */
  public static void write(int clusters, int nodesEach, long seed, Path folder) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    Files.createDirectories(folder);
    for (int index = 0; index < clusters; index++) {
      Site site = new Site(index, random);
      Fragments.writeList(
          IntStream.range(0, nodesEach).mapToObj(node -> node(site, node, random)),
          folder.resolve(site.name + ".json"));
    }
  }

  private static String node(Site site, int index, SplittableRandom random) {
    boolean gpus = !site.gpuModel.isEmpty() && index % 10 == 0;
    int cores = gpus ? 96 : CORES.get(random.nextInt(CORES.size()));
    return """
        {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node-%1$s", \
        "labels": {"kubernetes.io/hostname": "node-%1$s", "kubernetes.io/os": "linux", "pool": "%2$s"}}, \
        "status": {"conditions": [{"type": "Ready", "status": "True"}], "allocatable": {%3$s, "pods": "110"}}}\
        """
        .formatted(
            index,
            gpus ? "gpu" : "c" + cores,
            new Pods(1, 1000L * cores, 4096L * cores, gpus ? 8 : 0).resourcesJson());
  }
}
