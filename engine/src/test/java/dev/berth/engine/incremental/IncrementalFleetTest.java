package dev.berth.engine.incremental;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.Planner;
import dev.berth.engine.kit.Fleets;
import dev.berth.engine.kit.RandomFleets;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.rules.RuleCache;
import dev.berth.engine.rules.RuleFile;
import dev.berth.engine.rules.RuleSet;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;

class IncrementalFleetTest {
  /** Every kind of verdict by which settled work bears on new work. */
  private static final String RULES =
      """
      rule "team-cap"
      when
      then
          verdicts.limit(Workloads.labelled("team", "a"), Clusters.all(), "cpu=14", "team a's cap");
      end
      rule "cap-while-flagged"
      when
          $workload : Workload(labels["flag"] == "on")
      then
          verdicts.limit(Workloads.labelled("team", "b"), Clusters.having(REGION), "pods=9", "team b's cap");
      end
      rule "team-share"
      when
      then
          verdicts.limitShare(Workloads.labelled("team", "b"), Clusters.named("c0", "c1"), "cpu", 50, "team b's share");
      end
      rule "team-budget"
      when
          $cluster : Cluster(name in ("c1", "c2", "c3"))
      then
          verdicts.price($cluster, "cpu", 0.25, "its price");
          verdicts.limitCost(Workloads.labelled("team", "c"), Clusters.all(), 1, "team c's budget");
      end
      rule "kept-for-team"
      when
          $cluster : Cluster(labels["site"] == "s1")
      then
          verdicts.reserveFor(Workloads.labelled("team", "c"), $cluster, "cpu=3", "kept for team c");
      end
      rule "shards-apart"
      when
          $workload : Workload($shard : labels["shard"], $shard != null)
      then
          verdicts.apart($workload, $shard, CLUSTER, "its shard");
      end
      rule "teams-joined"
      when $workload : Workload(labels["team"] in ("a", "b"), labels["shard"] == null)
      then verdicts.join($workload, $workload.labels().get("team"), "its team"); end

      rule "teams-placed"
      when
      then
        verdicts.spreadGroup("a", REGION, 2, "a region may fail");
        verdicts.requireBeside("b", "a", PROVIDER, "b calls a");
      end

      rule "running-friends"
      when
          $workload : Workload(labels["team"] == "c")
      then
          verdicts.preferTogether($workload, $workload.running() ? "old" : $workload.namespace(), CLUSTER, 1, "its team");
      end
      rule "level-cpu"
      when
      then
          verdicts.level("cpu", 1, "even use");
      end
      rule "one-neighbour"
      when
          $workload : Workload(labels["team"] == "a", !running)
          $cluster : Cluster()
          exists Workload(labels["team"] == "b", runsOn($cluster))
      then
          verdicts.deny($workload, $cluster, "team b is there");
      end
      rule "group-by-cluster"
      when
          $workload : Workload(labels["shard"] != null)
          exists Cluster(utilization("cpu") > 0.5)
      then
          verdicts.apart($workload, "busy", CLUSTER, "the fleet is busy");
      end
      """;

  private static final RuleBook WHOLE =
      RuleBook.compile(
          RuleSet.packaged().plus(List.of(new RuleFile("user.drl", RULES))), RuleCache.inMemory());
  private static final RuleBook PARTIAL =
      WHOLE.without("one-neighbour").without("group-by-cluster");
  private static final RuleBook NO_WISHES =
      PARTIAL.without("team-budget").without("level-cpu").without("running-friends");
  private static final PlanOptions FAST =
      PlanOptions.defaults().withSolver(SolverChoice.named("fast"));

  @Example
  void onlyRulesThatRelateWorkloadsNeedTheWholeFleet() {
    assertThat(WHOLE.wholeFleetRules()).containsExactly("one-neighbour", "group-by-cluster");
    assertThat(PARTIAL.wholeFleetRules()).isEmpty();
  }

