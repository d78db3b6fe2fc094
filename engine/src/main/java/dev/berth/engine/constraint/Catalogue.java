package dev.berth.engine.constraint;

import static ai.timefold.solver.core.api.score.stream.ConstraintCollectors.sumLong;
import static ai.timefold.solver.core.api.score.stream.ConstraintCollectors.toList;

import ai.timefold.solver.core.api.score.Score;
import ai.timefold.solver.core.api.score.stream.Constraint;
import ai.timefold.solver.core.api.score.stream.ConstraintFactory;
import ai.timefold.solver.core.api.score.stream.bi.BiConstraintStream;
import dev.berth.engine.constraint.ResidualCapacity.Account;
import dev.berth.engine.constraint.ResidualCapacity.Attendance;
import dev.berth.engine.constraint.ResidualCapacity.Charge;
import dev.berth.engine.problem.Apportionment;
import dev.berth.engine.problem.Breaches;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.ToLongBiFunction;

/** Every constraint that a plan must keep to. */
public final class Catalogue {
  private Catalogue() {}

  /**
   * The constraints over {@link Assignment}s. Each unit of a breach costs {@code hard}, which may
   * be of any score type that holds longs.
   */
  public static <S extends Score<S>> List<Constraint> streams(ConstraintFactory factory, S hard) {
    Map<String, ToLongBiFunction<Item, Layout>> own = new LinkedHashMap<>();
    own.put("deny", Breaches::denied);
    own.put("freeze", Breaches::frozen);
    own.put("divide", Breaches::replicas);
    own.put("weigh", (item, layout) -> Apportionment.misplaced(item, layout, surelyOpen(item)));
    own.put("spread", Breaches::spread);
    own.put("bound", Breaches::bounds);
    own.put("retain", Breaches::retention);
    own.put("skew", (item, layout) -> Breaches.skew(item, layout, surelyOpen(item)));
    List<Constraint> all = new ArrayList<>();
    own.forEach(
        (name, measure) ->
            all.add(
                factory
                    .forEach(Assignment.class)
                    .filter(
                        each ->
                            each.layout().placed()
                                && measure.applyAsLong(each.item(), each.layout()) > 0)
                    .penalizeLong(hard, each -> measure.applyAsLong(each.item(), each.layout()))
                    .asConstraint(name)));
    BiConstraintStream<Account, Long> totals =
        factory
            .forEach(Assignment.class)
            .flattenLast(each -> each.residualCapacity().charges(each.item(), each.layout()))
            .groupBy(Charge::account, sumLong(Charge::counted));
    for (ResidualCapacity.Kind kind : ResidualCapacity.Kind.values()) {
      all.add(
          totals
              .filter((account, sum) -> account.kind == kind && sum > account.room)
              .penalizeLong(hard, (account, sum) -> sum - account.room)
              .asConstraint(List.of("capacity", "nodes", "limit").get(kind.ordinal())));
    }
    for (boolean together : List.of(true, false)) {
      all.add(
          factory
              .forEach(Assignment.class)
              .filter(each -> !each.item().groups().isEmpty())
              .flattenLast(each -> each.residualCapacity().attendance(each.item(), each.layout()))
              .filter(
                  each ->
                      each.peers().group().hard() && each.peers().group().together() == together)
              .groupBy(Attendance::peers, toList())
              .penalizeLong(hard, ResidualCapacity::friction)
              .asConstraint(together ? "together" : "apart"));
    }
    return all;
  }

  private static IntPredicate surelyOpen(Item item) {
    return cluster -> item.groups().stream().noneMatch(Group::hard);
  }
}
