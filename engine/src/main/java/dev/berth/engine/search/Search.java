package dev.berth.engine.search;

import dev.berth.engine.cost.Bill;
import dev.berth.engine.cost.Cheapest;
import dev.berth.engine.explain.Departure;
import dev.berth.engine.layout.PreferenceCost;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.plan.Ending;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.plan.Tier;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.KeptSoftVerdicts;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.threads.Futures;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans a batch: one at a time first, and jointly wherever that leaves something to gain. */
public final class Search {
  /**
   * A batch this large is likely enough to need Timefold that it is set up ahead, on another core.
   */
  private static final int PREPARE_FROM = 200;

  private final Problem problem;
  private final PlanOptions options;
  private final Deadline deadline;
  private final Ledger ledger;
  private final OneAtATime start;
  private int[] oneAtATime;
  private @Nullable Cheapest cheapest;
  private int placedWhenBounded;
  private int @Nullable [] bounds;
  private @Nullable CompletableFuture<Optional<Ledger>> strictRun;

  private @Nullable AdmissionSearch admission;
  private boolean countsBindings;

  private final @Nullable EnforcedStart enforced;

  private Search(Problem problem, PlanOptions options, @Nullable EnforcedStart enforced) {
    this.enforced = enforced;
    this.problem = problem;
    this.options = options;
    deadline = new Deadline(options);
    ledger = new Ledger(problem);
    start = new OneAtATime(ledger, deadline);
    oneAtATime = ledger.placed();
  }

  /** With soft rules, the ledger's problem may be one that keeps some: {@link KeptSoftVerdicts}. */
  public static Search run(Problem problem, PlanOptions options) {
    EnforcedStart enforced =
        problem.softRules().isEmpty() ? null : new EnforcedStart(problem, options);
    Search search = new Search(enforced == null ? problem : enforced.problem(), options, enforced);
    search.run();
    search.deadline.throwIfAbandoned();
    return search;
  }

  /** Places the most bindings of a problem that has no gang, whatever its order of admission. */
  static Search forMostBindings(Problem problem, PlanOptions options) {
    Search search = new Search(problem, options, null);
    search.countsBindings = true;
    search.run();
    return search;
  }

  private void run() {
    if (problem.movable().size() >= PREPARE_FROM) {
      var unused = Timefold.prepare(options.solver());
    }
    startOneAtATime();
    boolean keepsSoftRules = enforced != null && enforced.improve(ledger, deadline);
    report(ledger, options.progress());
    Layout[] first = ledger.snapshot();
    OneAtATimePlan reference = new OneAtATimePlan(problem, first, start::departure, keepsSoftRules);
    SingleBindingDescent descent = new SingleBindingDescent(ledger, reference, deadline);
    boolean flawless =
        (!problem.hasAnyPreference() || (enforced != null && enforced.costsNothing(ledger)))
            && problem.movable().stream()
                .allMatch(
                    item ->
                        first[item.rank()].placed()
                            && (problem.movable().size() == 1
                                || !descent.regrets(item, first[item.rank()])));
    if (flawless || deadline.hurries(problem)) {
      descent.completion().finish();
    } else {
      Round.Setting setting =
          new Round.Setting(
              ledger,
              new LoneOptions(problem),
              reference,
              descent,
              new SplittableRandom(options.seed()),
              deadline);
      if (!countsBindings && AdmissionSearch.needed(ledger, setting.loneOptions())) {
        admission = new AdmissionSearch(setting, options, deadline, oneAtATime);
        admission.run();
        bounds = boundsHold() ? admission.bounds() : null;
        report(ledger, options.progress());
      } else {
        improve(setting, keepsSoftRules ? first : null);
      }
    }
  }

  /**
   * Mending one answer can cost several later ones, so Karmada's valid answers alone are tried too.
   */
  private void startOneAtATime() {
    start.run(this::beginStrictRun);
    oneAtATime = ledger.placed().clone();
    Ledger strict = strictRun == null ? null : strictRun.join().orElse(null);
    if (strict != null) {
      oneAtATime = strict.placed();
      if (Arrays.compare(oneAtATime, ledger.placed()) > 0
          && (countsBindings || problem.admission() == null)) {
        ledger.restore(strict.snapshot());
      }
    }
  }

  private void beginStrictRun() {
    if (strictRun == null) {
      Supplier<Optional<Ledger>> work =
          () -> {
            Ledger strict = new Ledger(problem);
            return new OneAtATime(strict, deadline).run(null)
                ? Optional.of(strict)
                : Optional.empty();
          };
      strictRun =
          problem.movable().size() >= PREPARE_FROM
              ? Futures.inBackground("strict-start", work)
              : CompletableFuture.completedFuture(work.get());
    }
  }

