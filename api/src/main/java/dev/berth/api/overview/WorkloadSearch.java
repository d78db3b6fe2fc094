package dev.berth.api.overview;

import dev.berth.adapters.loop.FleetState;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The workloads that match a filter, found in one pass. */
public final class WorkloadSearch {
  private static final int MOST_CHOICES = 1000;

  /** An empty text, or a null namespace, matches all. */
  public record Filter(
      String search,
      @Nullable String namespace,
      String kind,
      String cluster,
      String policy,
      String rule,
      String state,
      String cause) {}

  private final List<FleetState.Entry> found = new ArrayList<>();
  private final WorkloadCounter tally = new WorkloadCounter();
  private final Set<String> namespaces = new HashSet<>();
  private final Set<String> kinds = new HashSet<>();

  public WorkloadSearch(Collection<FleetState.Entry> bindings, Filter filter) {
    SearchTerms words = new SearchTerms(filter.search);
    for (FleetState.Entry entry : bindings) {
      Workload workload = entry.workload();
      Decision decision = entry.latest();
      namespaces.add(workload.namespace());
      kinds.add(workload.kind());
      if (inScope(filter, workload, decision) && words.areIn(workload.id(), workload.kind())) {
        // Before the filters that it counts for, so that each count says what choosing it gives.
        tally.add(decision);
        if ((filter.state.isEmpty() || filter.state.equals(WorkloadState.of(decision).word()))
            && (filter.cause.isEmpty() || filter.cause.equals(decision.cause()))) {
          found.add(entry);
        }
      }
    }
  }

  private static boolean inScope(Filter filter, Workload workload, Decision decision) {
    return (filter.namespace == null || filter.namespace.equals(workload.namespace()))
        && (filter.kind.isEmpty() || filter.kind.equalsIgnoreCase(workload.kind()))
        && (filter.cluster.isEmpty()
            || decision.clusters().stream().anyMatch(each -> each.cluster().equals(filter.cluster)))
        && (filter.rule.isEmpty()
            || filter.rule.equals(decision.rule())
            || BreachCounter.breaks(decision, filter.rule))
        && (filter.policy.isEmpty() || filter.policy.equals(nameOfPolicy(workload)));
  }

  static String nameOfPolicy(Workload workload) {
    return PolicyList.claimOn(workload).map(key -> key.id().toString()).orElse("");
  }

  /** By namespace and name. */
  public List<FleetState.Entry> found() {
    return Collections.unmodifiableList(found);
  }

  /** The counts, and the values that there are to filter by. */
  public record SearchTotals(
      int total,
      WorkloadCounter.StateCounts states,
      List<WorkloadCounter.CauseCount> causes,
      List<String> namespaces,
      List<String> kinds) {}

  public SearchTotals totals() {
    return new SearchTotals(
        found.size(),
        tally.states(),
        tally.causes(),
        namespaces.stream().sorted().limit(MOST_CHOICES).toList(),
        kinds.stream().sorted().limit(MOST_CHOICES).toList());
  }
}
