package dev.berth.benchmarks.exact;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Component;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Node;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.Clusters;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Verdicts;
import dev.berth.engine.verdict.Workloads;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A small, overfull fleet with verdicts of every kind, drawn from a seed. Each verdict's reason
 * spells it out, so that the instance can be printed.
 */
public final class SmallInstance {
  private static final String GPU = "nvidia.com/gpu";
  private static final List<String> TEAMS = List.of("red", "blue", "green");
  private static final List<Topology> TOPOLOGIES =
      List.of(
          Topology.CLUSTER,
          Topology.CLUSTER,
          Topology.ZONE,
          Topology.REGION,
          Topology.label("rack"));

  private final SplittableRandom random;
  private final Rulings.Builder session = new Rulings.Builder();
  private final Verdicts verdicts = new Verdicts(session);
  private final Fleet fleet;

  /** The exact model cannot bill soft groups, level or pack, so a priced instance has none. */
  private final boolean priced;

  public SmallInstance(long seed) {
    random = new SplittableRandom(seed);
    priced = seed % 3 == 0;
    List<Cluster> clusters = IntStream.range(0, between(3, 6)).mapToObj(this::cluster).toList();
    int count = between(2 * clusters.size(), 3 * clusters.size());
    fleet =
        Fleet.of(
            clusters,
            IntStream.range(0, count).mapToObj(index -> workload(index, clusters)).toList(),
            List.of());
    session.firing("generated", false);
    fleet.clusters().forEach(this::ruleOnCluster);
    for (Workload workload : fleet.workloads()) {
      ruleOnPlaces(workload);
      ruleOnSplit(workload);
      ruleOnStanding(workload);
      if (workload.scalesUp()) {
        verdicts.growOnly(workload, "scales up");
      }
    }
    ruleOnGroups();
    ruleOnFleet();
    fleet.workloads().forEach(this::ruleOnOperations);
    if (priced) {
      ruleOnPrices();
    }
  }

  public Fleet fleet() {
    return fleet;
  }

  public Rulings rulings() {
    return session.build();
  }

  /** For saying more about it. */
  Verdicts say() {
    return verdicts;
  }

  /** Every verdict, on workloads and on the fleet. */
  public Stream<Verdict> verdicts() {
    Rulings rulings = rulings();
    return Stream.concat(
        fleet.workloads().stream().flatMap(workload -> rulings.on(workload).stream()),
        rulings.fleetWide(Verdict.class).stream());
  }

  private Cluster cluster(int index) {
    String region = "r" + between(0, 1);
    String zone = region + pick(List.of("a", "b"));
    int cpu = between(8, 20);
    int gpus = chance(40) ? between(1, 4) : 0;
    Cluster.Builder cluster =
        Cluster.builder("c" + index)
            .region(region)
            .zones(chance(10) ? List.of(region + "a", region + "b") : List.of(zone))
            .labels(Map.of("rack", "k" + between(0, 2)))
            .capacityKnown(true)
            .allocatable(
                resources(cpu, between(8, 24), gpus)
                    .plus(Resources.parse("pods=" + between(6, 20))));
    if (chance(20)) {
      int first = between(2, cpu - 2);
      cluster.nodes(List.of(node("n0", first, gpus), node("n1", cpu - first, 0)));
    }
    return cluster.build();
  }

  private Node node(String name, int cpu, int gpus) {
    return new Node(
        name,
        Map.of(),
        List.of(),
        resources(cpu, between(5, 14), gpus).plus(Resources.parse("pods=10")));
  }

  private static Resources resources(int cpu, int memory, int gpus) {
    return Resources.parse(
        "cpu=" + cpu + ", memory=" + memory + "Gi" + (gpus > 0 ? ", " + GPU + "=" + gpus : ""));
  }

  private Requirements pod() {
    return Requirements.of(resources(between(1, 3), between(1, 3), chance(12) ? 1 : 0));
  }

  private Workload workload(int index, List<Cluster> clusters) {
    Strategy strategy = pick(List.of(Strategy.values()));
    Needs needs =
        chance(12)
            ? new Needs(
                0,
                null,
                List.of(
                    new Component("lead", 1, pod()), new Component("rest", between(1, 2), pod())))
            : new Needs(between(1, strategy == Strategy.DUPLICATED ? 2 : 5), pod(), List.of());
    Workload.Builder workload =
        Workload.builder(
                new WorkloadId(pick(TEAMS), "w" + index), new ResourceType("apps/v1", "Deployment"))
            .needs(needs)
            .created(Instant.ofEpochSecond(between(0, 1000)))
            .placement(Placement.builder().strategy(strategy).build());
    if (chance(20)) {
      int replicas = needs.wholeSet() ? 0 : Math.max(1, needs.replicas() + between(-2, 1));
      workload
          .clusters(List.of(new Share(pick(clusters).name(), replicas)))
          .placementChanged(chance(50));
    }
    return workload.build();
  }

