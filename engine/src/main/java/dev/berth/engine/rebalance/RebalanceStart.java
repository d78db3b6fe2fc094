package dev.berth.engine.rebalance;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.follow.ClosedClusters;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.search.Search;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.waves.Move;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** What every search of one rebalance starts from: the problem, and the solver's plan for it. */
public final class RebalanceStart {

  private final Problem asPlanned;
  private final Problem loosened;
  private final Search search;
  private final BitSet undecided = new BitSet();
  private final BitSet drained = new BitSet();
  private final Rulings rulings;
  private final Scope unreachable;
  private final Scope drains;
  private final RebalanceOptions wanted;
  private final Predicate<Workload> recent;

  RebalanceStart(Fleet fleet, Rulings rulings, RebalanceOptions wanted, PlanOptions options) {

    recent = wanted.cooldown().recent();
    this.rulings = rulings;
    this.wanted = wanted;
    unreachable = ClosedClusters.toVoluntaryMoves(fleet, rulings).scope(fleet);
    Scope.Builder draining = Scope.builder();
    List<String> unknown = new ArrayList<>();
    List<String> names = fleet.clusters().stream().map(Cluster::name).toList();
    for (String name : wanted.arguments(Goal.Kind.DRAIN)) {
      int cluster = names.indexOf(name);
      if (cluster < 0) {
        unknown.add(unknownCluster(name, fleet));
      } else {
        drained.set(cluster);
        RebalanceScope.drain(draining, fleet, rulings, fleet.clusters().get(cluster));
      }
    }
    drains = draining.build();
    Problem given = new Problem(fleet, rulings.within(unreachable), drains, Catalogue.CONSTRAINTS);
    List<String> requested = given.supply().resources();
    for (String resource : wanted.arguments(Goal.Kind.LEVEL)) {
      if (!resource.isEmpty() && !requested.contains(resource)) {
        unknown.add(
            "no workload requests \"%s\"; choose from %s"
                .formatted(resource, String.join(", ", requested)));
      }
    }
    if (!unknown.isEmpty()) {
      throw new BadOperationException(String.join("\n", unknown));
    }
    // Half of what is left, rounded up, since a limit of zero is an unhurried one.
    PlanOptions left = options.started();
    search = Search.run(given, left.withTimeLimit(left.timeLimit().plusNanos(1).dividedBy(2)));
    asPlanned = search.ledger().problem();
    loosened =
        new Problem(
            fleet,
            asPlanned.rulings(),
            RebalanceScope.movable(fleet, rulings),
            Catalogue.CONSTRAINTS);
    for (Item item : asPlanned.movable()) {
      undecided.set(
          item.index(),
          item.role() == Item.Role.OPEN
              && (!item.workload().running()
                  || Prevailing.trigger(rulings.binding(item.workload())) != null));
    }
    // A duplicate that gains a cluster must get that room before any lower priority does.
    asPlanned.movable().stream()
        .filter(
            item ->
                item.role() == Item.Role.GROWING && item.tier() < asPlanned.priorities().size() - 1)
        .filter(item -> search.ledger().layout(item).size() > item.current().size())
        .forEach(item -> undecided.set(item.index()));
  }

  public static String unknownCluster(String name, Fleet fleet) {
    List<String> names = fleet.clusters().stream().map(Cluster::name).toList();
    return "there is no cluster \""
        + name
        + "\" in the input"
        + NearMiss.nearest(name, names).map(meant -> "; did you mean " + meant + "?").orElse("");
  }

  /** Why the item gets a layout for its own sake. */
  String reason(Item item) {
    Reason trigger = Prevailing.trigger(rulings.binding(item.workload()));
    if (trigger == null && undecided.get(item.index()) && item.workload().running()) {
      return "a duplicate goes to every eligible cluster";
    }
    return !item.workload().running()
        ? Move.PENDING
        : trigger == null ? EjectionChains.MAKES_ROOM : trigger.text();
  }

  RebalancePlan workingPlan(Budget budget) {
    return new RebalancePlan(loosened, undecided, this::planned, budget, recent);
  }

  /** The rulings under which Services follow: a drain spares those whose pods it leaves. */
  Rulings forServices(RebalancePlan working) {
    Set<WorkloadId> spared = new HashSet<>();
    for (Item service : loosened.items()) {
      if (working.services().podsOf(service).stream()
          .anyMatch(pods -> drained.stream().anyMatch(working.layout(pods)::has))) {
        spared.add(service.workload().id());
      }
    }
    return rulings.within(unreachable.except(spared)).within(drains.except(spared));
  }

  /** The problem as {@code plan} sees it, with drained clusters denied. */
  Problem asPlanned() {
    return asPlanned;
  }

  /** As the rules gave them. */
  Rulings rulings() {
    return rulings;
  }

  Search search() {
    return search;
  }

  /** Whether {@code plan} would lower none of the item's clusters, to scale it up. */
  boolean growsOnly(Item item) {
    return undecided.get(item.index())
        && !item.fresh()
        && !item.rigid()
        && rulings.binds(item.workload(), Verdict.GrowOnly.class);
  }

  /** The solver's layout for an item that it had to decide; otherwise one that is not placed. */
  Layout planned(Item item) {
    Item theirs = asPlanned.items().get(item.index());
    return theirs.role() == Item.Role.OPEN || undecided.get(item.index())
        ? search.ledger().layout(theirs)
        : item.current();
  }

  /** Whether some binding has no place unless settled work moves. */
  boolean leavesPending() {
    return search.tiers().stream().anyMatch(tier -> tier.placed() < tier.bindings());
  }

  /** What was asked for. A search under any other budget only advises. */
  RebalanceOptions wanted() {
    return wanted;
  }

  BitSet drained() {
    return drained;
  }
}