  @Property(tries = 20, seed = "7")
  void anExcerptDecidesAsTheWholeFleetWould(@ForAll @LongRange(max = 1_000_000) long seed) {
    Random random = new Random(seed);
    RuleBook rules = List.of(NO_WISHES, NO_WISHES, PARTIAL, WHOLE).get(random.nextInt(4));
    Fleet source = RandomFleets.fleet(seed, 6, 24, 3);
    // The oracle's clusters get their use from its own workloads, and not from the standing fleet.
    List<Cluster> clusters =
        source.clusters().stream()
            .map(each -> each.toBuilder().useKnown(false).used(Resources.NONE).build())
            .toList();
    IncrementalFleet incremental = new IncrementalFleet(rules);
    clusters.forEach(incremental::put);
    source.quotas().forEach(incremental::put);
    Map<WorkloadId, Workload> all = new TreeMap<>();
    Iterator<Workload> arrivals =
        source.workloads().stream().map(each -> labelled(each, random)).toList().iterator();
    while (arrivals.hasNext()) {
      List<Workload> batch = new ArrayList<>();
      for (int size = 1 + random.nextInt(3); size > 0 && arrivals.hasNext(); size--) {
        batch.add(arrivals.next());
      }
      boolean dryRun = random.nextBoolean() && batch.stream().noneMatch(Workload::running);
      for (Workload each : batch) {
        all.put(each.id(), each);
        if (!dryRun) {
          incremental.put(each, List.of());
        }
      }
      Excerpt excerpt = incremental.excerpt(batch, null);
      List<Decision> decisions =
          excerpt.decisions(Planner.plan(excerpt.fleet(), excerpt.rulings(), FAST));
      assertThat(decisions)
          .isEqualTo(
              inWholeFleet(
                  Fleet.of(clusters, all.values(), source.quotas()), excerpt.batch(), rules));
      for (Decision decision : decisions) {
        Workload after =
            decision.workload().toBuilder()
                .clusters(decision.clusters())
                .placementChanged(false)
                .build();
        all.put(after.id(), after);
        incremental.put(after, List.of());
      }
      if (random.nextInt(3) == 0) {
        WorkloadId gone = List.copyOf(all.keySet()).get(random.nextInt(all.size()));
        all.remove(gone);
        incremental.remove(gone);
      }
    }
  }

  private static Workload labelled(Workload workload, Random random) {
    Map<String, String> labels =
        new TreeMap<>(Map.of("team", List.of("a", "b", "c").get(random.nextInt(3))));
    if (random.nextInt(5) == 0) {
      labels.put("shard", "s" + random.nextInt(2));
    }
    if (random.nextInt(10) == 0) {
      labels.put("flag", "on");
    }
    return workload.toBuilder().labels(labels).build();
  }

  private static List<Decision> inWholeFleet(Fleet fleet, Set<WorkloadId> batch, RuleBook rules) {
    Scope.Builder scope = Scope.builder();
    fleet.workloads().stream()
        .filter(each -> !batch.contains(each.id()))
        .forEach(each -> scope.hold(each, ScopeReason.OUTSIDE_BATCH.reason()));
    return Planner.plan(fleet, rules.evaluate(fleet).within(scope.build()), FAST)
        .decisions()
        .stream()
        .filter(each -> batch.contains(each.workload().id()))
        .toList();
  }

  @Example
  void anExcerptDoesNotGrowWithSettledWork() {
    IncrementalFleet incremental = new IncrementalFleet(PARTIAL);
    incremental.put(Fleets.cluster("a", "cpu=9000").build());
    for (int i = 0; i < 500; i++) {
      Map<String, String> labels =
          i == 7 ? Map.of("shard", "s") : Map.of("team", "b", "flag", "on");
      incremental.put(
          Fleets.workload("w" + i, 1, "cpu=1", Fleets.dynamic())
              .labels(labels)
              .clusters(Fleets.shares("a:1"))
              .build(),
          List.of());
    }
    Workload arriving =
        Fleets.workload("new", 1, "cpu=1", Fleets.dynamic()).labels(Map.of("shard", "s")).build();
    assertThat(incremental.excerpt(List.of(arriving), null).fleet().workloads())
        .as("itself, one that brings team b's cap about, and its peer")
        .extracting(each -> each.id().name())
        .containsExactly("new", "w0", "w7");
  }
}
