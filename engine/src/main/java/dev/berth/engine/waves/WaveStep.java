package dev.berth.engine.waves;

import dev.berth.engine.problem.Amounts;
import dev.berth.engine.problem.Item;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes that go in one wave, and which of them stop first. */
final class WaveStep {
  private final List<Change> changes;
  private final BitSet dipping = new BitSet();
  private boolean frees;
  private int[] rows = {};
  private long[] needs = {};

  WaveStep(List<Change> changes) {
    this.changes = changes;
    for (int i = 0; i < changes.size(); i++) {
      frees |= changes.get(i).frees();
      dipping.set(i, changes.get(i).dips());
    }
    reckon();
  }

  List<Change> changes() {
    return changes;
  }

  boolean dips(int position) {
    return dipping.get(position);
  }

  void dip(int position, boolean stopsFirst) {
    dipping.set(position, stopsFirst);
    reckon();
  }

  void dipAll() {
    dipping.set(0, changes.size());
    reckon();
  }

  /** Those that stop first only because nothing else could make way. */
  Stream<Item> forcedToDip() {
    return dipping.stream()
        .mapToObj(changes::get)
        .filter(change -> !change.dips())
        .map(Change::item);
  }

  boolean frees() {
    return frees;
  }

  /** The most that it holds of each row, beyond what it held before, while it runs or after. */
  private void reckon() {
    if (changes.size() == 1) {
      rows = changes.get(0).rows();
      needs = changes.get(0).amounts();
      return;
    }
    Map<Integer, long[]> midwayAndAfter = new TreeMap<>();
    for (int i = 0; i < changes.size(); i++) {
      Change change = changes.get(i);
      for (int k = 0; k < change.rows().length; k++) {
        long amount = change.amounts()[k];
        long[] sums = midwayAndAfter.computeIfAbsent(change.rows()[k], row -> new long[2]);
        sums[0] = Amounts.plus(sums[0], dipping.get(i) ? Math.min(0, amount) : Math.max(0, amount));
        sums[1] = Amounts.plus(sums[1], amount);
      }
    }
    rows = midwayAndAfter.keySet().stream().mapToInt(Integer::intValue).toArray();
    needs =
        midwayAndAfter.values().stream().mapToLong(sums -> Math.max(sums[0], sums[1])).toArray();
  }

  /** The first row of which it needs more than is left once {@code kept} is set aside, or -1. */
  int lacks(long[] left, long @Nullable [] kept) {
    for (int k = 0; k < rows.length; k++) {
      if (needs[k] > 0 && needs[k] > left[rows[k]] - (kept == null ? 0 : kept[rows[k]])) {
        return rows[k];
      }
    }
    return -1;
  }

  void addNeeds(long[] to, int sign) {
    for (int k = 0; k < rows.length; k++) {
      to[rows[k]] = Amounts.plus(to[rows[k]], sign * Math.max(0, needs[k]));
    }
  }

  /** What it has taken of the row when it is over. */
  long amountOf(int row) {
    return changes.stream().mapToLong(change -> change.amountOf(row)).reduce(0, Amounts::plus);
  }
}
