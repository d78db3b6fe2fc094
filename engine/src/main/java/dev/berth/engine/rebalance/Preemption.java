package dev.berth.engine.rebalance;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.follow.ClosedClusters;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Status;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.search.Deadline;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Scope;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import dev.berth.engine.waves.Waves;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stops running work for those that a plan leaves pending and that may preempt. Nothing moves. */
public final class Preemption {
  /** No room that is freed would cure these. */
  private static final Set<Cause> INCURABLE =
      EnumSet.of(
          Cause.NO_CLUSTERS,
          Cause.NO_ELIGIBLE_CLUSTER,
          Cause.LATER_WAVE,
          Cause.MAY_NOT_GROW,
          Cause.OVERSIZE,
          Cause.GANG_INCOMPLETE,
          Cause.OUT_OF_TIME,
          Cause.NO_PLACEMENT,
          Cause.PARENT_UNPLACED);

  /**
   * What one claimant would get, and who would be stopped for it.
   *
   * @param victims in name order; none if it uses room that is free, or that others' victims leave
   */
  public record Claim(Decision pending, List<Share> clusters, List<WorkloadId> victims) {}

  private final RebalancePlan working;
  private final Map<WorkloadId, Decision> planned = new LinkedHashMap<>();
  private final List<List<Item>> contenders;
  private final Relocator relocator;
  private final PlanOptions options;
  private final Deadline deadline;

  /** Whether the decision leaves a binding pending that the rules allow to preempt. */
  public static boolean entitled(Decision decision, Rulings rulings) {
    return decision.status() == Status.PENDING
        && rulings.binds(decision.workload(), Verdict.Preempt.class);
  }

  /** The same, where more room could place it. */
  public static boolean claims(Decision decision, Rulings rulings) {
    return entitled(decision, rulings) && !INCURABLE.contains(decision.causeType());
  }

  /**
   * @param plan decisions on some of the fleet, of which at least one {@link #claims}. Any running
   *     workload may be a victim, even one that is held only because it is not in that batch
   */
  public Preemption(Fleet fleet, Rulings rulings, List<Decision> plan, PlanOptions options) {
    this.options = options.started();
    deadline = new Deadline(this.options);
    int lowest =
        plan.stream()
            .filter(each -> claims(each, rulings))
            .mapToInt(Decision::priority)
            .min()
            .orElse(Integer.MAX_VALUE);
    plan.stream()
        .filter(each -> claims(each, rulings) || (starts(each) && each.priority() >= lowest))
        .forEach(each -> planned.put(each.workload().id(), each));
    Problem problem =
        new Problem(
            fleet,
            rulings.within(ClosedClusters.toVoluntaryMoves(fleet, rulings).scope(fleet)),
            stoppable(fleet),
            Catalogue.CONSTRAINTS);
    BitSet undecided = new BitSet();
    problem.movable().stream()
        .filter(item -> planned.containsKey(item.workload().id()))
        .forEach(item -> undecided.set(item.index()));
    working = new RebalancePlan(problem, undecided, Item::current, Budget.UNLIMITED, any -> false);
    relocator =
        new Relocator(working, item -> rulings.binds(item.workload(), Verdict.GrowOnly.class));
    contenders = working.byComponent(undecided.stream().mapToObj(problem.items()::get));
  }

  /** How preemption would place one claimant, with the plan's other work where it is put. */
  public static List<String> remedies(Fleet fleet, Rulings rulings, Plan plan, Decision claimant) {
    WorkloadId id = claimant.workload().id();
    Object gang = gangOrSelf(claimant, rulings);
    List<Decision> rivals =
        plan.decisions().stream()
            .filter(each -> starts(each) || gangOrSelf(each, rulings).equals(gang))
            .toList();
    Preemption preemption = new Preemption(fleet, rulings, rivals, PlanOptions.defaults());
    for (boolean later : List.of(false, true)) {
      Claim claim = preemption.admit(later).get(id);
      if (claim != null && !claim.victims().isEmpty()) {
        String victims = Obstacles.listed(claim.victims());
        return List.of(
            (later ? "wait until it may preempt " : "preempt ")
                + victims
                + ", and it goes to "
                + Obstacles.listed(claim.clusters()));
      }
    }
    return List.of();
  }

