package dev.berth.engine.explain;

import dev.berth.engine.constraint.Advisories;
import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.karmada.Baseline;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.Advisory;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.ClusterUse;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Status;
import dev.berth.engine.problem.Gang;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.NodeLedger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.StuckReplicas;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.ScopeReason;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Reads a finished ledger as one decision for each workload. */
public final class Decisions {
  private final Ledger ledger;
  private final Problem problem;
  private final LayoutFinder finder;
  private final BooleanSupplier overdue;
  private final Map<List<Object>, Finding> findings = new HashMap<>();

  public Decisions(Ledger ledger) {
    this(ledger, () -> false);
  }

  /** Once {@code overdue}, it no longer looks for the causes of pending work. */
  public Decisions(Ledger ledger, BooleanSupplier overdue) {
    this.overdue = overdue;
    this.ledger = ledger;
    problem = ledger.problem();
    finder = new LayoutFinder(ledger);
  }

  /** {@code departures} gives what Karmada made of an item, where that is known. */
  public List<Decision> ofPlan(Function<Item, @Nullable Departure> departures) {
    Map<Item, List<Advisory>> advisories = Advisories.of(ledger);
    List<Decision> decisions = new ArrayList<>();
    for (Item item : problem.items()) {
      Decision decision = withStuckReplicas(item, decide(item, departures.apply(item)));
      List<Advisory> own = advisories.get(item);
      decisions.add(own == null ? decision : decision.toBuilder().advisories(own).build());
    }
    List<Verdict.WriteCheck> checks = problem.rulings().fleetWide(Verdict.WriteCheck.class);
    return RefusedShrinks.noted(Dependencies.follow(List.copyOf(decisions)), checks);
  }

  /** The decisions on these items alone, none of which is a dependency. */
  public List<Decision> ofSome(List<Item> items) {
    Map<Item, List<Advisory>> advisories = Advisories.of(ledger);
    return items.stream()
        .map(
            item ->
                decide(item, null).toBuilder()
                    .advisories(advisories.getOrDefault(item, List.of()))
                    .build())
        .toList();
  }

  public List<Decision> ofBaseline(Baseline baseline) {
    return Dependencies.follow(
        problem.items().stream()
            .map(item -> ofBaseline(item, baseline.failure(item)).build())
            .toList());
  }

  private Decision.Builder ofBaseline(Item item, @Nullable String failure) {
    Layout layout = ledger.layout(item);
    if (failure == null) {
      return layout.placed() ? placed(item, layout) : fixed(item);
    }
    boolean stays = layout.equals(item.current()) && layout.size() > 0;
    return start(item, layout, Status.PENDING)
        .reason(failure)
        .cause(Cause.BASELINE_FAILS)
        .clusters(stays ? item.workload().clusters() : List.of());
  }

  private Decision decide(Item item, @Nullable Departure departure) {
    Layout layout = ledger.layout(item);
    String difference = departure == null ? "" : departure.describe(ledger, item, layout);
    boolean changedNeeds = item.workload().runningNeeds() != null;
    boolean mayExceedCaps = item.workload().running() && problem.supply().anyExceeded();
    boolean mayFallShort = item.fanOut() || layout.total() < item.units();
    boolean needsWords = changedNeeds || mayExceedCaps || !layout.placed() || mayFallShort;
    if (!needsWords || !item.workload().hasPlacement()) {
      return (layout.placed() ? placed(item, layout) : fixed(item)).difference(difference).build();
    }
    ledger.lift(item);
    Decision.Builder decision;
    if (layout.placed()) {
      decision = mayFallShort ? withShortfall(item, layout) : placed(item, layout);
    } else {
      decision = item.role() == Item.Role.OPEN ? pending(item) : fixed(item);
    }
    if (!layout.placed() && item.workload().running() && !item.finished()) {
      decision.drift(new Obstacles(ledger, item).drift(item.current()));
    } else if (layout.placed() && (changedNeeds || mayExceedCaps)) {
      decision.drift(new Obstacles(ledger, item).drift(layout));
    }
    ledger.land(item, layout);
    return decision.difference(difference).build();
  }

  private Decision withStuckReplicas(Item item, Decision decision) {
    List<Obstacle> drift = new ArrayList<>(decision.drift());
    for (StuckReplicas stuck : StuckReplicas.of(problem, item)) {
      int left = stuck.under(ledger.layout(item));
      if (left > 0) {
        drift.add(
            new Obstacle(
                problem.clusterIndex().cluster(stuck.cluster()).name(),
                stuck.reason().rule(),
                left < stuck.count()
                    ? left + " of its replicas still cannot start"
                    : stuck.reason().text(),
                true));
      }
    }
    return drift.size() == decision.drift().size()
        ? decision
        : decision.toBuilder().drift(drift).build();
  }

  private List<Verdict> verdicts(Item item) {
    return problem.rulings().binding(item.workload());
  }

  private Reason reasonOf(Item item, Class<? extends Verdict> given) {
    return Objects.requireNonNull(Prevailing.first(verdicts(item), given)).reason();
  }

  private Decision.Builder start(Item item, Layout layout, Status status) {
    return Decision.builder(item.workload(), status)
        .priority(item.priority())
        .clusters(problem.sharesOf(item, layout));
  }

  private Decision.Builder placed(Item item, Layout layout) {
    boolean same =
        item.workload().running()
            && problem.sharesOf(item, layout).equals(item.workload().clusters());
    return start(item, layout, same ? Status.KEPT : Status.PLACED)
        .term(item.profile().terms().get(layout.term()).name())
        .consequences(
            (same || !item.workload().running()) && item.workload().evictedFrom().isEmpty()
                ? List.of()
                : Consequences.of(item.workload(), verdicts(item), problem.sharesOf(item, layout)));
  }

