package dev.berth.benchmarks;

import dev.berth.benchmarks.measure.Table;
import dev.berth.engine.Planner;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;

/** The latency of one decision in a process that has made many. */
@Command(
    name = "warm",
    description = "One binding on 100 clusters in a warm engine: rules, plan and verification.")
final class Warm extends Scenario {
  private static final int WARM_UP = 10_000;
  private static final int MEASURED = 5_000;

  @Override
  public Integer call() throws IOException {
    RuleBook rules = Bench.builtInRules();
    Fleet source = Bench.read(rules, bench.input(MEASURED + "x100").path()).fleet();
    PlanOptions options = PlanOptions.defaults();
    long[] nanos = new long[MEASURED];
    int placed = 0;
    for (int request = -WARM_UP; request < MEASURED; request++) {
      Workload workload = source.workloads().get(Math.floorMod(request, MEASURED));
      long start = System.nanoTime();
      Fleet fleet = Fleet.of(source.clusters(), List.of(workload), List.of());
      Plan plan = Planner.plan(fleet, rules.evaluate(fleet), options);
      if (request >= 0) {
        nanos[request] = System.nanoTime() - start;
        placed += plan.count(Status.PLACED);
      }
    }
    Arrays.sort(nanos);
    Table.of("One binding, warm", "Requests | Placed | p50 | p99 | Slowest")
        .row(
            MEASURED, placed, percentile(nanos, 50), percentile(nanos, 99), percentile(nanos, 100));
    return 0;
  }

  private static String percentile(long[] sortedNanos, int percent) {
    return String.format(
        Locale.ROOT, "%.2f ms", sortedNanos[sortedNanos.length * percent / 100 - 1] / 1e6);
  }
}
