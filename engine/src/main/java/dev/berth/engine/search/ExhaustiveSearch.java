package dev.berth.engine.search;

import dev.berth.engine.packing.BranchAndBound;
import dev.berth.engine.packing.Packing;
import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.GroupLedger;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.LayoutRows;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.NodeRows;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Supply;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Settles for a small batch whether a tier can be served better, with each higher one served as
 * well, by going through all layouts of all bindings.
 *
 * <p>It keeps to the rows, each binding's own verdicts and the hard groups. Whatever else binds,
 * such as the nodes of a large cluster, only the ledger's check of a whole plan knows. So a plan
 * that fails that check is not used, and yet stands in the way of a proof.
 */
final class ExhaustiveSearch {
  private static final int MOST_BINDINGS = 32;

  /** For each binding, of all questions together: less time than the rounds that a proof saves. */
  private static final long STEPS = 1_000_000;

  private static final int MOST_PLANS_REFUSED = 20;

  /** Whether it is proved that there is no such plan, or else one, if any was found. */
  record Answer(boolean impossible, Layout @Nullable [] better) {
    static final Answer UNKNOWN = new Answer(false, null);
  }

  private record Candidate(Layout layout, Packing.Option option) {}

  private final Problem problem;
  private final Supply supply;
  private final NodeRows nodes;
  private final LoneOptions loneOptions;
  private final Predicate<Item> placeable;
  private final BooleanSupplier stop;
  private final Map<Item, Optional<List<Layout>>> layouts = new HashMap<>();
  private final Map<List<Long>, Answer> answers = new HashMap<>();
  private long steps;

  ExhaustiveSearch(
      Problem problem, LoneOptions loneOptions, Predicate<Item> placeable, BooleanSupplier stop) {
    this.problem = problem;
    this.loneOptions = loneOptions;
    this.placeable = placeable;
    this.stop = stop;
    supply = problem.supply();
    nodes = new NodeRows(problem);
    long bindings = problem.movable().stream().filter(this::mayChange).count();
    steps = bindings > MOST_BINDINGS ? 0 : STEPS * bindings;
  }

  private boolean mayChange(Item item) {
    return item.role() == Item.Role.GROWING || placeable.test(item);
  }

  boolean affordable() {
    return steps > 0 && !stop.getAsBoolean();
  }

  Answer oneMore(int tier, TierScore score) {
    return answer(score, tier, score.placed()[tier] + 1L, Amounts.UNLIMITED);
  }

  Answer lessMissing(int tier, TierScore score) {
    return answer(score, tier, score.placed()[tier], score.missing(tier) - 1);
  }

  private Answer answer(TierScore score, int tier, long placed, long missing) {
    return answers.computeIfAbsent(
        Stream.concat(score.above(tier).stream(), Stream.of(placed, missing)).toList(),
        wanted -> affordable() ? search(tier, wanted) : Answer.UNKNOWN);
  }

  /** {@code wanted} has for each tier, down to this one, the fewest placed and the most missing. */
  private Answer search(int tier, List<Long> wanted) {
    // A new binding of a lower tier is of no help, unless it can close a cluster to a peer.
    List<Item> items =
        problem.movable().stream()
            .filter(this::mayChange)
            .filter(
                item ->
                    item.tier() <= tier
                        || item.workload().running()
                        || peers(item).anyMatch(Item::dependsOnPeers))
            .toList();
    List<List<Candidate>> candidates = new ArrayList<>();
    for (Item item : items) {
      Optional<List<Layout>> all = layouts.computeIfAbsent(item, this::seatedLayouts);
      if (all.isEmpty() || steps <= 0) {
        return Answer.UNKNOWN;
      }
      candidates.add(candidates(item, all.get(), tier, wanted));
    }
    Ledger ledger = new Ledger(problem);
    items.forEach(ledger::lift);
    Packing packing =
        new Packing(
            room(ledger, items, tier, wanted),
            candidates.stream().map(own -> own.stream().map(Candidate::option).toList()).toList());
    Check check = new Check(ledger, items, candidates);
    BranchAndBound search = new BranchAndBound(packing, check, steps, stop);
    boolean exhausted = search.exhaust();
    steps = search.stepsLeft();
    return new Answer(exhausted && check.refused == 0, check.better);
  }

  private Optional<List<Layout>> seatedLayouts(Item item) {
    return loneOptions
        .allLayouts(item)
        .map(
            all ->
                all.stream()
                    .flatMap(layout -> nodes.seatings(item, layout).stream())
                    .limit(AllLayouts.MOST + 1L)
                    .toList())
        .filter(all -> all.size() <= AllLayouts.MOST);
  }

  /**
   * After the ledger's rows and the nodes', a tier has one for what is pending, and one missing.
   */
  private int pendingRow(int tier) {
    return supply.rows() + nodes.room().length + 2 * tier;
  }