  private void improve(Round.Setting setting, Layout @Nullable [] keepingSoftRules) {
    UpperBounds upperBounds = new UpperBounds(ledger, setting.loneOptions(), deadline);
    SingleBindingDescent descent = setting.descent();
    Layout[] first = ledger.snapshot();
    descent.placePending(upperBounds::placeable);
    if (Arrays.compare(ledger.placed(), oneAtATime) < 0) {
      ledger.restore(first);
    }
    new Placer(setting, upperBounds, options, deadline, oneAtATime).run();
    Layout[] unrefined = ledger.snapshot();
    descent.favourOlder();
    if (problem.tariff().any()) {
      new CheapestConstruction(setting).run(cheapest());
    }
    descent.sweep(setting.loneOptions().completeness(), deadline);
    refine(setting, upperBounds);
    descent.placePending(item -> item.role() == Item.Role.GROWING || upperBounds.placeable(item));
    descent.completion().finish();
    // Completing a higher priority can cost a lower its place, but never below one at a time.
    if (Arrays.compare(ledger.placed(), oneAtATime) < 0) {
      ledger.restore(unrefined);
      descent.completion().finish();
    }
    if (keepingSoftRules != null) {
      EnforcedStart.returnIfCheaper(keepingSoftRules, setting);
    }
    if (boundsHold()) {
      bounds = upperBounds.bounds(setting.loneOptions().completeness().score(ledger));
    }
  }

  /** A bound holds for one choice of which soft verdicts are kept, and another may place more. */
  private boolean boundsHold() {
    return !problem.rulings().keepsSoftVerdicts()
        && problem.movable().stream().noneMatch(item -> KeptSoftVerdicts.couldShape(problem, item));
  }

  /**
   * Changes that need several bindings to move: an older for a younger, a preference, a way back.
   */
  private void refine(Round.Setting setting, UpperBounds upperBounds) {
    PreferenceCost preferences = new PreferenceCost(ledger);
    int[] youngestPlaced = new int[problem.priorities().size()];
    problem.movable().stream()
        .filter(item -> ledger.layout(item).placed())
        .forEach(item -> youngestPlaced[item.tier()] = item.rank());
    SpareRoom spare = new SpareRoom(ledger, setting.loneOptions(), upperBounds::placeable);
    List<Item> wanting =
        problem.movable().stream()
            .filter(
                item -> {
                  Layout layout = ledger.layout(item);
                  return !layout.placed()
                      ? upperBounds.placeable(item)
                          && item.rank() < youngestPlaced[item.tier()]
                          && spare.mayTradeIn(item)
                      : (problem.hasAnyPreference() && preferences.unmet(item, layout))
                          || setting.descent().regrets(item, layout)
                          || setting.reference().distance(item, layout) > 0;
                })
            .sorted(Comparator.comparing(item -> ledger.layout(item).placed()))
            .toList();
    // The descent has given a lone binding its best layout, so a trade needs two.
    Stream<Item> traders =
        Stream.concat(
            wanting.stream(),
            problem.movable().stream().filter(item -> ledger.layout(item).size() > 0));
    if (wanting.isEmpty() || traders.distinct().limit(2).count() < 2 || deadline.getAsBoolean()) {
      return;
    }
    List<Item> items = SubproblemSelector.pick(setting, wanting, upperBounds::placeable);
    if (!items.isEmpty()) {
      new Round(
              setting,
              Round.Goal.REFINE,
              items,
              new double[problem.supply().rows()],
              upperBounds.candidates())
          .solve(Timefold.of(options.solver()), deadline);
      setting.descent().sweep(setting.loneOptions().completeness(), deadline);
    }
  }

  static void report(Ledger ledger, Progress progress) {
    int open =
        (int)
            ledger.problem().movable().stream()
                .filter(item -> item.role() == Item.Role.OPEN)
                .count();
    progress.improved(Arrays.stream(ledger.placed()).sum(), open);
  }

  /** Null unless a rule sets a price. */
  public @Nullable Cost cost() {
    return problem.tariff().any() ? Bill.of(ledger, cheapest().bound(), List.of()) : null;
  }

  /** It holds for as long as as many are placed. */
  private Cheapest cheapest() {
    int placed = Arrays.stream(ledger.placed()).sum();
    if (cheapest == null || placed != placedWhenBounded) {
      cheapest =
          Cheapest.possible(
              ledger, item -> item.role() == Item.Role.OPEN, item -> false, 0, deadline);
      placedWhenBounded = placed;
    }
    return cheapest;
  }

  public Ledger ledger() {
    return ledger;
  }

  /** Whether it is too late even to say why a binding is pending. */
  public boolean overdue() {
    return deadline.overdue(problem);
  }

  public Ending ending() {
    return Stream.of(
            deadline.ending(),
            enforced == null ? Ending.COMPLETE : enforced.ending(),
            admission == null ? Ending.COMPLETE : admission.ending())
        .filter(each -> each != Ending.COMPLETE)
        .findFirst()
        .orElse(Ending.COMPLETE);
  }

  public @Nullable Departure departure(Item item) {
    if (item.waitingGang() != null && !ledger.layout(item).placed()) {
      return null;
    }
    Departure own = start.departure(item);
    return own == null && admission != null ? admission.departure(item) : own;
  }

  public List<Tier> tiers() {
    return tiers(problem, ledger.placed(), oneAtATime, bounds);
  }

  /** One entry for each priority that has bindings in need of a decision. */
  public static List<Tier> tiers(
      Problem problem, int[] placed, int[] oneAtATime, int @Nullable [] bounds) {
    int[] open = new int[placed.length];
    problem.movable().stream()
        .filter(item -> item.role() == Item.Role.OPEN)
        .forEach(item -> open[item.tier()]++);
    return IntStream.range(0, open.length)
        .filter(tier -> open[tier] > 0)
        .mapToObj(
            tier ->
                new Tier(
                    problem.priorities().get(tier),
                    open[tier],
                    placed[tier],
                    oneAtATime[tier],
                    bounds == null ? open[tier] : bounds[tier]))
        .toList();
  }
}
