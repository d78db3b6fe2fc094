package dev.berth.engine.plan;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a workload ends up where it does, with the rest of the plan in place.
 *
 * @param why the grounds for the decision, a sentence each
 * @param clusters every cluster of the fleet
 * @param overall obstacles that are not about one cluster, such as a spread that cannot be met
 * @param remedies for a workload that is pending, small changes that were each found to place it
 * @param conflicts sets of rules that cannot all hold for it however much room there is
 * @param queue null unless it waits to start
 */
public record Explanation(
    Decision decision,
    List<String> why,
    List<OnCluster> clusters,
    List<Obstacle> overall,
    List<String> remedies,
    List<List<String>> conflicts,
    @Nullable QueuePlace queue) {

  public Explanation withFirstRemedies(List<String> first) {
    List<String> all = Stream.concat(first.stream(), remedies.stream()).toList();
    return new Explanation(decision, why, clusters, overall, all, conflicts, queue);
  }

  public Explanation withQueue(@Nullable QueuePlace place) {
    return new Explanation(decision, why, clusters, overall, remedies, conflicts, place);
  }

  /**
   * One cluster's part in the decision.
   *
   * @param notes preferences and, where nothing is in the way, why the cluster was not needed
   */
  public record OnCluster(
      String cluster, boolean chosen, int replicas, List<Obstacle> obstacles, List<String> notes) {}
}
