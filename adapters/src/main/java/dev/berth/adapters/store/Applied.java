package dev.berth.adapters.store;

import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.report.KebabCased;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * What a request did, or as a dry run would do, to the objects.
 *
 * @param objects those that it sent or deleted
 * @param workloads those that it asks a decision for
 * @param decisions theirs, once everything is durable; none for a dry run
 * @param ended the jobs that it finished or cancelled
 */
public record Applied(
    List<Outcome> objects,
    List<Workload> workloads,
    List<String> warnings,
    CompletableFuture<List<Decision>> decisions,
    List<EndedJob> ended) {
  /** What a request would do, before anything is written. */
  public static Applied preview(
      List<Outcome> objects, List<Workload> workloads, List<String> warnings) {
    return new Applied(
        objects, workloads, warnings, CompletableFuture.completedFuture(List.of()), List.of());
  }

  /** Of a request that changes no object of Berth's own. */
  public static Applied nothing(CompletableFuture<List<Decision>> decisions) {
    return new Applied(List.of(), List.of(), List.of(), decisions, List.of());
  }

  /** What became of an object. */
  public enum Result implements KebabCased {
    CREATED,
    UPDATED,
    UNCHANGED,
    DELETED
  }

  /** One object's part in a request. */
  public record Outcome(ObjectKey key, Result result) {}
}
