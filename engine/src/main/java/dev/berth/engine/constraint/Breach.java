package dev.berth.engine.constraint;

import ai.timefold.solver.core.api.score.stream.ConstraintJustification;
import dev.berth.engine.problem.Gang;
import dev.berth.engine.problem.Group;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.util.List;

/** Why Timefold penalises a plan. The size is in the constraint's own unit, and above 0. */
public interface Breach extends ConstraintJustification {
  long size();

  /** A layout breaks one of its binding's own verdicts. */
  record OfBinding(Item item, Layout layout, long size) implements Breach {}

  /** More is taken of an account than it holds. */
  record OfAccount(ResidualCapacity.Account account, long size) implements Breach {}

  /** Some members of a gang run without the others. */
  record OfGang(Gang gang, long size) implements Breach {}

  /** Joined groups are not where they must be. */
  record OfJoinedGroups(long size) implements Breach {}

  /** The members of some groups do not go with each other. */
  record OfGroups(List<Group> groups, long size) implements Breach {}
}
