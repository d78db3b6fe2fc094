package dev.berth.engine.explain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.Scenario;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Strategy;
import dev.berth.engine.model.Taint;
import dev.berth.engine.model.Toleration;
import dev.berth.engine.model.Topology;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Reads each remedy as a person would, changes the fleet as it says, and plans again. */
class RemedyPropertiesTest {
  private static final Pattern ROOM = Pattern.compile("(free|add) (.+) (?:on|to) (c\\d)");
  private static final Pattern QUOTA = Pattern.compile("allow (.+) more under the quota test/team");
  private static final Pattern NUMBER = Pattern.compile("(run|raise its priority above) (\\d+).*");

  @Property(tries = 60, seed = "13", shrinking = ShrinkingMode.OFF)
  void eachRemedyPlacesTheWorkload(@ForAll long seed) {
    Scenario scenario = new Scenario(crowded(new Random(seed)));
    for (Decision decision : scenario.plan().decisions()) {
      if (decision.status() == Status.PENDING) {
        String name = decision.workload().name();
        List<String> remedies = scenario.explain(name).remedies();
        assertThat(remedies).as(decision.reason()).isNotEmpty();
        for (String remedy : remedies) {
          Fleet fleet = scenario.fleet();
          for (String step : remedy.replaceFirst(", and it goes to .*", "").split(" and ", -1)) {
            fleet = carryOut(step, fleet, name);
          }
          assertThat(new Scenario(fleet).decision(name).status())
              .as("%s after: %s", name, remedy)
              .isIn(Status.PLACED, Status.PARTIAL);
        }
      }
    }
  }

  private static Fleet crowded(Random random) {
    List<Object> objects = new ArrayList<>();
    for (int i = 0; i < 3; i++) {
      int cpu = 2 + random.nextInt(10);
      objects.add(
          Fleets.cluster("c" + i, "cpu=" + cpu + ", memory=16Gi")
              .used(
                  Resources.parse(
                      "cpu="
                          + random.nextInt(cpu + 3)
                          + ", memory="
                          + random.nextInt(15_000_000)
                          + "Ki"))
              .taints(
                  i == 2 && random.nextBoolean()
                      ? List.of(new Taint("busy", "", "NoSchedule"))
                      : List.of()));
    }
    for (int i = 0, count = 1 + random.nextInt(3); i < count; i++) {
      Placement.Builder placement =
          List.of(
                  Fleets.oneCluster(),
                  Fleets.dynamic(),
                  Fleets.placement(Strategy.WEIGHTED),
                  Fleets.placement(Strategy.DUPLICATED),
                  Fleets.placement(Strategy.DUPLICATED, Fleets.spread(Topology.CLUSTER, 2, 2)))
              .get(random.nextInt(5));
      objects.add(
          Fleets.workload(
                  "w" + i,
                  1 + random.nextInt(5),
                  "cpu="
                      + (1 + random.nextInt(12)) * 250
                      + "m, memory="
                      + (1 + random.nextInt(3000))
                      + "Mi",
                  random.nextInt(3) == 0 ? placement.affinity(Fleets.only("c0", "c1")) : placement)
              .priority(random.nextInt(2)));
    }
    if (random.nextInt(3) == 0) {
      objects.add(
          new Quota("test", "team", Resources.parse("cpu=" + random.nextInt(12)), List.of()));
      objects.add(
          Fleets.workload("old", 1, "cpu=3", Fleets.oneCluster())
              .clusters(Fleets.shares("c0:1"))
              .placementChanged(false));
    }
    return Fleets.fleet(objects.toArray());
  }

  private static Fleet carryOut(String step, Fleet fleet, String name) {
    Matcher room = ROOM.matcher(step);
    if (room.matches()) {
      List<Cluster> clusters =
          fleet.clusters().stream()
              .map(
                  each ->
                      each.name().equals(room.group(3))
                          ? changed(each, room.group(1), amounts(room.group(2)))
                          : each)
              .toList();
      return Fleet.of(clusters, fleet.workloads(), fleet.quotas());
    }
    Matcher quota = QUOTA.matcher(step);
    if (quota.matches()) {
      Resources raised = fleet.quotas().get(0).overall().plus(amounts(quota.group(1)));
      return Fleet.of(
          fleet.clusters(),
          fleet.workloads(),
          List.of(new Quota("test", "team", raised, List.of())));
    }
    return Fleet.of(
        fleet.clusters(),
        fleet.workloads().stream()
            .map(each -> each.name().equals(name) ? changed(each, step) : each)
            .toList(),
        fleet.quotas());
  }

  private static Resources amounts(String text) {
    return Resources.parse(text.replaceAll("([^ ,]+) ([^ ,]+)", "$2=$1"));
  }

  private static Cluster changed(Cluster cluster, String verb, Resources amounts) {
    if (verb.equals("add")) {
      return cluster.toBuilder().allocatable(cluster.allocatable().plus(amounts)).build();
    }
    return cluster.toBuilder().used(cluster.used().minus(amounts)).build();
  }

  private static Workload changed(Workload workload, String step) {
    Matcher number = NUMBER.matcher(step);
    if (number.matches()) {
      int value = Integer.parseInt(number.group(2));
      return number.group(1).equals("run")
          ? workload.toBuilder()
              .needs(new Needs(value, workload.needs().requirements(), List.of()))
              .build()
          : workload.toBuilder().priority(value + 1).build();
    }
    Placement.Builder placement = workload.placement().toBuilder();
    Placement.Builder edited =
        switch (step) {
          case "remove the clusterAffinity from its policy" ->
              placement.affinity(ClusterAffinity.ANY);
          case "remove the spreadConstraints from its policy" ->
              placement.spreadConstraints(List.of());
          case "have its policy tolerate the clusters' taints" ->
              placement.tolerations(List.of(new Toleration("busy", "Exists", "", "", null)));
          default -> throw new AssertionError("nobody can do this: " + step);
        };
    return workload.toBuilder().placement(edited.build()).build();
  }
}
