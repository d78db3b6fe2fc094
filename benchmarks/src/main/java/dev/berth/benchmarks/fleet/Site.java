package dev.berth.benchmarks.fleet;

import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;

/** A generated cluster, which adds up what is planted on it. */
final class Site {
  static final List<String> REGIONS =
      List.of("eu-west", "us-east", "ap-south", "eu-north", "us-west");
  static final List<String> GPU_MODELS = List.of("a100", "h100", "t4");

  final int index;
  final String name;
  final String region;

  /** Empty if it has no GPUs. */
  final String gpuModel;

  /** The GiB for each core that most of its work takes. */
  final int memoryPerCore;

  private Pods planted = new Pods(0, 0, 0, 0);

  Site(int index, SplittableRandom random) {
    this.index = index;
    name = String.format(Locale.ROOT, "cluster-%04d", index);
    region = REGIONS.get(index % REGIONS.size());
    gpuModel = index % 3 == 0 ? GPU_MODELS.get(random.nextInt(GPU_MODELS.size())) : "";
    memoryPerCore = 1 << random.nextInt(1, 4);
  }

  boolean pci() {
    return index % 4 == 1;
  }

  void plant(Pods pods) {
    planted = planted.plus(pods);
  }

  /** The Cluster, sized so that what is planted takes that share of its cpu and memory. */
  String json(double fill) {
    return json(
        new Pods(
            (long) Math.ceil(planted.count() / Math.min(fill, 0.5)),
            (long) Math.ceil(planted.milliCpu() / fill),
            (long) Math.ceil(planted.mebibytes() / fill),
            (long) (planted.gpus() / fill)));
  }

  String json(Pods capacity) {
    return """
        {"apiVersion": "cluster.karmada.io/v1alpha1", "kind": "Cluster",
         "metadata": {"name": "%s", "labels": {"compliance": "%s", "gpu-model": "%s"}},
         "spec": {"provider": "%s", "region": "%s", "zones": ["%s-%s"]},
         "status": {
          "apiEnablements": [
           {"groupVersion": "v1", "resources": [{"name": "configmaps", "kind": "ConfigMap"}]},
           {"groupVersion": "apps/v1", "resources": [{"name": "deployments", "kind": "Deployment"}]}],
          "resourceSummary": {"allocatable": {%s, "pods": "%s"}}}}\
        """
        .formatted(
            name,
            pci() ? "pci" : "none",
            gpuModel.isEmpty() ? "none" : gpuModel,
            index % 2 == 0 ? "aws" : "gcp",
            region,
            region,
            index / REGIONS.size() % 3,
            capacity.resourcesJson(),
            capacity.count());
  }
}
