package dev.berth.engine.layout;

import dev.berth.engine.problem.DomainReplicaLimits;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses among the copies of a fan-out so that no domain is over its ceiling. */
final class CappedCopies {
  private CappedCopies() {}

  /**
   * Drops the last copy of the domain that is furthest over, until none is. With one topology each
   * drop is forced, so what remains is the most there can be.
   */
  static List<Candidate> most(Item item, List<Candidate> copies) {
    List<Candidate> kept = new ArrayList<>(copies);
    for (Candidate over = furthestOver(item, kept); over != null; over = furthestOver(item, kept)) {
      kept.remove(over);
    }
    return kept;
  }

  /** The shortest start of them that keeps the ceilings and has all that it must; else all. */
  static List<Candidate> fewest(Item item, List<Candidate> copies, int term) {
    int required = (int) copies.stream().filter(each -> each.floor() > 0).count();
    for (int size = Math.max(1, required); size < copies.size(); size++) {
      if (item.allows(layout(item, copies.subList(0, size)).under(term), cluster -> true)) {
        return copies.subList(0, size);
      }
    }
    return copies;
  }

  private static @Nullable Candidate furthestOver(Item item, List<Candidate> copies) {
    Layout layout = layout(item, copies);
    Candidate furthest = null;
    long most = 1;
    for (DomainReplicaLimits level : item.profile().domainLimits()) {
      long[] totals = level.domains().totals(layout);
      int ceiling = level.ceiling((int) Math.min(layout.total(), Integer.MAX_VALUE));
      for (Candidate each : copies) {
        long over = totals[level.domains().first(each.cluster())] - ceiling;
        if (each.floor() == 0 && over >= most) {
          furthest = each;
          most = over;
        }
      }
    }
    return furthest;
  }

  private static Layout layout(Item item, List<Candidate> copies) {
    return Layout.duplicated(Candidate.clusters(copies), item.units(), Layout.UNPLACED);
  }
}