  private long[] room(Ledger ledger, List<Item> items, int tier, List<Long> wanted) {
    long[] room = new long[pendingRow(tier + 1)];
    for (int row = 0; row < supply.rows(); row++) {
      room[row] = ledger.left(row) - loneOptions.unseatable(row);
    }
    System.arraycopy(nodes.room(), 0, room, supply.rows(), nodes.room().length);
    for (int each = 0; each <= tier; each++) {
      room[pendingRow(each)] = -wanted.get(2 * each);
      room[pendingRow(each) + 1] = wanted.get(2 * each + 1);
    }
    items.stream()
        .filter(item -> item.tier() <= tier && item.role() == Item.Role.OPEN)
        .forEach(item -> room[pendingRow(item.tier())]++);
    return room;
  }

  /** The layouts, less those that only take more than another. */
  private List<Candidate> candidates(Item item, List<Layout> all, int tier, List<Long> wanted) {
    List<Candidate> kept = new ArrayList<>();
    for (Layout layout : all) {
      SortedMap<Integer, Long> amounts = new TreeMap<>();
      LayoutRows.forEach(
          supply, item, layout, (row, amount) -> amounts.merge(row, amount, Long::sum));
      nodes.forEach(
          item, layout, (row, amount) -> amounts.merge(supply.rows() + row, amount, Long::sum));
      if (item.tier() <= tier && item.role() == Item.Role.OPEN && !layout.placed()) {
        amounts.put(pendingRow(item.tier()), 1L);
      }
      if (item.tier() <= tier && wanted.get(2 * item.tier() + 1) < Amounts.UNLIMITED) {
        amounts.put(pendingRow(item.tier()) + 1, loneOptions.completeness().missing(item, layout));
      }
      Packing.Option option = Packing.Option.of(amounts);
      if (item.hasPeers()) {
        kept.add(new Candidate(layout, option));
      } else if (kept.stream().noneMatch(other -> other.option.within(option))) {
        kept.removeIf(other -> option.within(other.option));
        kept.add(new Candidate(layout, option));
      }
      steps -= 200 + 10L * kept.size();
    }
    return kept;
  }

  /** The members of the item's hard groups, itself included. */
  private static Stream<Item> peers(Item item) {
    return item.groups().stream().filter(Group::hard).flatMap(group -> group.members().stream());
  }

  /** Follows the members of hard groups on a ledger, and checks each whole plan on another. */
  private final class Check implements BranchAndBound.Conditions {
    private final Ledger ledger;
    private final List<Item> items;
    private final List<List<Candidate>> candidates;
    private final List<List<Item>> dependants;
    private Layout @Nullable [] better;
    private int refused;

    Check(Ledger ledger, List<Item> items, List<List<Candidate>> candidates) {
      this.ledger = ledger;
      this.items = items;
      this.candidates = candidates;
      dependants =
          items.stream()
              .map(item -> peers(item).filter(Item::dependsOnPeers).distinct().toList())
              .toList();
    }

    @Override
    public boolean concern(int choice) {
      return items.get(choice).inHardGroup();
    }

    @Override
    public boolean allow(int choice, int option) {
      Item item = items.get(choice);
      Layout layout = candidates.get(choice).get(option).layout;
      GroupLedger groups = ledger.groups();
      if (groups.clashes(item, layout, true) || groups.clashes(item, layout, false)) {
        return false;
      }
      if (dependants.get(choice).isEmpty()) {
        return true;
      }
      take(choice, option);
      boolean right = dependants.get(choice).stream().allMatch(this::mayBeRight);
      release(choice);
      return right;
    }

    /** Whether a split is right is known only once all peers are somewhere. */
    private boolean mayBeRight(Item dependant) {
      if (peers(dependant).anyMatch(ledger::lifted) || !ledger.layout(dependant).placed()) {
        return true;
      }
      Layout layout = ledger.lift(dependant);
      boolean right = dependant.allows(layout, ledger.groups().openTo(dependant));
      ledger.land(dependant, layout);
      return right;
    }

    @Override
    public void take(int choice, int option) {
      ledger.land(items.get(choice), candidates.get(choice).get(option).layout);
    }

    @Override
    public void release(int choice) {
      ledger.lift(items.get(choice));
    }

    @Override
    public boolean satisfiedWith(int[] options) {
      Ledger whole = new Ledger(problem);
      for (int choice = 0; choice < options.length; choice++) {
        whole.lift(items.get(choice));
        whole.land(items.get(choice), candidates.get(choice).get(options[choice]).layout);
      }
      boolean valid =
          whole.groups().unbroken()
              && items.stream()
                  .filter(item -> whole.layout(item).placed())
                  .sorted(Comparator.comparingDouble(this::podSize).reversed())
                  .allMatch(item -> seat(whole, item));
      better = valid ? whole.snapshot() : null;
      return valid || ++refused == MOST_PLANS_REFUSED;
    }

    /** Nodes pack best from the largest pod down. */
    private double podSize(Item item) {
      return loneOptions.of(item).size() / (double) Math.max(1, loneOptions.of(item).need());
    }

    private boolean seat(Ledger whole, Item item) {
      Layout seated = whole.validate(item, whole.lift(item));
      if (seated != null) {
        whole.land(item, seated);
      }
      return seated != null;
    }
  }
}
