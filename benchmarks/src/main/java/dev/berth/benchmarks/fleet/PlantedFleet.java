package dev.berth.benchmarks.fleet;

import static dev.berth.benchmarks.fleet.Fragments.AGGREGATED;
import static dev.berth.benchmarks.fleet.Fragments.DUPLICATED;
import static dev.berth.benchmarks.fleet.Fragments.DYNAMIC;
import static dev.berth.benchmarks.fleet.Fragments.by;
import static dev.berth.benchmarks.fleet.Fragments.placement;
import static dev.berth.benchmarks.fleet.Fragments.replicas;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Pending bindings drawn together with a hidden valid plan, on clusters sized to fit that plan, so
 * the optimum is known.
 *
 * <p>A contended fleet adds surplus bindings of the lowest priority. Each namespace's cpu quota is
 * exactly what is planted in it, and no surplus binding takes less cpu than any planted one of that
 * priority, so no exchange can place more.
 */
public final class PlantedFleet {
  private static final int NAMESPACES = 20;
  private static final Instant EPOCH = Instant.parse("2026-01-01T00:00:00Z");
  private static final String ONE_CLUSTER = by("cluster", 1, 1);

  private record Draft(int namespace, String spec) {}

  private final Recipe recipe;
  private final SplittableRandom random;
  private final List<Site> sites = new ArrayList<>();
  private final List<Draft> drafts = new ArrayList<>();
  private final long[] plantedCpu = new long[NAMESPACES];
  private final long[] largestLowCpu = new long[NAMESPACES];
  private final int optimum;

  public PlantedFleet(Recipe recipe, long seed) {
    this.recipe = recipe;
    random = new SplittableRandom(seed);
    for (int index = 0; index < recipe.clusters(); index++) {
      sites.add(new Site(index, random));
    }
    List<Site> withGpus = sites.stream().filter(site -> !site.gpuModel.isEmpty()).toList();
    List<Site> withoutGpus = sites.stream().filter(site -> site.gpuModel.isEmpty()).toList();
    while (drafts.size() < recipe.workloads()) {
      Recipe.Kind kind = pick(recipe.kinds());
      List<Site> homes =
          switch (kind) {
            case GPU, TRAINING -> withGpus;
            case BATCH -> withoutGpus;
            default -> sites;
          };
      plant(kind, pick(homes), random.nextInt(NAMESPACES));
    }
    optimum = drafts.size();
    for (int surplus = recipe.contended() ? optimum / 4 : 0; surplus > 0; surplus--) {
      int namespace = random.nextInt(NAMESPACES);
      Pods pod = new Pods(1, Math.max(1000, largestLowCpu[namespace]), 1024, 0);
      drafts.add(
          new Draft(namespace, replicas(1, pod) + ", " + placement("", AGGREGATED, ONE_CLUSTER)));
    }
    // Neither a binding's name nor its age may give the hidden plan away.
    Collections.shuffle(drafts, new Random(seed));
  }

  /** The most bindings that any valid plan places. */
  public int optimum() {
    return optimum;
  }

  public void write(Path file) throws IOException {
    Fragments.writeList(objects(), file);
  }

  /** Each binding as JSON. */
  public List<String> bindings() {
    return IntStream.range(0, drafts.size()).mapToObj(this::binding).toList();
  }

  Stream<String> objects() {
    Stream<String> quotas =
        IntStream.range(0, recipe.contended() ? NAMESPACES : 0).mapToObj(this::quota);
    return Stream.concat(
        Stream.concat(sites.stream().map(site -> site.json(recipe.fill())), quotas),
        IntStream.range(0, drafts.size()).mapToObj(this::binding));
  }

