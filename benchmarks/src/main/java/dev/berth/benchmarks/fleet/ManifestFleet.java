package dev.berth.benchmarks.fleet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** A Git folder's worth of YAML: Deployments, each with its own policy and ConfigMap. */
public final class ManifestFleet {
  private static final int CLUSTERS = 100;

  /** Few, so that trying each policy of a namespace on each workload would show. */
  private static final int NAMESPACES = 5;

  private ManifestFleet() {}

  /** Writes the manifests, and clusters with room for them, into the folder. */
  public static void write(int deployments, long seed, Path folder) throws IOException {
    SplittableRandom random = new SplittableRandom(seed);
    Pods capacity = new Pods(20, 10_000, 20_000, 0).times(1 + deployments / CLUSTERS);
    Files.createDirectories(folder);
    Fragments.writeList(
        IntStream.range(0, CLUSTERS).mapToObj(index -> new Site(index, random).json(capacity)),
        folder.resolve("clusters.json"));
    try (var out = Files.newBufferedWriter(folder.resolve("apps.yaml"))) {
      for (int index = 0; index < deployments; index++) {
        out.write(app(index, random));
      }
    }
  }

  private static String app(int index, SplittableRandom random) {
    return """
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: app-%1$s
          namespace: team-%2$s
        data:
          LOG_LEVEL: info
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: app-%1$s
          namespace: team-%2$s
          labels:
            app: app-%1$s
        spec:
          replicas: %3$s
          selector:
            matchLabels:
              app: app-%1$s
          template:
            metadata:
              labels:
                app: app-%1$s
            spec:
              containers:
                - name: main
                  image: app:1
                  envFrom:
                    - configMapRef:
                        name: app-%1$s
                  resources:
                    requests:
                      cpu: %4$sm
                      memory: %5$sMi
        ---
        apiVersion: policy.karmada.io/v1alpha1
        kind: PropagationPolicy
        metadata:
          name: app-%1$s
          namespace: team-%2$s
        spec:
          propagateDeps: true
          resourceSelectors:
            - apiVersion: apps/v1
              kind: Deployment
              %6$s
          placement:
            clusterAffinity:
              fieldSelector:
                matchExpressions:
                  - key: region
                    operator: In
                    values: [%7$s]
            spreadConstraints:
              - spreadByField: cluster
                minGroups: 1
                maxGroups: 3
            replicaScheduling:
              replicaSchedulingType: Divided
              replicaDivisionPreference: Weighted
              weightPreference:
                dynamicWeight: AvailableReplicas
        """
        .formatted(
            index,
            index % NAMESPACES,
            random.nextInt(1, 9),
            250 << random.nextInt(3),
            256 << random.nextInt(4),
            index % 2 == 0
                ? "name: app-" + index
                : "labelSelector: {matchLabels: {app: app-" + index + "}}",
            Site.REGIONS.get(random.nextInt(Site.REGIONS.size())));
  }
}
