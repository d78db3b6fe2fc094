package dev.berth.engine.search;

import static ai.timefold.solver.core.api.score.stream.ConstraintCollectors.sumLong;
import static ai.timefold.solver.core.api.score.stream.ConstraintCollectors.toList;

import ai.timefold.solver.core.api.score.buildin.bendablebigdecimal.BendableBigDecimalScore;
import ai.timefold.solver.core.api.score.stream.Constraint;
import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import ai.timefold.solver.core.api.score.stream.ConstraintProvider;
import ai.timefold.solver.core.api.score.stream.bi.BiConstraintStream;
import ai.timefold.solver.core.api.score.stream.uni.UniConstraintStream;
import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.constraint.ResidualCapacity;
import dev.berth.engine.constraint.ResidualCapacity.Account;
import dev.berth.engine.constraint.ResidualCapacity.Attendance;
import dev.berth.engine.constraint.ResidualCapacity.Charge;
import dev.berth.engine.layout.LayoutCost;
import dev.berth.engine.layout.PreferenceCost;
import java.math.BigDecimal;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The catalogue's constraints, then what is optimised, in strict order. */
public final class BatchConstraints implements ConstraintProvider {
  static final int SOFT_LEVELS = 9;

  private static final BendableBigDecimalScore HARD =
      BendableBigDecimalScore.ofHard(1, SOFT_LEVELS, 0, BigDecimal.ONE);
  private static final BendableBigDecimalScore PLACED = soft(0);
  private static final BendableBigDecimalScore GUIDE = soft(1);
  private static final BendableBigDecimalScore AGE = soft(2);
  private static final BendableBigDecimalScore COMPLETENESS = soft(3);
  private static final BendableBigDecimalScore GROWTH = soft(4);
  private static final BendableBigDecimalScore RANK = soft(5);
  private static final BendableBigDecimalScore MOVES = soft(6);
  private static final BendableBigDecimalScore PREFERENCE = soft(7);
  private static final BendableBigDecimalScore NEARNESS = soft(8);

  private static BendableBigDecimalScore soft(int level) {
    return BendableBigDecimalScore.ofSoft(1, SOFT_LEVELS, level, BigDecimal.ONE);
  }

  @Override
  public Constraint[] defineConstraints(ConstraintFactory factory) {
    return Stream.concat(
            Catalogue.streams(factory, HARD).stream(),
            Stream.of(
                prioritize(factory),
                complete(factory),
                guide(factory),
                age(factory),
                partial(factory),
                headroom(factory),
                futureNodes(factory),
                alternative(factory),
                moves(factory),
                prefer(factory),
                preferGroup(factory),
                level(factory),
                pack(factory),
                nearKarmada(factory)))
        .toArray(Constraint[]::new);
  }

  Constraint prioritize(ConstraintFactory factory) {
    return factory
        .forEach(Choice.class)
        .filter(Choice::pending)
        .penalizeBigDecimal(PLACED, choice -> choice.round().tierWeight(choice.item()))
        .asConstraint("prioritize");
  }

  /**
   * While refining, an older equal comes first, and {@link Completeness#refines} holds the line.
   */
  Constraint complete(ConstraintFactory factory) {
    return factory
        .forEach(Choice.class)
        .filter(choice -> choice.round().goal() != Round.Goal.REFINE && missing(choice) > 0)
        .penalizeBigDecimal(
            PLACED,
            choice ->
                choice
                    .round()
                    .missingWeight(choice.item())
                    .multiply(BigDecimal.valueOf(missing(choice))))
        .asConstraint("complete");
  }

  private static long missing(Choice choice) {
    return choice.round().completeness().missing(choice.item(), choice.layout());
  }

  Constraint guide(ConstraintFactory factory) {
    return penalize(
        factory.forEach(Choice.class),
        "guide",
        GUIDE,
        choice -> choice.round().guide(choice.item(), choice.layout()));
  }

  Constraint age(ConstraintFactory factory) {
    return refining(factory)
        .filter(Choice::pending)
        .penalizeBigDecimal(AGE, Choice::seniority)
        .asConstraint("age");
  }

  Constraint partial(ConstraintFactory factory) {
    return refining(factory)
        .filter(choice -> reference(choice).shortfall(choice.item(), choice.layout()) > 0)
        .penalizeBigDecimal(
            COMPLETENESS,
            choice ->
                choice
                    .round()
                    .tierWeight(choice.item())
                    .multiply(
                        BigDecimal.valueOf(
                            reference(choice).shortfall(choice.item(), choice.layout()))))
        .asConstraint("partial");
  }

