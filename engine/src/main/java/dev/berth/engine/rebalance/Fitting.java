package dev.berth.engine.rebalance;

import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Supply;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds layouts for items that need one, by the gentlest means that works. */
final class Fitting {
  /** What the ejector may look at in one go over a goal, so that a hopeless fleet ends too. */
  private static final long WORK = 40_000_000;

  private static final int RIVALS_TRIED = 8;

  /** How some items are to be fitted. {@code accepted} judges the working plan of each way. */
  record Request(
      Relocator.Latitude latitude,
      String reason,
      EjectionChains.Style style,
      BooleanSupplier accepted) {
    /** Moves the smallest others that will do. */
    Request(Relocator.Latitude latitude, String reason, BooleanSupplier accepted) {
      this(latitude, reason, EjectionChains.Style.SPARING, accepted);
    }
  }

  private final RebalancePlan working;
  private final Relocator relocator;
  private final EjectionChains ejectionChains;

  /** The layouts that the solver found without moving anything settled. */
  private final Function<Item, Layout> planned;

  private long workLimit = WORK;

  Fitting(RebalancePlan working, RebalanceStart rebalanceStart, SplittableRandom random) {
    this.working = working;
    planned = rebalanceStart::planned;
    relocator = new Relocator(working, rebalanceStart::growsOnly);
    ejectionChains = new EjectionChains(working, relocator, random);
  }

  RebalancePlan working() {
    return working;
  }

  Relocator relocator() {
    return relocator;
  }

  EjectionChains ejectionChains() {
    return ejectionChains;
  }

  void renewEffort() {
    limitEffort(WORK);
  }

  /** Past that much more work, only free room is used. */
  void limitEffort(long work) {
    workLimit = ejectionChains.work() + work;
  }

  /** Gives the items the solver's layouts, where it found any and they still fit. */
  boolean adopt(List<Item> items, Function<Item, String> reason) {
    List<Item> solved = items.stream().filter(item -> planned.apply(item).placed()).toList();
    return !solved.isEmpty()
        && working.relocate(
            solved, reason, (item, was) -> working.ledger().admit(item, planned.apply(item)));
  }

  /** Uses free room if that is enough, and otherwise makes room. */
  boolean fit(List<Item> items, Request request) {
    return working.attempt(
            () ->
                relocator.relay(items, request.latitude, request.reason)
                    && request.accepted.getAsBoolean())
        || (ejectionChains.work() < workLimit && eject(items, request));
  }

  /** Makes room for the items, by restarting others only if no number of harmless moves will do. */
  boolean eject(List<Item> items, Request request) {
    BooleanSupplier attempt = () -> makeRoom(items, request);
    return working.ignoresRestarts()
        ? attempt.getAsBoolean()
        : working.withoutRestarts(attempt) || (working.mayRestart() && attempt.getAsBoolean());
  }

  /**
   * Makes room for the items beside the rest of their component or, failing that, for all of it.
   */
  private boolean makeRoom(List<Item> items, Request request) {
    if (ejectionChains.fit(items, request)) {
      return true;
    }
    List<Item> component =
        working.component(items.get(0)).members().stream()
            .filter(
                member ->
                    items.contains(member)
                        || (working.mobile(member) && working.layout(member).size() > 0))
            .toList();
    return (component.size() > items.size() && ejectionChains.fit(component, request))
        || (request.style.chains() && pastRivals(items, () -> ejectionChains.fit(items, request)));
  }

  /**
   * Tries again with one anti-affinity peer after another moved off a cluster that they could use.
   */
  private boolean pastRivals(List<Item> items, BooleanSupplier attempt) {
    List<Item> rivals =
        items.stream()
            .flatMap(Item::rivals)
            .filter(peer -> !items.contains(peer) && working.yields(peer))
            .distinct()
            .limit(RIVALS_TRIED)
            .toList();
    for (Item rival : rivals) {
      for (int cluster : working.layout(rival).clusters()) {
        if (relocator.mayGo(items, cluster)
            && working.attempt(
                () ->
                    ejectionChains.oust(working.component(rival), cluster)
                        && attempt.getAsBoolean())) {
          return true;
        }
      }
    }
    return false;
  }

  /**
   * Puts the items back where they ran, if their groups and, unless it is forced, the room allow.
   */
  boolean sendHome(List<Item> items, boolean force) {
    if (!force && items.stream().anyMatch(this::plainlyShutOut)) {
      return false;
    }
    List<Item> component = working.component(items.get(0)).members();
    return working.attempt(
        () ->
            working.relocate(
                    items,
                    item -> "",
                    (item, was) -> mayReturn(item, force) ? item.current() : null)
                && (component.size() <= items.size() || working.staysTogether(component)));
  }

  private boolean mayReturn(Item item, boolean force) {
    return working.ledger().groups().accepts(item, item.current())
        && (force || working.ledger().overdrawnRow(item, item.current()) < 0);
  }

  private boolean plainlyShutOut(Item item) {
    Layout home = item.current();
    return home.size() == 1
        && working.ledger().totalsRoom(item, home.clusters()[0], true)
            < home.units()[0] - working.layout(item).unitsOn(home.clusters()[0]);
  }

  /** False where no moving could help: the items want more than the whole fleet or a quota has. */
  boolean conceivable(List<Item> items) {
    Supply supply = working.supply();
    int clusters = working.clusterCount();
    double[] spare = new double[supply.resources().size()];
    for (int row = 0; row < supply.capacityRows(); row++) {
      spare[row % spare.length] += (double) working.ledger().left(row);
    }
    for (Item item : items) {
      long more = item.minUnits() - working.layout(item).total();
      for (int k = 0; k < item.demand().resources().length && !item.profile().waived(); k++) {
        spare[item.demand().resources()[k]] -= (double) item.demand().amounts()[k] * (double) more;
      }
      if (IntStream.range(0, clusters).noneMatch(cluster -> item.mayUse(cluster))
          || item.limits().all().stream()
              .anyMatch(
                  limit ->
                      working.ledger().allowance(item, limit) < more
                          && IntStream.range(0, clusters).allMatch(limit::covers))) {
        return false;
      }
    }
    return Arrays.stream(spare).allMatch(amount -> amount >= 0);
  }
}
