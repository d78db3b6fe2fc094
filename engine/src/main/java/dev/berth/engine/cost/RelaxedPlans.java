package dev.berth.engine.cost;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.util.BitSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * The plans that a relaxation ranges over.
 *
 * @param layouts of the items that are in no bundle
 * @param placed how many of the optional bindings are placed at least
 */
record RelaxedPlans(
    Problem problem, List<Bundle> bundles, Function<Item, Layout> layouts, int placed) {
  /** Of a binding and a cluster. Fewer are listed too quickly to be worth leaving out. */
  private static final long MANY_PAIRS = 500_000;

  /** Whether time is up, and even listing them would take a while. */
  static boolean tooLate(Problem problem, BooleanSupplier stop) {
    return (long) problem.movable().size() * problem.clusterIndex().size() > MANY_PAIRS
        && stop.getAsBoolean();
  }

  /** All valid plans that place as many as the one on the ledger, and stop no other work. */
  static RelaxedPlans like(Ledger ledger, Predicate<Item> undecided, Predicate<Item> mobile) {
    Problem problem = ledger.problem();
    List<Item> open = problem.movable().stream().filter(undecided).toList();
    int placed = (int) open.stream().filter(item -> ledger.layout(item).placed()).count();
    Predicate<Item> stopped = item -> ledger.layout(item).size() == 0 && !undecided.test(item);
    Function<Item, Freedom> freedom =
        item ->
            undecided.test(item)
                ? placed == open.size() ? Freedom.PLACED : Freedom.OPTIONAL
                : mobile.test(item) && !stopped.test(item) ? Freedom.SETTLED : Freedom.FIXED;
    // The bound is also over the plans that break the soft verdicts which this one keeps.
    Problem widest =
        problem.rulings().keepsSoftVerdicts()
            ? new Problem(problem.fleet(), problem.rulings().keeping(null), problem.constraints())
            : problem;
    UnaryOperator<Item> booked = item -> problem.items().get(item.index());
    return new RelaxedPlans(
        widest,
        Bundle.all(widest, booked.andThen(freedom), (item, cluster) -> true, false),
        item -> stopped.test(booked.apply(item)) ? Layout.NOWHERE : item.current(),
        placed == open.size() ? 0 : placed);
  }

  /** The items that are in no bundle. */
  List<Item> fixed() {
    BitSet bundled = new BitSet();
    bundles.forEach(bundle -> bundle.items().forEach(item -> bundled.set(item.index())));
    return problem.items().stream().filter(item -> !bundled.get(item.index())).toList();
  }

  /** About how many operations one look at all bundles takes. */
  long work() {
    return 1
        + 40L * problem.supply().rows()
        + bundles.stream()
            .mapToLong(each -> (each.clusters().length + 4L) * (each.resources().length + 6))
            .sum();
  }
}
