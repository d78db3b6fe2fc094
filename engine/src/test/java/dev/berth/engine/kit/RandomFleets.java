package dev.berth.engine.kit;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Toleration;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Clusters;
import dev.berth.engine.verdict.Verdicts;
import dev.berth.engine.verdict.Workloads;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded fleets that are tight and use every feature of a placement and every kind of verdict. */
public final class RandomFleets {
  private static final List<Topology> TOPOLOGIES =
      List.of(Topology.ZONE, Topology.REGION, Topology.PROVIDER, Topology.label("site"));

  private final Random random;
  private final List<String> names;
  private final int mostReplicas;

  private RandomFleets(long seed, int clusters, int mostReplicas) {
    random = new Random(new SplittableRandom(seed).nextLong());
    names = IntStream.range(0, clusters).mapToObj(index -> "c" + index).toList();
    this.mostReplicas = mostReplicas;
  }

  public static Fleet fleet(long seed, int clusters, int workloads, int mostReplicas) {
    return new RandomFleets(seed, clusters, mostReplicas).fleet(workloads);
  }

  /** The fleet with a few random verdicts of a user's beside the built-in ones. */
  public static Scenario withUserVerdicts(long seed, Fleet fleet) {
    Scenario scenario = new Scenario(fleet);
    RandomFleets source = new RandomFleets(~seed, fleet.clusters().size(), 1);
    for (int count = 1 + source.random.nextInt(2 + fleet.workloads().size()); count > 0; count--) {
      source.giveVerdict(
          scenario.rule("user-" + count),
          source.pick(fleet.workloads()),
          source.pick(fleet.clusters()));
    }
    source.giveFleetVerdicts(scenario);
    return scenario;
  }

  /** Those that take several workloads, or several clusters, to matter. */
  private void giveFleetVerdicts(Scenario scenario) {
    if (chance(35)) {
      Verdicts verdicts = scenario.rule("joined");
      for (Workload workload : scenario.fleet().workloads()) {
        Stream.of("front", "back")
            .filter(group -> chance(40))
            .forEach(group -> verdicts.join(workload, group, "joined"));
      }
      if (chance(70)) {
        verdicts.spreadGroup(
            "back", chance(25) ? Topology.CLUSTER : pick(TOPOLOGIES), between(2, 3), "wide");
      }
      if (chance(70)) {
        verdicts.requireBeside(
            "front", "back", chance(25) ? Topology.CLUSTER : pick(TOPOLOGIES), "served");
      }
    }
    if (chance(20)) {
      scenario
          .fleet()
          .clusters()
          .forEach(cluster -> scenario.rule("retained").retain(cluster, "cpu", "retained"));
    }
    if (chance(15)) {
      Verdicts verdicts = scenario.rule("budget");
      scenario
          .fleet()
          .clusters()
          .forEach(cluster -> verdicts.price(cluster, "cpu", between(1, 4) / 10.0, "priced"));
      verdicts.limitCost(Workloads.all(), Clusters.all(), between(1, 40) / 10.0, "the budget");
    }
    if (chance(25)) {
      Verdicts verdicts = scenario.rule("gangs");
      for (Workload workload : scenario.fleet().workloads()) {
        if (chance(60)) {
          verdicts.gang(workload, "g" + between(0, 1), chance(10) ? 3 : 0, "its gang");
        }
      }
    }
  }

  private Fleet fleet(int count) {
    List<Workload> workloads = IntStream.range(0, count).mapToObj(this::workload).toList();
    int typicalCpu = Math.max(2, count * (mostReplicas + 1) * 3 / 2 / names.size());
    List<Cluster> clusters = names.stream().map(name -> cluster(name, typicalCpu)).toList();
    List<Quota> quotas =
        !chance(25)
            ? List.of()
            : List.of(
                new Quota(
                    "test",
                    "quota",
                    Resources.parse("requests.cpu=" + between(2, typicalCpu * names.size())),
                    chance(40)
                        ? List.of(
                            new Quota.Assignment(
                                pick(names), Resources.parse("cpu=" + between(0, typicalCpu))))
                        : List.of()));
    return Fleet.of(clusters, workloads, quotas);
  }

  private Cluster cluster(String name, int typicalCpu) {
    int cpu = between(1, 2 * typicalCpu);
    String region = "r" + between(0, 1);
    return Fleets.cluster(name, "cpu=" + cpu + ", memory=" + between(cpu, 3 * cpu) + "Gi")
        .useKnown(false)
        .region(chance(95) ? region : "")
        .provider("p" + between(0, 1))
        .zones(
            chance(5)
                ? List.of()
                : chance(10)
                    ? List.of(region + "a", region + "b")
                    : List.of(region + pick(List.of("a", "b"))))
        .labels(chance(85) ? Map.of("site", "s" + between(0, 2)) : Map.of())
        .taints(chance(12) ? List.of(new Taint("busy", "", "NoSchedule")) : List.of())
        .terminating(chance(2))
        .build();
  }

