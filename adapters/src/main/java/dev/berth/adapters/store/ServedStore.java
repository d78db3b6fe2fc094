package dev.berth.adapters.store;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.loop.Store;
import dev.berth.adapters.report.KebabCased;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The objects behind a server: its own, or a live control plane's. Any thread may use it. A store
 * that may not make a change throws {@link ConflictException}, and says where to make it.
 */
public interface ServedStore extends Store, AutoCloseable {
  /** Whose objects they are, and whether decisions reach them. */
  enum Mode implements KebabCased {
    STANDALONE,
    SHADOW,
    WRITE
  }

  Mode mode();

  /** Whether this process is the one that writes decisions. */
  default boolean leads() {
    return true;
  }

  /** Whether it would decide, but has first to read the control plane afresh. */
  default boolean paused() {
    return false;
  }

  /** Where Berth would do otherwise than the scheduler in charge. Only a shadow has any. */
  default NavigableMap<WorkloadId, Difference> differences() {
    return Collections.emptyNavigableMap();
  }

  /** Tells the loop of everything that is stored, and from then on of each change. */
  CompletableFuture<?> feed(SchedulingLoop target);

  /** A live view, by kind, group, namespace and name. */
  NavigableMap<ObjectKey, Row> objects();

  /** Rises whenever {@link #objects} changes. It never blocks. */
  long revision();

  /** A live view of the stored objects that cannot be read, which {@link #objects} leaves out. */
  default NavigableMap<ObjectKey, Damage> damaged() {
    return Collections.emptyNavigableMap();
  }

  /** All that is stored, as it was at one moment. */
  default Backup backup() {
    throw new ConflictException("the objects are the control plane's; back that up instead");
  }

  /** Every object as it was at one moment. */
  List<Row> export();

  /** Decisions from before a sequence number, newest first. */
  List<PastDecision> history(HistoryFilter filter, long before, int limit);

  /** The same for the jobs that have ended. */
  default List<EndedJob> endedJobs(HistoryFilter filter, long before, int limit) {
    return List.of();
  }

  /** The namespaces and teams that the history has from before this start. */
  default List<String> namesInHistory() {
    return List.of();
  }

  /**
   * Makes one change to this store in a caller's name, unless it has been made under that key.
   *
   * @throws KeyReusedException if the key came with another request
   */
  default Written write(String caller, @Nullable IdempotencyKey key, Supplier<Applied> change) {
    return new Written.Unanswered(change.get(), false);
  }

  /** Keeps the answer to a change that is durable, for its retries. */
  default void keepAnswer(IdempotencyKey key, Applied applied, byte[] answer) {}

  /** Deletes a binding, if it is there, with its template, and notes how its job ended. */
  default Applied end(WorkloadId id, EndedJob.JobOutcome outcome) {
    throw new ConflictException("the objects are the control plane's; end the job there");
  }

  /**
   * Identifies the objects that a client sent, and names those that ask for a name.
   *
   * @throws BadInputException if something is no object, or has a name that may not be stored
   */
  KubeObjects.Parsed parse(List<Source> sources);

  /**
   * Creates or replaces all of the objects, or none.
   *
   * @param check is shown what that would do, and throws to refuse it
   * @throws BadInputException with every problem in them
   * @throws ConflictException for a stale {@code resourceVersion}
   */
  Applied apply(List<KubeObject> objects, boolean dryRun, Consumer<Applied> check);

  /** Stores the operator's first objects, which keep the ages that their files give. */
  default Applied seed(List<KubeObject> objects) {
    return apply(objects, false, any -> {});
  }

  /** Sets or lifts a binding's {@code suspension.scheduling}; empty if there is no such binding. */
  Optional<Applied> suspend(WorkloadId id, boolean suspended);

  /** Closes a cluster to new work, or opens it; empty if it knows no such cluster. */
  default Optional<CompletableFuture<?>> cordon(String cluster, boolean cordoned) {
    throw new ConflictException(
        "Berth does not write a control plane's Clusters; set or remove the annotation "
            + Cluster.CORDONED
            + "=true there");
  }

  /** Where rollouts are kept. Ask only once. */
  default RolloutStore rollouts() {
    return new UnsavedRollouts();
  }

  /** Throws unless so many waves of an operation may be committed at once. */
  default void checkMayMove(int waves) {}

  /** Makes the bindings of all templates again, as other workload rules ask for. */
  Applied reinterpret();

  /** Throws if the stored templates cannot be read under these rules. It changes nothing. */
  void tryRules(RuleBook rules);

  /**
   * Deletes an object if it is there. A template takes its binding along, and a binding the
   * dependencies that nothing else requires.
   *
   * @param resourceVersion that it must have; empty for any
   */
  Applied delete(ObjectKey key, String resourceVersion);

  /** Is told before the loop closes, so that it can leave the rest to a successor. */
  default void stop() {}

  @Override
  void close();
}
