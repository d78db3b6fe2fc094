package dev.berth.engine.failover;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Carries out what a drill advises, and drills again. */
class DrillAdvicePropertiesTest {
  private static DrillReport drill(Fleet fleet) {
    return Drill.run(
        fleet, RuleBook.builtIn(), Loss.parse(List.of("c0"), fleet), true, PlanOptions.defaults());
  }

  private static Fleet crowded(long seed, boolean onlyJobs) {
    Random random = new Random(seed);
    List<Object> objects = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      objects.add(
          Fleets.cluster(
                  "c" + i,
                  "cpu="
                      + (i == 0 ? 99 : 2 + random.nextInt(9))
                      + ", memory="
                      + (i == 0 ? 99 : 4 + random.nextInt(9))
                      + "Gi")
              .useKnown(false));
    }
    for (int i = 0, count = 2 + random.nextInt(4); i < count; i++) {
      int replicas = onlyJobs ? 1 : 1 + random.nextInt(4);
      Placement.Builder placement =
          List.of(Fleets.oneCluster(), Fleets.dynamic(), Fleets.placement(Strategy.WEIGHTED))
              .get(onlyJobs ? 0 : random.nextInt(3));
      String requests =
          "cpu="
              + (1 + random.nextInt(onlyJobs ? 12 : 4))
              + (onlyJobs ? "" : ", memory=" + (1 + random.nextInt(3000)) + "Mi");
      objects.add(
          Stage.settled(Fleets.workload("w" + i, replicas, requests, placement), "c0:" + replicas)
              .affinityGroup(!onlyJobs && i < 2 && seed % 3 == 0 ? "app=x" : ""));
    }
    return Fleets.fleet(objects.toArray());
  }

  @Property(tries = 40, seed = "13", shrinking = ShrinkingMode.OFF)
  void theLossIsSurvivedWithTheAddedCapacity(@ForAll long seed) {
    Fleet fleet = crowded(seed, false);
    Map<String, Resources> additions = drill(fleet).lossOutcomes().get(0).additions();
    List<Cluster> larger =
        fleet.clusters().stream()
            .map(
                each ->
                    each.toBuilder()
                        .allocatable(
                            each.allocatable()
                                .plus(additions.getOrDefault(each.name(), Resources.NONE)))
                        .build())
            .toList();
    assertThat(drill(Fleet.of(larger, fleet.workloads(), List.of())).survives())
        .as("with %s", additions)
        .isTrue();
  }

  @Property(tries = 15, seed = "14", shrinking = ShrinkingMode.OFF)
  void nothingIsCrowdedOutUnderTheQuotas(@ForAll long seed) {
    Fleet fleet = crowded(seed, false);
    DrillReport report = drill(fleet);
    QuotaAdvice advice = report.advice();
    Fleet capped =
        advice == null
            ? fleet
            : new FleetBeforeEviction(fleet, RuleBook.builtIn())
                .without(
                    each -> advice.excess().contains(each.id()),
                    advice.caps().stream().map(QuotaAdvice.Cap::quota).toList())
                .fleet();
    assertThat(drill(capped).lossOutcomes().get(0).stranded())
        .allMatch(each -> report.lossOutcomes().get(0).beyondRoom().contains(each.workload().id()));
  }

  @Property(tries = 30, seed = "15", shrinking = ShrinkingMode.OFF)
  void noAssignmentOfJobsNeedsLess(@ForAll long seed) {
    Fleet fleet = crowded(seed, true);
    double[] free =
        fleet.clusters().stream()
            .filter(each -> !each.name().equals("c0"))
            .mapToDouble(each -> each.free().amount("cpu"))
            .toArray();
    assertThat(drill(fleet).lossOutcomes().get(0).shortfall().amount("cpu"))
        .isEqualTo(least(fleet.workloads(), free));
  }

  private static double least(List<Workload> jobs, double[] free) {
    if (jobs.isEmpty()) {
      return Arrays.stream(free).map(left -> Math.max(0, -left)).sum();
    }
    double least = Double.MAX_VALUE;
    for (int cluster = 0; cluster < free.length; cluster++) {
      double[] left = free.clone();
      left[cluster] -= jobs.get(0).requests().amount("cpu");
      least = Math.min(least, least(jobs.subList(1, jobs.size()), left));
    }
    return least;
  }
}
