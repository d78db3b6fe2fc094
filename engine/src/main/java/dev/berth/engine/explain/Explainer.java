package dev.berth.engine.explain;

import dev.berth.engine.constraint.Obstacles;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.plan.Obstacle;
import dev.berth.engine.plan.Plan;
import dev.berth.engine.plan.QueuePlace;
import dev.berth.engine.plan.Status;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Plural;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.problem.Spread;
import dev.berth.engine.problem.Term;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.QueueTurn;
import dev.berth.engine.verdict.Verdict;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Explains one decision, with every other binding where the plan has it. */
public final class Explainer {
  private final Ledger ledger;
  private final Problem problem;
  private final Item item;
  private final Decision decision;
  private final Layout layout;
  private final Obstacles obstacles;

  private Explainer(Ledger ledger, Item item, Decision decision) {
    this.ledger = ledger;
    this.item = item;
    this.decision = decision;
    problem = ledger.problem();
    layout = ledger.lift(item);
    obstacles = new Obstacles(ledger, item);
  }

  /**
   * Explains a decision of a plan for this problem.
   *
   * @throws IllegalArgumentException if the fleet has no such workload
   */
  public static Explanation explain(Problem problem, Plan plan, WorkloadId id) {
    Item item =
        problem.items().stream()
            .filter(each -> each.workload().id().equals(id))
            .findFirst()
            .orElseThrow(() -> new IllegalArgumentException("there is no binding " + id));
    Decision decision = plan.decisions().get(item.index());
    return new Explainer(replay(problem, plan), item, decision)
        .explanation(queuePlace(problem, plan, decision));
  }

  private static @Nullable QueuePlace queuePlace(Problem problem, Plan plan, Decision own) {
    Function<Decision, QueueTurn> turn =
        each -> QueueTurn.of(each.workload(), each.priority(), problem.admission());
    if (!QueuePlace.waits(own)) {
      return null;
    }
    List<QueueTurn> queue =
        plan.decisions().stream().filter(QueuePlace::waits).map(turn).sorted().toList();
    return QueuePlace.of(
        own.workload().id(), queue.subList(0, queue.indexOf(turn.apply(own))), queue.size(), null);
  }

  private static Ledger replay(Problem problem, Plan plan) {
    Ledger ledger = new Ledger(problem);
    for (Item item : problem.movable()) {
      if (plan.decisions().get(item.index()).changed()) {
        ledger.lift(item);
        Layout planned = planned(problem, item, plan);
        ledger.land(item, Objects.requireNonNullElse(ledger.seat(item, planned), planned));
      }
    }
    return ledger;
  }

  /** The item's layout in the plan. One that does not change is not placed. */
  public static Layout planned(Problem problem, Item item, Plan plan) {
    Decision decision = plan.decisions().get(item.index());
    if (!decision.changed()) {
      return item.current();
    }
    int term =
        IntStream.range(0, item.profile().terms().size())
            .filter(each -> item.profile().terms().get(each).name().equals(decision.term()))
            .findFirst()
            .orElse(0);
    return problem.layoutOf(item.workload(), decision.clusters()).under(term);
  }

  private Explanation explanation(@Nullable QueuePlace queue) {
    if (!item.workload().hasPlacement()) {
      String why =
          decision.reason().isEmpty()
              ? "It is a dependency, and follows "
                  + Obstacles.listed(item.workload().requiredBy())
                  + "."
              : sentence(decision.reason());
      return new Explanation(
          decision, List.of(why), List.of(), List.of(), List.of(), List.of(), queue);
    }
    List<Explanation.OnCluster> clusters =
        IntStream.range(0, problem.clusterIndex().size()).mapToObj(this::onCluster).toList();
    if (decision.status() != Status.PENDING) {
      return new Explanation(
          decision, grounds(), clusters, decision.drift(), List.of(), List.of(), queue);
    }
    Finding finding = GangDiagnosis.of(ledger, new LayoutFinder(ledger), item);
    Remedies remedies = new Remedies(ledger, item);
    return new Explanation(
        decision,
        grounds(),
        clusters,
        List.of(new Obstacle("", finding.rule(), finding.text(), finding.curable())),
        remedies.remedies(),
        remedies.conflicts(),
        queue);
  }

  private List<String> grounds() {
    List<String> why = new ArrayList<>();
    Verdict.Replan replan = Prevailing.replan(problem.rulings().binding(item.workload()));
    if (decision.status() == Status.SUSPENDED) {
      String rule = decision.rule().isEmpty() ? "" : " (" + decision.rule() + ")";
      why.add("It is suspended: " + decision.reason() + rule + ".");
    } else if (item.finished()) {
      why.add("It stays: " + decision.reason() + " (" + decision.rule() + ").");
    } else if (item.role() != Item.Role.OPEN) {
      why.add("It is settled: no rule asks for it to be planned again, so it keeps its clusters.");
    } else if (replan != null && item.workload().running()) {
      why.add("It is planned again because " + replan.reason().cited() + ".");
    }
    why.add(division());
    if (problem.tariff().any() && layout.size() > 0) {
      why.add("It costs " + new LayoutPrices(ledger, item, layout).cited() + ".");
    }
    if (!decision.term().isEmpty() && decision.status() != Status.PENDING) {
      why.add("It uses the affinity term " + decision.term() + ".");
    }
    for (Spread spread : item.profile().spreads()) {
      why.add(
          "By %s it needs %s: %s."
              .formatted(spread.domains().topology(), spread.range(), spread.reason().cited()));
    }
    problem.rulings().binding(item.workload()).stream()
        .sorted(
            Comparator.comparing((Verdict each) -> !(each instanceof Verdict.Priority))
                .thenComparing(each -> each.getClass().getName()))
        .map(this::effect)
        .filter(Objects::nonNull)
        .distinct()
        .forEach(why::add);
    for (Verdict.Balance balance : problem.rulings().fleetWide(Verdict.Balance.class)) {
      String use = balance.weight() > 0 ? "Even" : "Packed";
      why.add(
          "%s use of %s is preferred: %s."
              .formatted(use, balance.resource(), balance.reason().cited()));
    }
    Verdict.Admission order = problem.admission();
    if (order != null && item.role() == Item.Role.OPEN) {
      why.add("Within a priority, " + order.reason().cited() + ".");
    }
    if (item.role() == Item.Role.OPEN
        && decision.status() != Status.PENDING
        && decision.difference().isEmpty()) {
      why.add("Karmada would make the same choice among the eligible clusters.");
    }
    return why;
  }

