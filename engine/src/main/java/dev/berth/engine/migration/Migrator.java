package dev.berth.engine.migration;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.follow.Followers;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.rebalance.Advice;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.Outcome;
import dev.berth.engine.rebalance.RebalanceDecisions;
import dev.berth.engine.rebalance.RebalancePlan;
import dev.berth.engine.rebalance.Wording;
import dev.berth.engine.search.Booking;
import dev.berth.engine.search.Deadline;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.ShareCaps;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import dev.berth.engine.waves.FollowerMoves;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import dev.berth.engine.waves.Waves;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shifts replicas from one cluster to another, a share at a time. */
public final class Migrator {
  private final Fleet fleet;
  private final Function<Fleet, Rulings> rules;
  private final Route route;
  private final Set<Placement> reweighted = new LinkedHashSet<>();

  /**
   * By the index of a travelling component's first item, the progress after which it moves whole.
   */
  private final Map<Integer, Integer> departures = new HashMap<>();

  private final Map<WorkloadId, Reason> staying = new TreeMap<>();
  private final List<String> notes = new ArrayList<>();
  private final List<Wave> waves = new ArrayList<>();
  private final List<Migration.Milestone> stages = new ArrayList<>();

  private Migrator(Fleet fleet, Function<Fleet, Rulings> rules, Route route) {
    this.fleet = fleet;
    this.rules = rules;
    this.route = route;
  }

  /**
   * Plans waves until all has moved or a wave does not fit. Nothing else is placed or moved.
   *
   * @param rules is asked once for each wave, about the fleet with that wave's weights
   * @param options only its time limit and its progress count. After either, no wave is added
   * @throws BadOperationException if a cluster is unknown, or the step is not from 1% to 100%
   * @throws InvalidPlanException if the verifier refuses the fleet after any wave
   */
  public static Migration migrate(
      Fleet fleet,
      Function<Fleet, Rulings> rules,
      String from,
      String to,
      double stepPercent,
      PlanOptions options) {
    if (!(stepPercent >= 1 && stepPercent <= 100)) {
      throw new BadOperationException("a step is from 1% to 100%");
    }
    // A migration places nothing that is pending, so only what runs counts towards a share.
    Function<Fleet, Rulings> capped =
        state -> new ShareCaps(state, rules.apply(state)).fitting(Workload::clusters).rulings();
    return new Migrator(fleet, capped, Route.of(fleet, from, to))
        .run((int) Math.round(stepPercent * Route.WHOLE / 100), new Deadline(options));
  }

  private Migration run(int step, Deadline deadline) {
    chooseTravellers();
    MigrationStep reached = null;
    for (int done = 0; done < Route.WHOLE && !departures.isEmpty(); done += step) {
      if (deadline.getAsBoolean()) {
        noteStop(done, "planning was cut short");
        break;
      }
      MigrationStep leg =
          new MigrationStep(fleet, rules, route, reweighted, Math.min(Route.WHOLE, done + step));
      String obstacle = travel(reached, leg);
      if (!obstacle.isEmpty()) {
        noteStop(done, "at " + percent(leg.progress()) + ", " + obstacle);
        break;
      }
      reached = leg;
    }
    MigrationStep last =
        reached == null ? new MigrationStep(fleet, rules, route, Set.of(), 0) : reached;
    Plan plan =
        RebalanceDecisions.of(
                new Problem(
                    last.workingPlan().problem().fleet(), last.rulings(), Catalogue.CONSTRAINTS),
                last.workingPlan())
            .solver("default")
            .seed(0)
            .ending(deadline.ending())
            .build();
    notes.addAll(Advice.restarts(waves));
    Followers services = Followers.inOperation(fleet, rules.apply(fleet), plan.decisions());
    return new Migration(
        new Operation(
            plan.toBuilder().decisions(services.decisions()).build(),
            FollowerMoves.timed(waves, services.followers()),
            List.of(outcome(last)),
            notes),
        List.copyOf(stages));
  }

  private void noteStop(int done, String why) {
    notes.add(0, "The migration stops at " + percent(done) + ": " + why + ".");
  }