  private void ruleOnCluster(Cluster cluster) {
    verdicts.limitToFree(cluster, "%s", cluster);
    if (!cluster.nodes().isEmpty()) {
      verdicts.fitNodes(cluster, "%s", cluster);
    }
    String amount = "cpu=" + between(1, 5);
    if (chance(10)) {
      verdicts.reserve(cluster, amount, "%s of %s", amount, cluster);
    }
    if (chance(10)) {
      String team = pick(TEAMS);
      verdicts.reserveFor(
          Workloads.inNamespace(team), cluster, amount, "%s of %s for %s", amount, cluster, team);
    }
    if (chance(10)) {
      verdicts.headroom(cluster, amount, "%s on %s", amount, cluster);
    }
    if (chance(10)) {
      verdicts.overcommit(cluster, "memory", 1.5, "memory of %s by 1.5", cluster);
    }
  }

  private void ruleOnPlaces(Workload workload) {
    for (Cluster cluster : fleet.clusters()) {
      boolean resident = workload.runsOn(cluster);
      if (chance(10)) {
        verdicts.deny(workload, cluster, "deny %s", cluster);
      } else if (chance(resident ? 15 : 3)) {
        verdicts.freeze(workload, cluster, "freeze %s", cluster);
      } else if (chance(resident ? 15 : 3)) {
        verdicts.denyArrival(workload, cluster, "no arrival on %s", cluster);
      } else if (chance(5)) {
        int weight = between(-5, 5);
        verdicts.prefer(workload, cluster, weight, "%s by %s", cluster, weight);
      }
    }
    if (chance(20)) {
      List<Cluster> some = someClusters();
      verdicts.confine(workload, Clusters.of(some), "%s", some);
    } else if (chance(20)) {
      for (int position = 0; position < 2; position++) {
        List<Cluster> some = someClusters();
        verdicts.alternative(
            workload, position, "t" + position, Clusters.of(some), "t%s %s", position, some);
      }
      if (chance(40)) {
        Cluster spill = pick(fleet.clusters());
        verdicts.overflow(workload, 0, 1, spill, "t0 into %s", spill);
      }
      if (chance(25)) {
        verdicts.resumeAt(workload, "t1", "t1");
      }
    }
  }

  private void ruleOnSplit(Workload workload) {
    Strategy strategy = workload.placement().strategy();
    verdicts.divide(workload, strategy, "%s", strategy);
    if (chance(35)) {
      verdicts.spread(workload, Topology.CLUSTER, 1, 1, "one cluster");
    } else if (chance(40)) {
      Topology topology = pick(TOPOLOGIES);
      int min = between(1, 2);
      int max = chance(30) ? 0 : min + between(0, 1);
      verdicts.spread(workload, topology, min, max, "%s from %s to %s", topology, min, max);
    }
    if (chance(6)) {
      Cluster cluster = pick(fleet.clusters());
      int floor = between(0, 1);
      int ceiling = between(1, 3);
      verdicts.bound(
          workload, cluster, floor, ceiling, "%s from %s to %s", cluster, floor, ceiling);
    }
    if (workload.divided()) {
      ruleOnCounts(workload);
    }
  }

  private void ruleOnCounts(Workload workload) {
    if (workload.placement().strategy() == Strategy.WEIGHTED && chance(60)) {
      for (Cluster cluster : someClusters()) {
        int weight = between(1, 3);
        verdicts.weigh(workload, cluster, weight, "%s weighs %s", cluster, weight);
      }
    }
    Topology topology = pick(TOPOLOGIES);
    int amount = between(1, 2);
    if (chance(10)) {
      verdicts.maxSkew(workload, topology, amount, "%s by %s", topology, amount);
    } else if (chance(8)) {
      verdicts.atMost(workload, topology, amount + 1, "%s in a %s", amount + 1, topology);
    } else if (chance(6)) {
      verdicts.atMostPercent(workload, topology, 70, "70 percent in a %s", topology);
    } else if (chance(8)) {
      verdicts.weighDomain(workload, Topology.REGION, "r0", amount, "r0 weighs %s", amount);
      verdicts.weighDomain(workload, Topology.REGION, "r1", 1, "r1 weighs 1");
      if (chance(40)) {
        verdicts.weighDomain(workload, Topology.ZONE, "r0a", 1, "r0a weighs 1");
        verdicts.weighDomain(workload, Topology.ZONE, "r0b", amount, "r0b weighs %s", amount);
      }
    }
    if (chance(10)) {
      verdicts.allowPartial(workload, amount, "from %s", amount);
    }
  }

