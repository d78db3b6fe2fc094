package dev.berth.adapters.loop;

import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.verdict.QueueTurn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lines of waiting bindings that need the same room. If one finds none, nobody behind it would, so
 * only the front of each line is planned, and a retry costs what there are lines.
 */
final class Lines {
  /** How many times as many of a line are added, once all that were planned have found room. */
  private static final int GROWTH = 3;

  private record InLine(QueueTurn turn, Line line) {}

  /** Equal only to itself, since comparing keys is slow. */
  private static final class Line {
    final Object key;
    final TreeSet<QueueTurn> turns = new TreeSet<>();

    Line(Object key) {
      this.key = key;
    }

    Stream<WorkloadId> ids() {
      return turns.stream().map(QueueTurn::id);
    }
  }

  private final Map<WorkloadId, InLine> members = new HashMap<>();
  private final Map<Object, Line> lines = new HashMap<>();
  private final Consumer<WorkloadId> nowFirst;

  Lines() {
    this(id -> {});
  }

  /**
   * @param nowFirst is told of a binding when the one before it leaves the front
   */
  Lines(Consumer<WorkloadId> nowFirst) {
    this.nowFirst = nowFirst;
  }

  /** Adds a binding that is in no line. */
  void add(Object key, QueueTurn turn) {
    Line line = lines.computeIfAbsent(key, Line::new);
    line.turns.add(turn);
    members.put(turn.id(), new InLine(turn, line));
  }

  void remove(WorkloadId id) {
    boolean first = !follows(id);
    InLine member = members.remove(id);
    if (member != null) {
      member.line.turns.remove(member.turn);
      if (member.line.turns.isEmpty()) {
        lines.remove(member.line.key);
      } else if (first) {
        nowFirst.accept(member.line.turns.first().id());
      }
    }
  }

  void clear() {
    members.clear();
    lines.clear();
  }

  /** That of its line; null if it is in none. */
  @Nullable Object keyOf(WorkloadId id) {
    InLine member = members.get(id);
    return member == null ? null : member.line.key;
  }

  boolean has(WorkloadId id) {
    return members.containsKey(id);
  }

  /** Whether another goes before it in its line. */
  boolean follows(WorkloadId id) {
    InLine member = members.get(id);
    return member != null && !member.line.turns.first().id().equals(id);
  }

  Stream<WorkloadId> firsts() {
    return lines.values().stream().map(line -> line.turns.first().id());
  }

  /** All but the first so many of each line. */
  Stream<WorkloadId> after(int front) {
    return lines.values().stream().flatMap(line -> line.ids().skip(front));
  }

  /** The next of each line in which some got somewhere, and none at the front failed to. */
  List<WorkloadId> behind(List<Decision> planned, Predicate<Decision> gotSomewhere) {
    Map<WorkloadId, Boolean> outcomes = new HashMap<>();
    Map<Line, Integer> successes = new HashMap<>();
    for (Decision decision : planned) {
      InLine member = members.get(decision.workload().id());
      if (member != null) {
        boolean success = gotSomewhere.test(decision);
        outcomes.put(member.turn.id(), success);
        successes.merge(member.line, success ? 1 : 0, Integer::sum);
      }
    }
    List<WorkloadId> next = new ArrayList<>();
    successes.forEach(
        (line, count) -> {
          if (line.ids().takeWhile(outcomes::containsKey).allMatch(outcomes::get)) {
            line.ids()
                .filter(id -> !outcomes.containsKey(id))
                .limit((long) GROWTH * count)
                .forEach(next::add);
          }
        });
    return next;
  }
}