  private Outcome outcome(MigrationStep last) {
    RebalancePlan working = last.workingPlan();
    Reason stopped = MigrationStep.because("the migration stops before it has moved");
    List<Outcome.Staying> left = new ArrayList<>();
    double before = 0;
    double after = 0;
    for (Item item : working.problem().items()) {
      if (!item.finished()) {
        before += replicasToMove(item.workload().clusters());
        after += replicasToMove(Waves.shares(working.problem(), item, working.layout(item)));
        if (item.workload().hasPlacement() && working.layout(item).has(last.from())) {
          left.add(Outcome.Staying.of(item, staying.getOrDefault(item.workload().id(), stopped)));
        }
      }
    }
    return new Outcome(
        null, "replicas on " + route.from().name(), before, after, after, left.isEmpty(), left);
  }

  private static String percent(int progress) {
    return BigDecimal.valueOf(progress, 2).stripTrailingZeros().toPlainString() + "%";
  }

  private int replicasToMove(List<Share> shares) {
    return shares.stream()
        .filter(share -> share.cluster().equals(route.from().name()))
        .mapToInt(Share::replicas)
        .sum();
  }

  /** A patch reaches all of a policy's workloads, so one that cannot go keeps the others back. */
  private void chooseTravellers() {
    fleet.workloads().stream()
        .filter(each -> each.hasPlacement() && each.divided() && each.runsOn(route.from()))
        .map(Workload::placement)
        .distinct()
        .filter(route::weighs)
        .forEach(reweighted::add);

    for (boolean settled = false; !settled; ) {
      MigrationStep end =
          new MigrationStep(fleet, rules, route, Set.copyOf(reweighted), Route.WHOLE);
      Map<Placement, Item> blocked = new HashMap<>();
      List<List<Item>> going = new ArrayList<>();
      for (List<Item> component : end.travellers()) {
        Reason hindrance = end.hindrance(component);
        if (hindrance == null) {
          going.add(component);
        } else {
          component.forEach(item -> staying.putIfAbsent(item.workload().id(), hindrance));
          component.stream()
              .filter(end::weighted)
              .forEach(item -> blocked.putIfAbsent(end.placement(item), item));
        }
      }
      for (Item item : end.workingPlan().problem().items()) {
        Reason held = item.role() == Item.Role.FIXED ? end.restraint(item) : null;
        if (held != null && !item.finished()) {
          staying.putIfAbsent(item.workload().id(), held);
        } else if (held == null && blocked.containsKey(end.placement(item))) {
          staying.putIfAbsent(
              item.workload().id(),
              MigrationStep.because("it shares its weights with one that has to stay"));
        }
      }
      settled = !reweighted.removeAll(blocked.keySet());
      if (settled) {
        keepServicesWithPods(end, going);
        schedule(end, going);
        going.forEach(component -> component.forEach(item -> staying.remove(item.workload().id())));
      }
    }
    Map<String, List<Workload>> byReason = new TreeMap<>();
    for (Workload each : fleet.workloads()) {
      Reason why = staying.get(each.id());
      if (why != null && each.runsOn(route.from())) {
        byReason.computeIfAbsent(why.text(), first -> new ArrayList<>()).add(each);
      }
    }

    byReason.forEach(
        (why, all) ->
            notes.add(
                "Stays on %s, since %s: %s."
                    .formatted(route.from().name(), why, Wording.some(all))));
  }

  /** A Service does not go while any of its pods stay. */
  private void keepServicesWithPods(MigrationStep end, List<List<Item>> going) {
    Set<Item> leaving = going.stream().flatMap(List::stream).collect(Collectors.toSet());
    for (Item service : leaving) {
      end.workingPlan().services().podsOf(service).stream()
          .filter(pods -> pods.workload().runsOn(route.from()) && !leaving.contains(pods))
          .findFirst()
          .ifPresent(
              pods -> {
                staying.put(service.workload().id(), MigrationStep.because("its pods stay"));
                going.remove(List.of(service));
              });
    }
  }

