package dev.berth.engine.search;

import dev.berth.engine.karmada.KarmadaScheduler;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.PreferenceCost;
import dev.berth.engine.problem.Gang;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Improvements that change one binding at a time, and so need no search. */
final class SingleBindingDescent {
  private static final int MOST_SWEEPS = 6;
  private static final int LARGE_BATCH = 2_000;

  private final Ledger ledger;
  private final Problem problem;
  private final OneAtATimePlan reference;
  private final LayoutFinder finder;
  private final KarmadaScheduler karmada;
  private final PreferenceCost preferences;
  private final LayoutObjectives objectives;
  private final int effort;
  private final Deadline deadline;
  private final PartialCompletion completion;

  SingleBindingDescent(Ledger ledger, OneAtATimePlan reference, Deadline deadline) {
    this.deadline = deadline;
    this.ledger = ledger;
    this.reference = reference;
    problem = ledger.problem();
    finder = new LayoutFinder(ledger);
    karmada = new KarmadaScheduler(ledger, false);
    preferences = new PreferenceCost(ledger);
    objectives = new LayoutObjectives(ledger, reference);
    completion = new PartialCompletion(ledger);
    effort = OneAtATime.effortFor(problem);
  }

  /** The same for a copy of the ledger. */
  SingleBindingDescent on(Ledger copy) {
    return new SingleBindingDescent(copy, reference, deadline);
  }

  PartialCompletion completion() {
    return completion;
  }

  long retries() {
    return finder.retries();
  }

  /** Places whatever fits as things stand, in room that no higher priority lacks. */
  void placePending(Predicate<Item> worthTrying) {
    completion.reclaim();
    placeWhatFits(worthTrying);
    if (completion.reclaim()) {
      placeWhatFits(worthTrying);
      completion.reclaim();
    }
  }

  private void placeWhatFits(Predicate<Item> worthTrying) {
    for (boolean changed = true; changed; ) {
      changed = false;
      Set<List<Object>> refused = new HashSet<>();
      for (Item item : problem.movable()) {
        if (ledger.layout(item).placed()
            || !worthTrying.test(item)
            || (!item.hasPeers() && refused.contains(item.likeness()))
            || deadline.overdue(problem)) {
          continue;
        }
        Gang gang = item.waitingGang();
        if (gang != null) {
          changed |=
              item.equals(gang.waiting().get(0))
                  && GangBookings.start(ledger, gang, member -> best(member, null))
                  && gang.waiting().stream().anyMatch(Item::hasPeers);
          continue;
        }
        boolean found = ledger.rebook(item, pending -> best(item, null));
        if (!found && !item.hasPeers()) {
          refused.add(item.likeness());
        }
        // Only a binding that gives something up can make room for one that was passed over.
        changed |= found && (item.workload().running() || item.hasPeers());
      }
    }
  }

  /**
   * Gives each placed binding the best layout that is open to it, again while many change. None is
   * left missing more, since completing it would then cost lower priorities their places.
   */
  void sweep(Completeness completeness, BooleanSupplier stop) {
    int few = problem.movable().size() / 20;
    int sweeps = problem.movable().size() > LARGE_BATCH ? 2 : MOST_SWEEPS;
    for (int changed = few + 1; changed > few && sweeps-- > 0 && !stop.getAsBoolean(); ) {
      changed = 0;
      for (Item item : problem.movable()) {
        Layout layout = ledger.layout(item);
        if (layout.placed()
            && (mayGain(item, layout) || reference.distance(item, layout) > 0)
            && !stop.getAsBoolean()) {
          ledger.lift(item);
          Layout best = Objects.requireNonNull(best(item, layout));
          if (completeness.missing(item, best) > completeness.missing(item, layout)) {
            best = layout;
          }
          ledger.land(item, best);
          changed += best.sameAs(layout) ? 0 : 1;
        }
      }
    }
  }

  private boolean mayGain(Item item, Layout layout) {
    return regrets(item, layout)
        || (problem.hasAnyPreference() && preferences.mayBeBetterMet(item, layout));
  }

  /** Whether it is worse off than it need be, on a count that comes before nearness to Karmada. */
  boolean regrets(Item item, Layout layout) {
    return reference.shortfall(item, layout) > 0
        || reference.moved(item, layout) > 0
        || reference.rank(item, layout) > 0;
  }

  /** The best layout that a lifted item can have now, {@code incumbent} unless another beats it. */
  @Nullable Layout best(Item item, @Nullable Layout incumbent) {
    deadline.throwIfAbandoned();
    Layout original = reference.layout(item);
    Layout best =
        better(item, incumbent, original.placed() ? ledger.validate(item, original) : null);
    if (best == null) {
      best = finder.natural(item, deadline.effortFor(item, effort));
      Layout theirs =
          best == null || item.role() != Item.Role.OPEN ? null : karmada.schedule(item).layout();
      best = better(item, theirs == null ? null : ledger.validate(item, theirs), best);
    } else if (mayGain(item, best)) {
      best = better(item, best, finder.natural(item, deadline.effortFor(item, effort)));
    }
    return best;
  }

  private @Nullable Layout better(Item item, @Nullable Layout kept, @Nullable Layout rival) {
    if (kept == null || rival == null) {
      return kept == null ? rival : kept;
    }
    return objectives.compare(item, kept, rival) > 0 ? rival : kept;
  }

  /** Among new bindings that are alike in all but age, lets the older have the layouts. */
  void favourOlder() {
    Map<List<Object>, List<Item>> alike = new LinkedHashMap<>();
    for (Item item : problem.movable()) {
      if (!item.hasPeers() && !item.workload().running()) {
        alike
            .computeIfAbsent(List.of(item.likeness(), item.tier()), key -> new ArrayList<>())
            .add(item);
      }
    }
    for (List<Item> items : alike.values()) {
      for (int older = 0, younger = items.size() - 1; older < younger; ) {
        if (ledger.layout(items.get(older)).placed()) {
          older++;
        } else if (!ledger.layout(items.get(younger)).placed()) {
          younger--;
        } else {
          Layout nothing = ledger.lift(items.get(older));
          ledger.land(items.get(older), ledger.lift(items.get(younger)));
          ledger.land(items.get(younger), nothing);
        }
      }
    }
  }
}