  private Decision.Builder fixed(Item item) {
    Verdict.Hold hold = Prevailing.first(verdicts(item), Verdict.Hold.class);
    if (item.finished() && hold != null) {
      Reason why = reasonOf(item, Verdict.Finished.class);
      return start(item, item.current(), Status.KEPT)
          .rule(why.rule())
          .reason(why.text())
          .cause(Cause.FINISHED);
    }
    if (hold != null && hold.reason().scope() == ScopeReason.OUTSIDE_OPERATION) {
      return item.workload().running()
          ? start(item, item.current(), Status.KEPT)
          : start(item, item.current(), Status.PENDING)
              .reason(hold.reason().text())
              .cause(Cause.NOT_PLANNED);
    }
    return hold == null || (item.workload().running() && !item.workload().offLimits().isEmpty())
        ? start(item, item.current(), Status.KEPT)
        : start(item, item.current(), Status.SUSPENDED)
            .rule(hold.reason().rule())
            .reason(hold.reason().text())
            .cause(Cause.HELD);
  }

  private Decision.Builder pending(Item item) {
    Gang gang = GangDiagnosis.holdingBack(item);
    Finding finding =
        findings.computeIfAbsent(
            gang != null ? List.of(gang) : !item.hasPeers() ? item.likeness() : List.of(item),
            key ->
                overdue.getAsBoolean()
                    ? Finding.OUT_OF_TIME
                    : GangDiagnosis.of(ledger, finder, item));
    return start(item, item.current(), Status.PENDING)
        .rule(finding.rule())
        .cause(finding.cause(), finding.resource())
        .reason(finding.text());
  }

  private Decision.Builder withShortfall(Item item, Layout layout) {
    Decision.Builder decision = placed(item, layout);
    if (item.divided()) {
      Reason partial = reasonOf(item, Verdict.Partial.class);
      return decision
          .status(Status.PARTIAL)
          .rule(partial.rule())
          .cause(Cause.FEWER_REPLICAS)
          .reason(
              "there is room for %s of its %s replicas; %s"
                  .formatted(layout.total(), item.units(), partial.text()));
    }
    IntPredicate open = ledger.groups().openTo(item);
    int[] skipped =
        Arrays.stream(item.eligible(layout.term()))
            .filter(
                cluster ->
                    !layout.has(cluster)
                        && open.test(cluster)
                        && item.ceiling(cluster) >= item.units())
            .toArray();
    if (skipped.length == 0 || (item.cappedCopies() && layout.size() >= mostCopies(item, layout))) {
      return decision;
    }
    ledger.land(item, layout);
    Obstacles obstacles = new Obstacles(ledger, item);
    if (item.cappedCopies()) {
      int[] full =
          Arrays.stream(skipped)
              .filter(cluster -> !obstacles.room(cluster, item.units()).isEmpty())
              .toArray();
      skipped = full.length > 0 ? full : skipped;
    }
    List<Obstacle> first = obstacles.room(skipped[0], item.units());
    ledger.lift(item);
    List<String> names =
        Arrays.stream(skipped)
            .mapToObj(cluster -> problem.clusterIndex().cluster(cluster).name())
            .toList();
    String listed =
        String.join(", ", names.subList(0, Math.min(5, names.size())))
            + (names.size() > 5 ? " and " + (names.size() - 5) + " more" : "");
    return decision
        .status(Status.PARTIAL)
        .skipped(names)
        .cause(Cause.SKIPS_CLUSTERS)
        .rule(first.isEmpty() ? "" : first.get(0).rule())
        .reason(
            "skips "
                + listed
                + (first.isEmpty() ? "" : "; on " + names.get(0) + " it " + first.get(0).text()));
  }

  /** How many copies its ceilings would allow if every cluster had room. */
  private int mostCopies(Item item, Layout layout) {
    Layout most = finder.under(item, layout.term(), Remedies.boundless(LayoutRequest.QUICK));
    return most == null ? 0 : most.size();
  }

  /** Each cluster's use after the plan. */
  public List<ClusterUse> clusterUse() {
    Supply supply = problem.supply();
    List<ClusterUse> uses = new ArrayList<>();
    for (int cluster = 0; cluster < problem.clusterIndex().size(); cluster++) {
      Map<String, Quantity> added = new TreeMap<>();
      Map<String, Quantity> growth = new TreeMap<>();
      NodeLedger nodes = ledger.nodes(cluster);
      for (int resource = 0; resource < supply.resources().size(); resource++) {
        String name = supply.resources().get(resource);
        int row = supply.row(cluster, resource);
        long more = supply.free(row) - ledger.free(row) + supply.drift(row);
        // A cluster may have reported before the work started that now leaves it.
        more = Math.max(more, supply.free(row) + supply.drift(row) - supply.allocatable(row));
        if (more != 0 && supply.takesRoom(resource)) {
          added.put(name, Quantity.ofUnits(name, more));
        }
        long grown =
            Math.max(
                supply.headroom(row) - ledger.left(row), nodes == null ? 0 : nodes.grown(resource));
        if (grown > 0 && supply.takesRoom(resource)) {
          growth.put(name, Quantity.ofUnits(name, grown));
        }
      }
      Cluster before = problem.clusterIndex().cluster(cluster);
      uses.add(
          new ClusterUse(before, before.used().plus(Resources.of(added)), Resources.of(growth)));
    }
    return uses;
  }
}
