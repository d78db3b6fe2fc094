package dev.berth.adapters.store;

import dev.berth.engine.model.WorkloadId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which past decisions or ended jobs are wanted. What is empty or null matches all.
 *
 * @param result a decision's status or a job's outcome, in its published spelling
 * @param team of a job
 * @param since the earliest time of a decision, or of a job's end
 */
public record HistoryFilter(
    List<String> namespaces,
    String name,
    String result,
    String caller,
    String team,
    @Nullable Instant since) {
  public static final HistoryFilter ALL = new HistoryFilter(List.of(), "", "", "", "", null);

  public static HistoryFilter of(WorkloadId binding) {
    return new HistoryFilter(List.of(binding.namespace()), binding.name(), "", "", "", null);
  }
}
