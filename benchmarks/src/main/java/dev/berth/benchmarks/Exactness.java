package dev.berth.benchmarks;

import dev.berth.benchmarks.exact.Comparison;
import dev.berth.benchmarks.exact.SmallInstance;
import dev.berth.benchmarks.measure.Table;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Holds Berth to what CP-SAT proves on small instances. */
@Command(
    name = "exactness",
    description =
        "Berth against proved optima on small instances with every kind of verdict. Exit 1 if it falls short.")
final class Exactness implements Callable<Integer> {
  private static final int PERCENT_PROVED = 90;

  @Option(names = "--count", paramLabel = "N", description = "Instances. Default: 200.")
  private int count = 200;

  @Option(names = "--from", paramLabel = "SEED", description = "The first seed. Default: 1.")
  private long from = 1;

  @Option(
      names = "--replay",
      paramLabel = "SEED",
      description = "Print one instance with both answers.")
  private @Nullable Long replay;

  @Option(names = "--solver", paramLabel = "NAME", description = "Default: default.")
  private String solver = "default";

  private final List<String> findings = new ArrayList<>();
  private int matched;
  private int oneAtATime;
  private int claimed;
  private int badBounds;
  private int invalid;
  private final List<Comparison.Costs> costs = new ArrayList<>();

  @Override
  public Integer call() {
    PlanOptions options = PlanOptions.defaults().withSolver(SolverChoice.named(solver));
    if (replay != null) {
      Comparison comparison = new Comparison(new SmallInstance(replay), options);
      comparison.describe().forEach(System.out::println);
      System.out.println(comparison.counts());
      comparison.costs().ifPresent(System.out::println);
      return 0;
    }
    for (long seed = from; seed < from + count; seed++) {
      try {
        tally(seed, new Comparison(new SmallInstance(seed), options));
      } catch (RuntimeException failed) {
        invalid++;
        findings.add("seed " + seed + ": " + failed);
      }
    }
    Table.of(
            "Exactness",
            "Instances | Berth at the optimum | Berth says optimal | One at a time at the optimum | Bounds below the optimum | Failed or invalid")
        .row(count, matched, claimed, oneAtATime, badBounds, invalid);
    Table.of(
            "Costs",
            "Priced instances | Berth at the least cost | At the least cost that its order allows | Bounds above the least cost | Wrong bills")
        .row(
            costs.size(),
            priced(each -> each.actual() == each.cheapest()),
            priced(each -> each.actual() == each.cheapestLike()),
            priced(each -> !each.boundHolds()),
            priced(each -> !each.billIsTrue()));
    if (!findings.isEmpty()) {
      System.out.println("\nSee one with benchmarks/run exactness --replay SEED.\n");
      findings.forEach(finding -> System.out.println("- " + finding));
    }
    return matched == count
            && claimed * 100L >= (long) count * PERCENT_PROVED
            && badBounds + invalid == 0
            && costs.stream().allMatch(each -> each.boundHolds() && each.billIsTrue())
        ? 0
        : 1;
  }

  private long priced(Predicate<Comparison.Costs> counted) {
    return costs.stream().filter(counted).count();
  }

  private void tally(long seed, Comparison comparison) {
    matched += comparison.matches() ? 1 : 0;
    oneAtATime += comparison.oneAtATimeMatches() ? 1 : 0;
    claimed += comparison.claimsOptimal() ? 1 : 0;
    List<String> faults = new ArrayList<>();
    if (!comparison.agreed()) {
      invalid++;
      faults.add("the exact model rejects the plan");
    }
    if (!comparison.boundsHold()) {
      badBounds++;
      faults.add("a bound is too low");
    }
    if (!comparison.matches()) {
      faults.add("not the optimum");
    }
    comparison
        .costs()
        .ifPresent(
            each -> {
              costs.add(each);
              if (!each.billIsTrue() || !each.boundHolds() || each.actual() > each.cheapestLike()) {
                faults.add(each.toString());
              }
            });
    if (!faults.isEmpty()) {
      findings.add("seed " + seed + ": " + String.join(", ", faults) + "; " + comparison.counts());
    }
  }
}