  private Workload workload(int index) {
    int replicas = between(1, mostReplicas);
    Placement placement = placement();
    Workload.Builder workload =
        Fleets.workload("w" + index, replicas, requests(), placement.toBuilder())
            .uid("uid" + random.nextInt(100))
            .created(Fleets.START.plusSeconds(random.nextInt(1000)))
            .priority(chance(70) ? 0 : between(1, 2))
            .suspended(chance(3))
            .affinityGroup(chance(15) ? "team=" + between(0, 1) : "")
            .antiAffinityGroup(chance(15) ? "twin=" + between(0, 1) : "");
    boolean counted = true;
    if (chance(15)) {
      counted = false;
      workload.needs(
          chance(25)
              ? Needs.NOTHING
              : new Needs(
                  0,
                  null,
                  List.of(
                      new Component("manager", 1, Requirements.of(Resources.parse(requests()))),
                      new Component(
                          "worker", between(1, 2), Requirements.of(Resources.parse(requests()))))));
    }
    if (chance(22)) {
      int held = !counted ? 0 : chance(50) ? replicas : between(1, mostReplicas);
      workload
          .clusters(someNames(30).stream().map(name -> new Share(name, held)).toList())
          .placementChanged(chance(50))
          .rescheduleRequested(chance(10));
    }
    return workload.evictedFrom(chance(4) ? List.of(pick(names)) : List.of()).build();
  }

  private String requests() {
    return "cpu=" + between(1, 3) + ", memory=" + between(1, 5) + "Gi";
  }

  private Placement placement() {
    Strategy strategy =
        pick(
            List.of(
                Strategy.DUPLICATED,
                Strategy.WEIGHTED,
                Strategy.DYNAMIC,
                Strategy.DYNAMIC,
                Strategy.AGGREGATED));
    List<Placement.SpreadConstraint> spreads = new ArrayList<>();
    if (chance(25)) {
      spreads.add(spread(pick(TOPOLOGIES)));
    }
    if (chance(45)) {
      spreads.add(spread(Topology.CLUSTER));
    }
    Placement.Builder placement =
        Fleets.placement(strategy)
            .spreadConstraints(spreads)
            .tolerations(
                chance(20) ? List.of(new Toleration("busy", "Exists", "", "", null)) : List.of());
    if (strategy == Strategy.WEIGHTED && chance(60)) {
      placement.staticWeights(
          someNames(70).stream()
              .map(name -> new Placement.StaticWeight(Fleets.only(name), between(1, 4)))
              .toList());
    }
    if (chance(20)) {
      boolean spills =
          (strategy == Strategy.DYNAMIC || strategy == Strategy.AGGREGATED) && chance(50);
      placement.terms(
          List.of(
              new Placement.Term(
                  0,
                  "first",
                  ClusterAffinity.named(someNames(40)),
                  spills
                      ? List.of(
                          new Placement.Overflow(1, "spill", ClusterAffinity.named(someNames(50))))
                      : List.of()),
              new Placement.Term(1, "second", ClusterAffinity.named(someNames(60)), List.of())));
    } else if (chance(35)) {
      placement.affinity(ClusterAffinity.named(someNames(60)));
    }
    return placement.build();
  }

  private Placement.SpreadConstraint spread(Topology topology) {
    int min = chance(65) ? 1 : 2;
    return Fleets.spread(topology, min, chance(15) ? 0 : min + between(0, 1));
  }

  private void giveVerdict(Verdicts verdicts, Workload workload, Cluster cluster) {
    Topology topology = pick(TOPOLOGIES);
    switch (random.nextInt(20)) {
      case 0 -> verdicts.deny(workload, cluster, "denied");
      case 1 -> verdicts.freeze(workload, cluster, "frozen");
      case 2 -> verdicts.prefer(workload, cluster, between(-5, 5), "liked");
      case 3 -> verdicts.maxSkew(workload, topology, between(1, 2), "even");
      case 4 -> verdicts.bound(workload, cluster, between(0, 1), between(1, 3), "bounded");
      case 5 -> verdicts.atMostPercent(workload, topology, between(50, 80), "not all in one");
      case 6 -> {
        verdicts.weighDomain(workload, Topology.REGION, "r0", between(1, 3), "weighted");
        verdicts.weighDomain(workload, Topology.REGION, "r1", between(1, 3), "weighted");
      }
      case 7 -> verdicts.together(workload.placement(), "near", topology, "near");
      case 8 -> verdicts.apart(workload, "far", Topology.ZONE, "far");
      case 9 -> verdicts.preferApart(workload.type(), "loose", topology, 1, "rather far");
      case 10 -> verdicts.allowPartial(workload, 1, "some will do");
      case 11 -> verdicts.overcommit(workload, "waived");
      case 12 -> verdicts.overcommit(cluster, "cpu", 1.5, "stretched");
      case 13 ->
          verdicts.limit(
              Workloads.all(),
              Clusters.in(Topology.REGION, "r0"),
              "cpu=" + between(1, 12),
              "capped");
      case 14 -> verdicts.reserve(cluster, "cpu=" + between(1, 3), "kept back");
      case 15 ->
          verdicts.reserveFor(
              Workloads.of(List.of(workload)), cluster, "cpu=" + between(1, 4), "kept for one");
      case 16 -> verdicts.headroom(cluster, "cpu=" + between(1, 6) + ", memory=8Gi", "can grow");
      case 17 -> verdicts.pin(workload, "pinned");
      case 18 -> verdicts.level("cpu", 1, "level");
      default -> verdicts.spread(workload, topology, 1, between(1, 2), "few");
    }
  }

  /** Each name with the given chance, and at least one. */
  private List<String> someNames(int percent) {
    List<String> some = names.stream().filter(name -> chance(percent)).toList();
    return some.isEmpty() ? List.of(pick(names)) : some;
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private int between(int least, int most) {
    return least + random.nextInt(most - least + 1);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
