package dev.berth.engine.problem;

/**
 * Counts the pods of a shape that fit a cluster's nodes. A binary tree keeps the least and the most
 * room in each range of nodes, so a range that is full, or alike for the shape, takes one step.
 */
final class FitCounter {
  private static final int LEAF = 8;

  /** 4 GiB for each core. Any ratio is sound, and a usual one rules out the most. */
  private static final long BYTES_PER_MILLICORE = 1L << 22;

  private final NodePool pool;
  private final long[] free;
  private final int width;
  private final int size;
  private final int leaves;
  private final boolean[] summarised;

  /** By range: each resource, then the kind of node, then the scarcer of cpu and memory. */
  private final long[] least;

  private final long[] most;
  private int firstFit;
  private long steps;

  /** Reads the live array {@code free}. A node that stands for many is not counted. */
  FitCounter(NodePool pool, long[] free) {
    this.pool = pool;
    this.free = free;
    width = pool.resources();
    size = pool.size() > 0 && pool.collective(pool.size() - 1) ? pool.size() - 1 : pool.size();
    leaves = Integer.highestOneBit(Math.max(1, 2 * ((size + LEAF - 1) / LEAF) - 1));
    summarised = new boolean[2 * leaves];
    least = new long[2 * leaves * (width + 2)];
    most = new long[least.length];
  }

  void changed(int node) {
    for (int range = leaves + node / LEAF; node < size && summarised[range]; range /= 2) {
      summarised[range] = false;
    }
  }

  /** The count, or any part of it that is {@code enough}. */
  long count(PodShape shape, boolean[] accepted, long enough) {
    summarise(1);
    firstFit = size;
    long scarcer = scarcer(shape.amountOf(pool.cpu()), shape.amountOf(pool.memory()));
    return count(shape, accepted, enough, scarcer, 1, 0, leaves * LEAF);
  }

  /** No earlier node had room in the last count. */
  int firstFit() {
    return firstFit;
  }

  /** How many ranges and nodes all counts have looked at. */
  long steps() {
    return steps;
  }

  private long count(
      PodShape shape,
      boolean[] accepted,
      long enough,
      long scarcer,
      int range,
      int from,
      int span) {
    steps++;
    int at = range * (width + 2);
    int to = Math.min(size, from + span);
    long each = from >= to || most[at + width + 1] < scarcer ? 0 : shape.fit(most, at);
    if (each == 0) {
      return 0;
    }
    long surely = allAccepted(accepted, at) ? shape.fit(least, at) * (to - from) : 0;
    if (surely == each * (to - from) || surely >= enough) {
      firstFit = Math.min(firstFit, from);
      return surely;
    }
    long count = 0;
    if (range < leaves) {
      int half = span / 2;
      count = count(shape, accepted, enough, scarcer, 2 * range, from, half);
      return count >= enough
          ? count
          : count
              + count(shape, accepted, enough - count, scarcer, 2 * range + 1, from + half, half);
    }
    steps += to - from;
    for (int node = from; node < to; node++) {
      count += accepted[pool.kindOf(node)] ? shape.fit(free, node * width) : 0;
    }
    firstFit = count > 0 ? Math.min(firstFit, from) : firstFit;
    return count;
  }

  private boolean allAccepted(boolean[] accepted, int at) {
    for (int kind = (int) least[at + width]; kind <= most[at + width]; kind++) {
      if (!accepted[kind]) {
        return false;
      }
    }
    return true;
  }

  private void summarise(int range) {
    if (summarised[range]) {
      return;
    }
    summarised[range] = true;
    int columns = width + 2;
    if (range < leaves) {
      summarise(2 * range);
      summarise(2 * range + 1);
    }
    for (int column = 0; column < columns; column++) {
      long low = Long.MAX_VALUE;
      long high = 0;
      if (range < leaves) {
        int left = 2 * range * columns + column;
        low = Math.min(least[left], least[left + columns]);
        high = Math.max(most[left], most[left + columns]);
      } else {
        int from = (range - leaves) * LEAF;
        for (int node = from; node < Math.min(size, from + LEAF); node++) {
          long value =
              column < width
                  ? free(node, column)
                  : column == width
                      ? pool.kindOf(node)
                      : scarcer(free(node, pool.cpu()), free(node, pool.memory()));
          low = Math.min(low, value);
          high = Math.max(high, value);
        }
      }
      least[range * columns + column] = low;
      most[range * columns + column] = high;
    }
  }

  private long free(int node, int resource) {
    return resource < 0 ? 0 : free[node * width + resource];
  }

  /** Some full nodes lack cpu and others memory, so neither maximum alone shows a full range. */
  private static long scarcer(long millicores, long bytes) {
    return Math.min(Amounts.times(millicores, BYTES_PER_MILLICORE), bytes);
  }
}
