package dev.berth.engine.problem;

import dev.berth.engine.model.NodeGrade;
import dev.berth.engine.model.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** What a cluster's resource models prove about its nodes, and what they leave open. */
final class ModelledNodes {
  private final List<NodeGrade> grades;
  private final List<long[]> floors;
  private final List<long[]> estimates;
  private final long[] spare;
  private final boolean open;

  /** Each grade's room if one of its nodes had all that is spare. */
  private final List<long[]> utmost = new ArrayList<>();

  ModelledNodes(List<NodeGrade> all, List<String> names) {
    grades = all.stream().filter(grade -> grade.count() > 0).toList();
    floors = rows(names, NodeGrade::offer);
    estimates = rows(names, NodeGrade::estimate);
    Resources sum =
        grades.stream()
            .map(each -> each.spare().times(each.count()))
            .reduce(Resources.NONE, Resources::plus);
    spare = names.stream().mapToLong(name -> sum.quantity(name).unitsRoundedDown(name)).toArray();
    open = Arrays.stream(spare).anyMatch(amount -> amount > 0);
    for (long[] floor : floors) {
      long[] row = new long[spare.length];
      Arrays.setAll(row, r -> Amounts.plus(floor[r], spare[r]));
      utmost.add(row);
    }
  }

  private List<long[]> rows(List<String> names, Function<NodeGrade, Resources> room) {
    return grades.stream()
        .map(room)
        .map(
            offer ->
                names.stream()
                    .mapToLong(
                        name ->
                            name.equals(Resources.PODS)
                                ? NodeGrade.PODS_PER_NODE
                                : NodePool.listedOrUnlimited(offer, name))
                    .toArray())
        .toList();
  }

  /** Whether more is free than the grades' minimums, so that no node's room is known. */
  boolean open() {
    return open;
  }

  /** Each node's estimated room. */
  List<long[]> estimates() {
    return byNode(estimates, true);
  }

  /** Each node's room as Karmada takes it. */
  List<long[]> floors() {
    return byNode(floors, false);
  }

  private List<long[]> byNode(List<long[]> rows, boolean uncounted) {
    List<long[]> nodes = new ArrayList<>();
    for (int at = 0; at < grades.size(); at++) {
      long[] row = uncounted || counted(at) ? rows.get(at) : new long[spare.length];
      nodes.addAll(Collections.nCopies(grades.get(at).count(), row));
    }
    return nodes;
  }

  private boolean counted(int at) {
    return grades.get(at).grade() != NodeGrade.UNCOUNTED;
  }

  /** How many pods fit the minimums of the nodes that Karmada counted. */
  long fitFloors(PodShape shape) {
    return fit(shape, floors, false);
  }

  long fitEstimates(PodShape shape) {
    return fit(shape, estimates, true);
  }

  private long fit(PodShape shape, List<long[]> rows, boolean uncounted) {
    long fit = 0;
    for (int at = 0; at < grades.size(); at++) {
      fit += uncounted || counted(at) ? grades.get(at).count() * shape.fit(rows.get(at), 0) : 0;
    }
    return fit;
  }

  /**
   * The most pods that one workload may add: for an insistent one as many as could fit, and for any
   * other as many as fit however the spare room lies.
   */
  long ceiling(PodShape shape) {
    if (!open()) {
      return Integer.MAX_VALUE;
    }
    return shape.insistent()
        ? fit(shape, utmost, true)
        : Math.max(fit(shape, floors, true), certain(shape));
  }

  /** At worst each node is left with just too little for one more pod. */
  private long certain(PodShape shape) {
    long certain = Integer.MAX_VALUE;
    for (int k = 0; k < shape.resources().length; k++) {
      long size = shape.amounts()[k];
      long usable = 0;
      boolean listed = true;
      for (int at = 0; at < grades.size(); at++) {
        long room = estimates.get(at)[shape.resources()[k]];
        listed &= room != Amounts.UNLIMITED;
        usable =
            Amounts.plus(
                usable, Amounts.times(Math.max(0, room - size + 1), grades.get(at).count()));
      }
      certain = listed ? Math.min(certain, (usable + size - 1) / size) : certain;
    }
    return certain;
  }
}