  Constraint headroom(ConstraintFactory factory) {
    return wishfulCharges(factory)
        .filter(charge -> charge.account().headroom > 0)
        .groupBy(Charge::account, sumLong(Charge::counted))
        .penalizeBigDecimal(
            GROWTH,
            (account, sum) ->
                BigDecimal.valueOf(
                    PreferenceCost.growth(account.room - sum, account.headroom)
                        - PreferenceCost.growth(account.room, account.headroom)))
        .asConstraint("headroom");
  }

  Constraint futureNodes(ConstraintFactory factory) {
    return penalize(
        refining(factory),
        "future nodes",
        GROWTH,
        choice ->
            LayoutCost.podsOnFutureNodes(
                choice.round().setting().ledger().problem().supply(), choice.layout()));
  }

  Constraint alternative(ConstraintFactory factory) {
    return penalize(
        refining(factory),
        "alternative",
        RANK,
        choice -> reference(choice).rank(choice.item(), choice.layout()));
  }

  Constraint moves(ConstraintFactory factory) {
    return penalize(
        refining(factory),
        "moves",
        MOVES,
        choice -> reference(choice).moved(choice.item(), choice.layout()));
  }

  Constraint prefer(ConstraintFactory factory) {
    return penalize(
        refining(factory),
        "prefer",
        PREFERENCE,
        choice -> LayoutCost.dislike(choice.item(), choice.layout()));
  }

  Constraint preferGroup(ConstraintFactory factory) {
    return refining(factory)
        .flattenLast(
            choice -> choice.round().residualCapacity().attendance(choice.item(), choice.layout()))
        .filter(each -> !each.peers().group().hard())
        .groupBy(Attendance::peers, toList())
        .penalizeBigDecimal(
            PREFERENCE,
            (peers, members) -> BigDecimal.valueOf(ResidualCapacity.friction(peers, members)))
        .asConstraint("prefer group");
  }

  Constraint level(ConstraintFactory factory) {
    return balanced(factory, 1)
        .penalizeBigDecimal(PREFERENCE, BatchConstraints::imbalance)
        .asConstraint("level");
  }

  Constraint pack(ConstraintFactory factory) {
    return balanced(factory, -1)
        .rewardBigDecimal(PREFERENCE, BatchConstraints::imbalance)
        .asConstraint("pack");
  }

  Constraint nearKarmada(ConstraintFactory factory) {
    return penalize(
        refining(factory),
        "near Karmada",
        NEARNESS,
        choice -> reference(choice).distance(choice.item(), choice.layout()));
  }

  private static BiConstraintStream<Account, Long> balanced(ConstraintFactory factory, int sign) {
    return wishfulCharges(factory)
        .filter(charge -> sign * charge.account().balance > 0)
        .groupBy(Charge::account, sumLong(Charge::taken));
  }

  private static BigDecimal imbalance(Account account, long added) {
    return BigDecimal.valueOf(
        Math.round(
            PreferenceCost.imbalance(
                Math.abs(account.balance), Math.max(0, account.used), (double) added)));
  }

  private static Reference reference(Choice choice) {
    return choice.round().setting().reference();
  }

  private static UniConstraintStream<Choice> refining(ConstraintFactory factory) {
    return factory
        .forEach(Choice.class)
        .filter(choice -> choice.round().goal() == Round.Goal.REFINE);
  }

  private static UniConstraintStream<Charge> wishfulCharges(ConstraintFactory factory) {
    return charges(
        refining(factory)
            .filter(choice -> choice.round().setting().ledger().problem().hasAnyPreference()));
  }

  private static UniConstraintStream<Charge> charges(UniConstraintStream<Choice> choices) {
    return choices.flattenLast(
        choice -> choice.round().residualCapacity().charges(choice.item(), choice.layout()));
  }

  private static Constraint penalize(
      UniConstraintStream<Choice> choices,
      String name,
      BendableBigDecimalScore level,
      ToLongFunction<Choice> measure) {
    return choices
        .filter(choice -> measure.applyAsLong(choice) > 0)
        .penalizeBigDecimal(level, choice -> BigDecimal.valueOf(measure.applyAsLong(choice)))
        .asConstraint(name);
  }
}