  private @Nullable String effect(Verdict verdict) {
    String effect;
    if (verdict instanceof Verdict.Priority) {
      effect = "Its priority is " + item.priority();
    } else if (verdict instanceof Verdict.Restart) {
      effect = "It is moved only as a last resort";
    } else if (verdict instanceof Verdict.NoDip) {
      effect = "No voluntary move may dip it";
    } else if (verdict instanceof Verdict.Unpreemptible spared) {
      effect = spared.temporary() ? "Nothing preempts it yet" : "Nothing preempts it";
    } else if (verdict instanceof Verdict.After after) {
      effect = "In a roll-out it starts after " + after.first();
    } else {
      effect = obstacles.effect(verdict);
    }
    return effect == null ? null : effect + ": " + verdict.reason().cited() + ".";
  }

  private String division() {
    if (!item.divided()) {
      return item.fanOut()
          ? "It goes whole to every eligible cluster with room"
              + (item.cappedCopies() ? ", as far as its ceilings allow." : ".")
          : "It goes whole to each cluster that its spread selects.";
    }
    if (item.units() == 1) {
      return "Its one replica goes to a single cluster.";
    }
    return "Its "
        + item.units()
        + " replicas are divided "
        + switch (item.profile().strategy()) {
          case AGGREGATED -> "over as few clusters as have the room.";
          case DYNAMIC -> "in proportion to free room.";
          default ->
              item.profile().verdicts(Verdict.Weight.class).isEmpty()
                  ? "evenly."
                  : "by fixed weights.";
        };
  }

  private Explanation.OnCluster onCluster(int cluster) {
    boolean chosen = layout.has(cluster);
    int wanted = chosen ? layout.unitsOn(cluster) : item.smallestShare();
    List<Obstacle> found = new ArrayList<>(obstacles.policy(cluster, wanted));
    if (!chosen) {
      if (found.isEmpty()) {
        found.addAll(obstacles.ofOneMoreCopy(layout, cluster));
      }
      found.addAll(obstacles.groups(cluster));
      String subject = wanted < item.minUnits() ? "each of its " + item.units() + " replicas " : "";
      for (Obstacle each : obstacles.room(cluster, wanted)) {
        found.add(new Obstacle(each.cluster(), each.rule(), subject + each.text(), each.curable()));
      }
    }
    Cluster own = problem.clusterIndex().cluster(cluster);
    List<String> notes = new ArrayList<>();
    for (Verdict.Prefer prefer : item.profile().verdicts(Verdict.Prefer.class)) {
      if (prefer.cluster().matches(own)) {
        BigDecimal weight = BigDecimal.valueOf(prefer.weight(), 3).stripTrailingZeros();
        notes.add("preference " + weight.toPlainString() + ": " + prefer.reason().cited());
      }
    }
    if (item.profile().weight(cluster) > 0) {
      notes.add("weight " + item.profile().weight(cluster));
    }
    long room = ledger.room(item, cluster, true);
    if (found.isEmpty() && item.units() > 0 && room < Integer.MAX_VALUE) {
      notes.add(
          "room for " + Plural.count(room, item.workload().needs().wholeSet() ? "set" : "replica"));
    }
    if (found.isEmpty() && !chosen && layout.size() > 0) {
      if (problem.tariff().any() && room >= item.units()) {
        notes.add(
            (item.divided() ? "all of it" : "a single copy")
                + " would cost "
                + new LayoutPrices(ledger, item, Layout.single(cluster, item.units(), 0)).cited());
      }
      notes.add(whyNotNeeded(cluster));
    }
    return new Explanation.OnCluster(
        own.name(),
        chosen,
        item.workload().needs().wholeSet() ? 0 : layout.unitsOn(cluster),
        found,
        notes);
  }

  private String whyNotNeeded(int cluster) {
    if (!layout.placed()) {
      return "it stays where it runs";
    }
    Term term = item.profile().terms().get(layout.term());
    if (!term.has(cluster)) {
      return "only in another affinity term than " + term.name();
    }
    if (Arrays.stream(layout.clusters())
        .allMatch(used -> term.tiers()[used] < term.tiers()[cluster])) {
      return "an overflow cluster, and the earlier tiers have room";
    }
    if (item.rigid()
        && item.profile().weight(cluster) == 0
        && item.profile().weight(layout.clusters()[0]) > 0) {
      return "it has no weight";
    }
    int[] widened =
        IntStream.concat(Arrays.stream(layout.clusters()), IntStream.of(cluster)).toArray();
    for (Spread spread : item.profile().spreads()) {
      if (spread.domains().reachedBy(widened) > spread.max()) {
        return "eligible, but %s allows %s by %s, and others came first"
            .formatted(spread.reason().rule(), spread.range(), spread.domains().topology());
      }
    }
    return "eligible, but the division gave its replicas to others";
  }

  private static String sentence(String text) {
    return Character.toUpperCase(text.charAt(0)) + text.substring(1) + ".";
  }
}