  /** Those that move all at once are dealt over the waves, so that each carries its share. */
  private void schedule(MigrationStep leg, List<List<Item>> going) {

    ToLongFunction<List<Item>> size =
        component ->
            leg.gradual(component)
                ? 0
                : component.stream()
                    .mapToLong(item -> Math.max(1, item.current().unitsOn(leg.from())))
                    .sum();
    long total = Math.max(1, going.stream().mapToLong(size).sum());
    long ahead = 0;
    for (List<Item> component : going) {
      departures.put(
          component.get(0).index(),
          (int) Math.min(Route.WHOLE - 1, (double) ahead * Route.WHOLE / (double) total));
      ahead += size.applyAsLong(component);
    }
    // A Service goes with the first of its pods, and needs no wave of its own.
    for (List<Item> component : going) {
      leg.workingPlan().services().podsOf(component.get(0)).stream()
          .filter(pods -> pods.role() != Item.Role.FIXED)
          .map(pods -> departures.get(leg.workingPlan().component(pods).members().get(0).index()))
          .filter(Objects::nonNull)
          .min(Integer::compare)
          .ifPresent(first -> departures.put(component.get(0).index(), first));
    }
  }

  /** Adds the wave that leads from one leg to the next, or says what stands in its way. */
  private String travel(@Nullable MigrationStep reached, MigrationStep leg) {
    RebalancePlan working = leg.workingPlan();
    Problem problem = working.problem();
    if (reached != null) {
      RebalancePlan earlier = reached.workingPlan();
      working.apply(
          earlier.changed().stream()
              .map(item -> new Booking(problem.items().get(item.index()), earlier.layout(item)))
              .toList());
    }
    List<Layout> before = problem.items().stream().map(working::layout).toList();
    for (List<Item> component : leg.travellers()) {
      Integer departure = departures.get(component.get(0).index());
      if (departure != null
          && !leg.advance(component, departure)
          && (leg.progress() == Route.WHOLE || component.stream().anyMatch(leg::weighted))) {
        return component.get(0) + " has no valid layout";
      }
    }
    String lack = leg.lack();
    if (!lack.isEmpty()) {
      return lack;
    }
    List<Move> moves = new ArrayList<>();
    List<Proposal> meanwhile = new ArrayList<>();
    List<Proposal> after = new ArrayList<>();
    for (Item item : problem.items()) {
      Proposal proposal = Waves.proposal(problem, item, working.layout(item));
      List<Share> was = Waves.shares(problem, item, before.get(item.index()));
      after.add(proposal);
      if (!was.equals(proposal.clusters())) {
        Move move =
            Waves.move(
                problem,
                item,
                before.get(item.index()),
                working.layout(item),
                working.limits().stopsFirst(item),
                (leg.weighted(item) ? "weights at " : "migration at ") + percent(leg.progress()));
        moves.add(move);
        was = move.midway();
      }
      meanwhile.add(new Proposal(item.workload(), was, false, List.of()));
    }
    List<String> crowded = Verifier.duringWave(problem.fleet(), problem.rulings(), meanwhile);
    if (!crowded.isEmpty()) {
      return crowded.get(0) + " while old and new replicas both run";
    }
    Waves.refuse(Verifier.violations(problem.fleet(), problem.rulings(), after));
    if (!moves.isEmpty() || (leg.progress() == Route.WHOLE && !reweighted.isEmpty())) {
      waves.add(new Wave(moves));
      stages.add(
          new Migration.Milestone(leg.progress() * 100.0 / Route.WHOLE, weights(leg.progress())));
    }
    return "";
  }

  private List<Migration.Reweighting> weights(int progress) {
    Map<Placement, List<WorkloadId>> users = new LinkedHashMap<>();
    fleet.workloads().stream()
        .filter(each -> each.hasPlacement() && reweighted.contains(each.placement()))
        .forEach(
            each ->
                users.computeIfAbsent(each.placement(), key -> new ArrayList<>()).add(each.id()));
    return users.entrySet().stream()
        .map(
            entry ->
                new Migration.Reweighting(
                    List.copyOf(entry.getValue()),
                    entry.getKey(),
                    route.reweigh(entry.getKey(), progress)))
        .toList();
  }
}