  private static Object gangOrSelf(Decision decision, Rulings rulings) {
    Verdict.Gang gang = Prevailing.gang(rulings.binding(decision.workload()));
    return gang == null ? decision.workload().id() : gang.name();
  }

  private static boolean starts(Decision decision) {
    return decision.changed() && !decision.workload().running();
  }

  private Scope stoppable(Fleet fleet) {
    Scope.Builder scope = Scope.builder();
    for (Workload each : fleet.workloads()) {
      if (each.running() && !planned.containsKey(each.id())) {
        scope
            .waive(each, verdict -> verdict.reason().scope() == ScopeReason.OUTSIDE_BATCH)
            .replan(each, ScopeReason.MOVABLE.reason());
      }
    }
    return scope.build();
  }

  /**
   * The verified decisions on the victims, and on what starts; none if nobody can be stopped now to
   * any avail. Ask this once.
   *
   * @param roomier whether the fleet has more room than the plan saw, so that a claimant may start
   *     with no victim
   */
  public List<Decision> decisions(boolean roomier) {
    Map<WorkloadId, Claim> claims = admit(false);
    if (victims().isEmpty()
        && !(roomier && claims.values().stream().anyMatch(each -> !starts(each.pending())))) {
      return List.of();
    }
    List<Wave> waves = working.order().waves();
    Waves.verify(working.problem(), working::layout, waves, false);
    return RebalanceDecisions.ofChanges(working, waves).stream()
        .map(each -> naming(each, claims.get(each.workload().id())))
        .toList();
  }

  private static Decision naming(Decision decision, @Nullable Claim claim) {
    return claim == null || claim.victims().isEmpty()
        ? decision
        : decision.toBuilder().preempts(claim.victims()).build();
  }

  /**
   * What the claimants that are still pending would get.
   *
   * @param later whether to count on those that may not be stopped yet
   */
  public List<Claim> claims(boolean later) {
    return admit(later).values().stream()
        .filter(each -> each.pending().status() == Status.PENDING)
        .toList();
  }

  /** Those that the plan places keep their room, unless a higher priority needs it. */
  private Map<WorkloadId, Claim> admit(boolean later) {
    Map<WorkloadId, Claim> claims = new LinkedHashMap<>();
    Preemptor preemptor = new Preemptor(working, relocator, later);
    Set<List<Object>> hopeless = new HashSet<>();
    for (List<Item> items : inTurn()) {
      List<Object> looks = PlacePendingObjective.looks(items);
      if (!working.pending(items.get(0)) || hopeless.contains(looks) || deadline.getAsBoolean()) {
        continue;
      }
      Set<WorkloadId> before = victims();
      Rounds rounds = new Rounds(working, List.of(), true, options, deadline);
      if (adopt(items)
          || relocator.relay(items, Relocator.Latitude.ANY, Move.PENDING)
          || (preemptor.entitled(items) && preemptor.place(items, Move.PENDING, rounds))) {
        List<WorkloadId> stopped =
            victims().stream().filter(id -> !before.contains(id)).sorted().toList();
        for (Item item : items) {
          List<Share> clusters = working.problem().sharesOf(item, working.layout(item));
          claims.put(item.workload().id(), new Claim(plannedFor(item), clusters, stopped));
        }
      } else if (preemptor.entitled(items)) {
        hopeless.add(looks);
      }
    }
    return claims;
  }

  private List<List<Item>> inTurn() {
    return contenders.stream()
        .sorted(
            Comparator.comparingInt((List<Item> items) -> items.get(0).tier())
                .thenComparing(items -> !starts(plannedFor(items.get(0)))))
        .toList();
  }

  private boolean adopt(List<Item> items) {
    return items.stream().map(this::plannedFor).allMatch(Preemption::starts)
        && working.relocate(
            items,
            item -> Move.PENDING,
            (item, was) -> working.ledger().admit(item, plannedLayout(item)));
  }

  private Layout plannedLayout(Item item) {
    Layout layout = working.problem().layoutOf(item.workload(), plannedFor(item).clusters());
    return layout.under(item.termOf(layout));
  }

  private Decision plannedFor(Item item) {
    return Objects.requireNonNull(planned.get(item.workload().id()));
  }

  private Set<WorkloadId> victims() {
    return working.changed().stream()
        .filter(item -> !working.layout(item).placed())
        .map(item -> item.workload().id())
        .collect(Collectors.toSet());
  }
}
