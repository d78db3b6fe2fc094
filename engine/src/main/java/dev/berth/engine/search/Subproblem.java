package dev.berth.engine.search;

import dev.berth.engine.objective.Objective;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What one run of Timefold decides. All other bindings stay as they are.
 *
 * @param items the planning entities, in rank order
 * @param moves Berth's own moves, which a solver file names as {@link Moves}
 * @param stockValues for Timefold's stock moves: how an item would be booked on a layout, or null
 *     if the operation does not offer it that
 */
public record Subproblem(
    WorkingPlan plan,
    List<Item> items,
    List<Objective> objectives,
    List<OperationConstraint> constraints,
    Function<Effort, MoveFactory> moves,
    BiFunction<Item, Layout, @Nullable Booking> stockValues) {}
