package dev.berth.engine.layout;

import dev.berth.engine.model.Workload;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Webster's method: each seat goes to the party with the highest {@code weight / (2 seats + 1)},
 * then to the one with fewer seats, then by name. The cost does not grow with the number of seats.
 */
public final class Webster {
  private final long[] weights;
  private final int[] names;
  private final int[] floors;
  private final int[] caps;
  private final boolean lastNameWins;
  private final int[] seats;

  private Webster(long[] weights, int[] names, int[] floors, int[] caps, boolean lastNameWins) {
    this.weights = weights;
    this.names = names;
    this.floors = floors;
    this.caps = caps;
    this.lastNameWins = lastNameWins;
    this.seats = floors.clone();
  }

  /**
   * A manifest gets its UID only when it is applied. Its name stands in for that, or every
   * remainder would go to the same cluster.
   */
  public static boolean lastNameWins(Workload workload) {
    return lastNameWins(
        workload.uid().isEmpty() && workload.template().known()
            ? UUID.nameUUIDFromBytes(workload.id().toString().getBytes(StandardCharsets.UTF_8))
                .toString()
            : workload.uid());
  }

  /** Karmada lets the parity of the UID's FNV-1a hash decide whether the last name wins a tie. */
  public static boolean lastNameWins(String uid) {
    int hash = 0x811c9dc5;
    for (byte next : uid.getBytes(StandardCharsets.UTF_8)) {
      hash = (hash ^ (next & 0xff)) * 0x01000193;
    }
    return !uid.isEmpty() && (hash & 1) == 1;
  }

  /**
   * Splits with no bounds; all zero if no party has weight. {@code names} are ranks in name order.
   */
  public static int[] split(int total, long[] weights, int[] names, boolean lastNameWins) {
    int[] caps = new int[weights.length];
    Arrays.fill(caps, Integer.MAX_VALUE);
    int[] floors = new int[weights.length];
    return Objects.requireNonNullElse(
        split(total, weights, names, floors, caps, lastNameWins), floors);
  }

  /**
   * Splits within bounds, or gives null if that cannot be done. A party of weight 0 keeps its
   * floor.
   */
  public static int @Nullable [] split(
      int total, long[] weights, int[] names, int[] floors, int[] caps, boolean lastNameWins) {
    long least = 0;
    long most = 0;
    for (int i = 0; i < weights.length; i++) {
      if (floors[i] > caps[i]) {
        return null;
      }
      least += floors[i];
      most += weights[i] > 0 ? caps[i] : floors[i];
    }
    return total < least || total > most
        ? null
        : new Webster(weights, names, floors, caps, lastNameWins).handOut(total, least);
  }

  private int[] handOut(int total, long alreadyGiven) {
    long given = total - alreadyGiven > 2L * weights.length + 16 ? giveInBulk(total) : alreadyGiven;
    PriorityQueue<Integer> queue = new PriorityQueue<>(this::claim);
    for (int i = 0; given < total && i < weights.length; i++) {
      if (weights[i] > 0 && seats[i] < caps[i]) {
        queue.add(i);
      }
    }
    for (; given < total; given++) {
      int next = queue.remove();
      if (++seats[next] < caps[next]) {
        queue.add(next);
      }
    }
    return seats;
  }

  /**
   * Gives every seat whose quotient is above a threshold, which leaves at most one for each party.
   */
  private long giveInBulk(int total) {
    double high = (double) Arrays.stream(weights).max().orElse(1);
    double low = 0.25 / Integer.MAX_VALUE;
    long given = seatAbove(high);
    while (total - given > weights.length) {
      double middle = Math.sqrt(high * low);
      if (middle <= low || middle >= high) {
        break;
      }
      long count = seatAbove(middle);
      if (count <= total) {
        high = middle;
        given = count;
      } else {
        low = middle;
      }
    }
    return seatAbove(high);
  }

  private long seatAbove(double threshold) {
    long sum = 0;
    for (int i = 0; i < weights.length; i++) {
      long count =
          (long) Math.min(caps[i], Math.max(0, Math.ceil((weights[i] / threshold - 1) / 2)));
      // The estimate may be one off where rounding differs from the quotients' own.
      while (count > 0 && quotient(i, count - 1) <= threshold) {
        count--;
      }
      while (count < caps[i] && quotient(i, count) > threshold) {
        count++;
      }
      seats[i] = (int) Math.max(floors[i], count);
      sum += seats[i];
    }
    return sum;
  }

  private double quotient(int party, long held) {
    return (double) weights[party] / (double) (2 * held + 1);
  }

  private int claim(int one, int other) {
    int order = Double.compare(quotient(other, seats[other]), quotient(one, seats[one]));
    order = order != 0 ? order : Integer.compare(seats[one], seats[other]);
    return order != 0 ? order : Integer.compare(names[one], names[other]) * (lastNameWins ? -1 : 1);
  }
}
