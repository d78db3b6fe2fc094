package dev.berth.engine.search;

import dev.berth.engine.problem.Item;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A supply of moves. Each is drafted on the working plan as the steps so far have left it, and
 * Timefold scores it and takes it or not.
 */
@FunctionalInterface
public interface MoveFactory {
  /** One try at a move. */
  @FunctionalInterface
  interface Attempt {
    /** Changes the working plan, and is true if that is a move. The caller takes it back. */
    boolean draft();
  }

  MoveFactory NONE = () -> null;

  /** Null once it has no more. */
  @Nullable Attempt next();

  /** Timefold has taken a step, with this factory's move or any other. */
  default void stepTaken(Collection<Item> moved) {}

  static MoveFactory of(Attempt... attempts) {
    Iterator<Attempt> left = List.of(attempts).iterator();
    return () -> left.hasNext() ? left.next() : null;
  }

  static MoveFactory inTurn(MoveFactory... factories) {
    return each(() -> List.of(factories), factory -> factory);
  }

  /** The moves for each of some things, which are listed when the first move is asked for. */
  static <T> MoveFactory each(Supplier<List<T>> things, Function<T, MoveFactory> moves) {
    return chain(
        new Supplier<>() {
          private @Nullable Iterator<T> left;

          @Override
          public @Nullable MoveFactory get() {
            left = left == null ? things.get().iterator() : left;
            return left.hasNext() ? moves.apply(left.next()) : null;
          }
        });
  }

  /** A factory that is made when its first move is asked for. */
  static MoveFactory later(Supplier<MoveFactory> factory) {
    return each(() -> List.of(factory), Supplier::get);
  }

  /** One pass after another, until Timefold takes no move of one. */
  static MoveFactory whileTaken(WorkingPlan plan, Supplier<MoveFactory> pass) {
    long[] commits = {-1};
    return chain(
        () -> {
          boolean again = commits[0] != plan.commits();
          commits[0] = plan.commits();
          return again ? pass.get() : null;
        });
  }

  /** Asks for another factory whenever one runs out, until it is given null. */
  static MoveFactory chain(Supplier<@Nullable MoveFactory> factories) {
    return new MoveFactory() {
      private @Nullable MoveFactory current = NONE;

      @Override
      public @Nullable Attempt next() {
        for (; current != null; current = factories.get()) {
          Attempt attempt = current.next();
          if (attempt != null) {
            return attempt;
          }
        }
        return null;
      }
    };
  }
}
