package dev.berth.benchmarks.micro;

import dev.berth.engine.constraint.Catalogue;
import dev.berth.engine.layout.LayoutFinder;
import dev.berth.engine.layout.LayoutRequest;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** The steps that the search's moves are made of, on a nearly full fleet. Each undoes itself. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init")
public class MoveEvaluation {
  private Ledger ledger;
  private LayoutFinder finder;
  private List<Item> placed;
  private int turn;

  @Setup
  public void fill() throws IOException {
    Planted planted = Planted.named("3000x100");
    Problem problem =
        new Problem(
            planted.fleet(), planted.rules().evaluate(planted.fleet()), Catalogue.CONSTRAINTS);
    ledger = new Ledger(problem);
    finder = new LayoutFinder(ledger);
    for (Item item : problem.movable()) {
      Layout nowhere = ledger.lift(item);
      ledger.land(
          item, Objects.requireNonNullElse(finder.natural(item, LayoutRequest.QUICK), nowhere));
    }
    placed = problem.movable().stream().filter(item -> ledger.layout(item).placed()).toList();
  }

  private Item next() {
    turn = (turn + 1) % placed.size();
    return placed.get(turn);
  }

  /** Checks one layout against every verdict, and books it. */
  @Benchmark
  public @Nullable Layout check() {
    Item item = next();
    Layout own = ledger.lift(item);
    Layout checked = ledger.validate(item, own);
    ledger.land(item, own);
    return checked;
  }

  /** Finds the best layout that is valid, given where all others are. */
  @Benchmark
  public @Nullable Layout relocate() {
    Item item = next();
    Layout own = ledger.lift(item);
    Layout found = finder.natural(item, LayoutRequest.QUICK);
    ledger.land(item, own);
    return found;
  }
}
