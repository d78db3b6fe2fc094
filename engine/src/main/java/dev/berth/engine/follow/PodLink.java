package dev.berth.engine.follow;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A Service, or an object that pods name, which a rule keeps with its pods.
 *
 * @param held whether a rule or the operation leaves it as it is
 * @param grouped whether it is in a group, with which alone it can move
 * @param pods the workloads whose pods it goes with, in name order; never none
 */
public record PodLink(
    Workload object, Reason reason, boolean held, boolean grouped, List<Workload> pods) {
  /** In a plan, only a Service follows, and only pods that share its placement. */
  static List<PodLink> inPlan(Fleet fleet, Rulings rulings) {
    return find(fleet, rulings, false);
  }

  /**
   * In an operation, a Service also goes with the pods that it serves on all of their clusters, and
   * an object goes with the pods that name it.
   */
  public static List<PodLink> inOperation(Fleet fleet, Rulings rulings) {
    return find(fleet, rulings, true);
  }

  /** Whether it can be placed again by itself, once its pods are. */
  public boolean free() {
    return !held && !grouped;
  }

  /** False for an object that pods name. */
  public boolean selects() {
    return !object.template().podSelector().isEmpty();
  }

  private static List<PodLink> find(Fleet fleet, Rulings rulings, boolean inOperation) {
    List<Workload> all = fleet.workloads();
    List<Workload> objects =
        all.stream()
            .filter(
                each ->
                    (inOperation || !each.template().podSelector().isEmpty())
                        && rulings.binds(each, Verdict.FollowPods.class))
            .toList();
    if (objects.isEmpty()) {
      return List.of();
    }
    ReferenceIndex references = new ReferenceIndex(inOperation ? all : List.of());
    PodSelections<Integer> selections = new PodSelections<>();
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).hasPlacement() && !all.get(i).finished()) {
        selections.setPods(i, all.get(i).namespace(), all.get(i).template().podLabels());
      }
    }
    List<PodLink> links = new ArrayList<>();
    for (Workload object : objects) {
      Map<String, String> selector = object.template().podSelector();
      List<Workload> pods =
          selector.isEmpty()
              ? references.servedBy(object)
              : selections
                  .selectedBy(object.namespace(), selector)
                  .sorted()
                  .map(all::get)
                  .filter(
                      each ->
                          each.placement().equals(object.placement())
                              || (inOperation && serves(object, each)))
                  .toList();
      if (!pods.isEmpty()) {
        links.add(of(object, rulings.binding(object), pods));
      }
    }
    return links;
  }

  private static PodLink of(Workload object, List<Verdict> verdicts, List<Workload> pods) {
    return new PodLink(
        object,
        Objects.requireNonNull(Prevailing.first(verdicts, Verdict.FollowPods.class)).reason(),
        verdicts.stream().anyMatch(Verdict.Hold.class::isInstance),
        verdicts.stream()
            .anyMatch(
                each ->
                    each instanceof Verdict.Member
                        || each instanceof Verdict.Join
                        || each instanceof Verdict.Gang),
        pods);
  }

  private static boolean serves(Workload service, Workload pods) {
    Set<String> theirs = ReferenceIndex.clustersOf(pods);
    return !theirs.isEmpty() && ReferenceIndex.clustersOf(service).containsAll(theirs);
  }
}