  private void plant(Recipe.Kind kind, Site home, int namespace) {
    Site other = otherRegionThan(home);
    Pods pod = pod(home, 250L << random.nextInt(5), 0);
    int count = random.nextInt(1, 9);
    String group = "g" + drafts.size();
    String together = Fragments.group("affinityGroup", group);
    switch (kind) {
      case JOB -> job(namespace, home, count, pod, near(home));
      case LARGE -> job(namespace, home, 1, pod(home, 1000L * random.nextInt(8, 65), 0), "");
      case GPU -> {
        int gpus = 1 << random.nextInt(4);
        String models = models(home);
        job(namespace, home, random.nextInt(1, 3), pod(home, 2000L * gpus, gpus), models);
      }
      case SERVICE -> {
        String rules = placement(near(home, other), DYNAMIC, by("cluster", 1, 3));
        divide(namespace, pod, home, count, other, count / 2, rules);
      }
      case REGIONAL -> {
        String rules =
            placement(near(home, other), DYNAMIC, by("region", 2, 3), by("cluster", 2, 3));
        divide(namespace, pod, home, count, other, 2, rules);
      }
      case WEIGHTED ->
          divide(namespace, pod, home, 4, other, 2, placement("", Fragments.twoToOne(home, other)));
      case COPIES -> {
        String rules = placement(near(home, other), DUPLICATED, by("cluster", 2, 2));
        add(
            namespace,
            home,
            pod.times(count),
            other,
            pod.times(count),
            replicas(count, pod),
            rules);
      }
      case TEAM -> {
        String affinity = near(home);
        for (int left = random.nextInt(2, 5); left > 0; left--) {
          job(
              namespace,
              home,
              random.nextInt(1, 5),
              pod(home, pod.milliCpu(), 0),
              affinity,
              together);
        }
      }
      case TRAINING -> {
        String models = models(home);
        for (int left = random.nextInt(2, 5); left > 0; left--) {
          int gpus = 1 << random.nextInt(3);
          job(
              namespace,
              home,
              1 << random.nextInt(3),
              pod(home, 6000L * gpus, gpus),
              models,
              together);
        }
      }
      case BATCH -> {
        int tasks = 1 << random.nextInt(5);
        job(namespace, home, tasks, pod(home, 1000L << random.nextInt(4), 0), "");
      }
      case TWINS -> {
        Pods manager = pod(home, 1000, 0);
        String rules = placement(near(home, other), AGGREGATED, ONE_CLUSTER);
        String parts = Fragments.components(manager, count, pod);
        String apart = Fragments.group("antiAffinityGroup", group);
        for (Site site : List.of(home, other)) {
          add(namespace, site, manager, site, pod.times(count), parts, rules, apart);
        }
      }
    }
  }

  private void job(int namespace, Site site, int count, Pods pod, String affinity, String... more) {
    List<String> spec =
        new ArrayList<>(
            List.of(replicas(count, pod), placement(affinity, AGGREGATED, ONE_CLUSTER)));
    spec.addAll(List.of(more));
    add(namespace, site, pod.times(count), site, pod.times(0), spec.toArray(String[]::new));
  }

  private void divide(
      int namespace, Pods pod, Site one, int onOne, Site other, int onOther, String rules) {
    String size = replicas(onOne + onOther, pod);
    add(namespace, one, pod.times(onOne), other, pod.times(onOther), size, rules);
  }

  /** An affinity for the site's model of GPU, and perhaps for another. */
  private String models(Site site) {
    return Fragments.labelled("gpu-model", List.of(site.gpuModel, pick(Site.GPU_MODELS)));
  }

  /** Adds a binding that the hidden plan lays over two sites, which may be the same. */
  private void add(int namespace, Site one, Pods onOne, Site other, Pods onOther, String... spec) {
    one.plant(onOne);
    other.plant(onOther);
    long cpu = onOne.plus(onOther).milliCpu();
    plantedCpu[namespace] += cpu;
    int priority = recipe.contended() ? 100 * random.nextInt(3) : 0;
    if (priority == 0) {
      largestLowCpu[namespace] = Math.max(largestLowCpu[namespace], cpu);
    }
    String rank = priority == 0 ? "" : ", \"schedulePriority\": {\"priority\": " + priority + "}";
    drafts.add(new Draft(namespace, String.join(", ", spec) + rank));
  }

  /** Two in three have about their site's own ratio of memory to cpu. */
  private Pods pod(Site site, long milliCpu, int gpus) {
    int perCore = random.nextInt(3) == 0 ? 1 << random.nextInt(4) : site.memoryPerCore;
    return new Pods(1, milliCpu, milliCpu * perCore * random.nextInt(3, 6) * 256 / 1000, gpus);
  }

  /** An affinity that admits the sites: anywhere, their compliance class, or a few regions. */
  private String near(Site... chosen) {
    if (random.nextInt(4) == 0) {
      return "";
    }
    if (Stream.of(chosen).allMatch(Site::pci) && random.nextBoolean()) {
      return Fragments.labelled("compliance", List.of("pci"));
    }
    return Fragments.inRegions(
        Stream.concat(Stream.of(chosen).map(site -> site.region), Stream.of(pick(Site.REGIONS)))
            .toList());
  }

  private Site otherRegionThan(Site site) {
    Site other = pick(sites);
    return other.region.equals(site.region) ? otherRegionThan(site) : other;
  }

  private String quota(int namespace) {
    return """
        {"apiVersion": "policy.karmada.io/v1alpha1", "kind": "FederatedResourceQuota",
         "metadata": {"namespace": "team-%s", "name": "quota"}, "spec": {"overall": {"cpu": "%sm"}}}\
        """
        .formatted(namespace, plantedCpu[namespace]);
  }

  private String binding(int index) {
    Draft draft = drafts.get(index);
    return """
        {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding", \
        "metadata": {"namespace": "team-%1$s", "name": "app-%2$s-deployment", "creationTimestamp": "%3$s"}, \
        "spec": {"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "namespace": "team-%1$s", \
        "name": "app-%2$s", "uid": "uid-%2$s"}, %4$s}}\
        """
        .formatted(draft.namespace(), index, EPOCH.plusSeconds(index), draft.spec());
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
