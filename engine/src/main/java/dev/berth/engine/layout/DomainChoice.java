package dev.berth.engine.layout;

import dev.berth.engine.problem.Domains;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;

/** The domains that some clusters lie in, in the order in which to try them, and their room. */
final class DomainChoice {
  private final int[] order;
  private final long[] room;
  private final int[] roomiestFirst;
  private long roomOutside;

  /** A domain that lets in a further cluster comes before the second domain of any. */
  DomainChoice(Domains domains, List<Candidate> pool, ToIntFunction<Candidate> cap) {
    room = new long[domains.count()];
    IntStream.Builder ordered = IntStream.builder();
    BitSet listed = new BitSet();
    for (Candidate each : pool) {
      int[] own = domains.named(each.cluster());
      boolean inside = false;
      for (int domain : own) {
        room[domain] += cap.applyAsInt(each);
        inside |= listed.get(domain);
      }
      if (own.length == 0) {
        roomOutside += cap.applyAsInt(each);
      } else if (!inside) {
        listed.set(own[0]);
        ordered.add(own[0]);
      }
    }
    for (Candidate each : pool) {
      for (int domain : domains.named(each.cluster())) {
        if (!listed.get(domain)) {
          listed.set(domain);
          ordered.add(domain);
        }
      }
    }
    order = ordered.build().toArray();
    Integer[] positions = new Integer[order.length];
    Arrays.setAll(positions, at -> at);
    Arrays.sort(positions, Comparator.comparingLong(at -> -room[order[at]]));
    roomiestFirst = new int[order.length];
    Arrays.setAll(roomiestFirst, at -> positions[at]);
  }

  int size() {
    return order.length;
  }

  int at(int position) {
    return order[position];
  }

  /** An upper bound on the room in the kept domains and so many more from a position on. */
  long mostRoom(BitSet kept, int from, int more) {
    long most = roomOutside;
    for (int domain = kept.nextSetBit(0); domain >= 0; domain = kept.nextSetBit(domain + 1)) {
      most += room[domain];
    }
    for (int i = 0, taken = 0; i < roomiestFirst.length && taken < more; i++) {
      if (roomiestFirst[i] >= from) {
        most += room[order[roomiestFirst[i]]];
        taken++;
      }
    }
    return most;
  }
}
