package dev.berth.engine.constraint;

import ai.timefold.solver.core.api.score.Score;
import ai.timefold.solver.core.api.score.stream.Constraint;
import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import dev.berth.engine.problem.Constraints;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Profile;
import dev.berth.engine.problem.Supply;
import dev.berth.engine.problem.UnenforcedRule;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every constraint that a plan keeps to. The ledger, Timefold and explanations all ask this list.
 */
public final class Catalogue implements Constraints {
  public static final RunningCopies RETENTION = new RunningCopies();

  /** Of one binding, in the order in which their reasons are given. */
  static final List<BindingConstraint> OWN =
      List.of(
          new Eligibility(),
          new FrozenClusters(),
          new ReplicaCount(),
          new DomainSpread(),
          RETENTION,
          new ClusterBounds(),
          new DomainCeiling(),
          new DomainSkew(),
          new FixedWeights());

  /** Reservations rest on capacity. Nodes come last, since finding them costs the most. */
  static final List<SharedConstraint> SHARED =
      List.of(
          new ClusterCapacity(),
          new RetainedCapacity(),
          new UsageLimits(),
          new CostLimits(),
          new GroupAffinity(true),
          new GroupAffinity(false),
          new GroupSpread(),
          new RequiredBeside(),
          new OpenClusters(),
          new WholeGangs(),
          new NodeCapacity());

  /** Those that replicas are shifted between domains to meet. */
  private static final List<BindingConstraint> ON_SPLIT =
      List.of(new ClusterBounds(), new DomainCeiling(), new DomainSkew(), new FixedWeights());

  static final List<PlanConstraint> ALL =
      Stream.<PlanConstraint>concat(OWN.stream(), SHARED.stream()).toList();

  /** What a {@link Problem} is made with. */
  public static final Constraints CONSTRAINTS = new Catalogue();

  private Catalogue() {}

  /**
   * The constraints over {@link Assignment}s. Each unit of a breach costs {@code hard}, which may
   * be of any score type that holds longs.
   */
  public static <S extends Score<S>> List<Constraint> streams(ConstraintFactory factory, S hard) {
    return ALL.stream()
        .map(
            each ->
                each.breaches(factory)
                    .filter(breach -> breach.size() > 0)
                    .penalizeLong(hard, Breach::size)
                    .justifyWith((breach, score) -> breach)
                    .asConstraint(each.name))
        .toList();
  }

  /** The sum of a layout's breaches of the item's own verdicts. */
  static long breach(Item item, Layout layout, IntPredicate open) {
    return sum(OWN, item, layout, open);
  }

  /** The same for its bounds, ceilings, skews and weights alone. */
  public static long splitBreach(Item item, Layout layout, IntPredicate open) {
    return sum(ON_SPLIT, item, layout, open);
  }

  private static long sum(
      List<BindingConstraint> constraints, Item item, Layout layout, IntPredicate open) {
    long sum = 0;
    for (BindingConstraint constraint : constraints) {
      sum += constraint.measure(item, layout, open);
    }
    return sum;
  }

  @Override
  public boolean prune(Verdict verdict, Profile.Pruning pruning) {
    boolean enough = true;
    for (BindingConstraint constraint : OWN) {
      enough &= !constraint.reads(verdict) || constraint.prune(verdict, pruning);
    }
    return enough;
  }

  @Override
  public void addRows(Supply.RowBuilder rows, List<Item> items, Rulings rulings) {
    SHARED.forEach(constraint -> constraint.addRows(rows, items, rulings));
  }

  @Override
  public boolean allow(Item item, Layout layout, IntPredicate open) {
    for (int i = 0; i < OWN.size(); i++) {
      if (OWN.get(i).measure(item, layout, open) > 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public long unprunedBreach(Item item, Layout layout, IntPredicate open) {
    long sum = 0;
    for (BindingConstraint constraint : OWN) {
      for (Verdict verdict : item.profile().unpruned()) {
        if (constraint.reads(verdict)) {
          sum += constraint.measure(item, layout, open);
          break;
        }
      }
    }
    return sum;
  }

  @Override
  public long ownBreach(UnenforcedRule rule, Item item, Layout layout) {
    long sum = 0;
    for (int i = 0;
        layout.size() > 0 && rule.judges(item) && !item.finished() && i < OWN.size();
        i++) {
      sum += OWN.get(i).sizeUnder(rule, item, layout);
    }
    return sum;
  }

  /** Rounded breach by breach, so that a plan costs the same in whatever order it was booked. */
  @Override
  public long sharedBreach(
      UnenforcedRule rule, Ledger ledger, Item item, Layout layout, double rate) {
    long[] sum = {0};
    SharedConstraint.Excess excess =
        (before, after, unit, reason, cluster) ->
            sum[0] += Math.round(rate * after) - Math.round(rate * before);
    SHARED.forEach(each -> each.measure(rule, ledger, rule.counterpart(item), layout, excess));
    return sum[0];
  }

  @Override
  public @Nullable Layout admit(Ledger ledger, Item item, Layout layout) {
    Layout admitted = layout;
    for (int i = 0; admitted != null && i < SHARED.size(); i++) {
      admitted = SHARED.get(i).admit(ledger, item, admitted);
    }
    return admitted;
  }
}