  private void ruleOnStanding(Workload workload) {
    if (chance(40)) {
      int priority = between(1, 2);
      verdicts.prioritize(workload, priority, "%s", priority);
    }
    if (chance(3)) {
      verdicts.hold(workload, "held");
    } else if (chance(3)) {
      verdicts.overcommit(workload, "waived");
    } else if (chance(3)) {
      Workload first = fleet.workloads().get(0);
      verdicts.after(workload, first, "%s", first);
    }
    if (!workload.running()) {
      return;
    }
    if (chance(15)) {
      verdicts.pin(workload, "pinned");
    }
    if (chance(50)) {
      verdicts.replan(workload, "steady");
    } else if (chance(40)) {
      verdicts.replanAfresh(workload, "afresh");
    } else if (!workload.divided()) {
      verdicts.extend(workload, "extend");
    }
  }

  private void ruleOnGroups() {
    for (int left = between(0, 3); left > 0; left--) {
      String group = "g" + left;
      Topology topology = pick(TOPOLOGIES);
      boolean together = chance(50);
      boolean hard = chance(75) || priced;
      for (Workload member :
          Stream.generate(() -> pick(fleet.workloads())).limit(between(2, 3)).distinct().toList()) {
        String wish = (hard ? "" : "prefer ") + (together ? "together" : "apart");
        String reason = wish + " in " + group + " by " + topology;
        if (hard && together) {
          verdicts.together(member, group, topology, reason);
        } else if (hard) {
          verdicts.apart(member, group, topology, reason);
        } else if (together) {
          verdicts.preferTogether(member, group, topology, 2, reason);
        } else {
          verdicts.preferApart(member, group, topology, 2, reason);
        }
      }
    }
  }

  private void ruleOnFleet() {
    for (String team : TEAMS) {
      if (chance(25)) {
        List<Cluster> some = chance(50) ? fleet.clusters() : someClusters();
        String caps = (chance(70) ? "cpu=" : "pods=") + between(4, 16);
        Workloads own = Workloads.inNamespace(team);
        verdicts.limit(own, Clusters.of(some), caps, "%s for %s on %s", caps, team, some);
      }
    }
    if (priced) {
      return;
    }
    if (chance(10)) {
      verdicts.level("cpu", 1, "level cpu");
    } else if (chance(10)) {
      verdicts.pack("cpu", 1, "pack cpu");
    }
  }

  private void ruleOnPrices() {
    for (Cluster cluster : fleet.clusters()) {
      String prices =
          "cpu=" + between(1, 9) + ", memory=" + between(0, 3) + ", " + GPU + "=" + between(5, 20);
      verdicts.price(cluster, prices, "%s on %s", prices, cluster);
      int amount = between(1, 6);
      if (chance(25)) {
        verdicts.priceAbove(cluster, "cpu", amount, 4, "4 above %s cores of %s", amount, cluster);
      } else if (chance(25)) {
        verdicts.priceStranded(cluster, "cpu", "memory", 2, amount, "%s on %s", amount, cluster);
      }
      for (Cluster to : someClusters()) {
        verdicts.priceRoute(cluster, to, amount, "%s from %s to %s", amount, cluster, to);
      }
    }
    for (Workload workload : fleet.workloads()) {
      if (workload.running() && chance(50)) {
        verdicts.priceMove(workload, 5, "5");
      }
    }
  }

  /** Only a rebalance or a failover acts on these, so they must not change a plan. */
  private void ruleOnOperations(Workload workload) {
    if (chance(5)) {
      verdicts.stopFirst(workload, "stops first");
    } else if (chance(5)) {
      verdicts.mayPreempt(workload, "may preempt");
    } else if (chance(5)) {
      Cluster cluster = pick(fleet.clusters());
      verdicts.evict(workload, cluster, "from %s", cluster);
    }
  }

  private List<Cluster> someClusters() {
    Cluster certain = pick(fleet.clusters());
    return fleet.clusters().stream()
        .filter(cluster -> chance(45) || cluster.equals(certain))
        .toList();
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
