package dev.berth.api.service;

import dev.berth.adapters.report.KebabCased;
import dev.berth.engine.plan.Progress;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Long work on the whole fleet, such as a rebalance. It changes nothing by itself. */
public final class Job implements Progress {
  /** Where a job stands. */
  public enum State implements KebabCased {
    QUEUED,
    RUNNING,
    DONE,
    CANCELLED,
    FAILED
  }

  /** What a job found. */
  public interface Result {
    /** One of those that {@link JobDocument#result} names. */
    Object document();
  }

  private final String id;
  private final String kind;
  private final Instant created;
  private final CompletableFuture<State> ended = new CompletableFuture<>();
  private volatile State state = State.QUEUED;
  private volatile boolean cancelled;
  private volatile int done;
  private volatile int total;
  private volatile @Nullable Result result;
  private volatile String error = "";

  Job(String kind) {
    this(UUID.randomUUID().toString(), kind, Instant.now());
  }

  Job(String id, String kind, Instant created) {
    this.id = id;
    this.kind = kind;
    this.created = created;
  }

  Instant created() {
    return created;
  }

  public String id() {
    return id;
  }

  public String kind() {
    return kind;
  }

  public boolean over() {
    return state != State.QUEUED && state != State.RUNNING;
  }

  /** Present once it is done. */
  public Optional<Result> result() {
    return Optional.ofNullable(result);
  }

  /** Empty unless it has failed. */
  public String error() {
    return error;
  }

  /** Blocks until the worker is done with it. */
  public void awaitEnd() {
    ended.join();
  }

  void end() {
    ended.complete(state);
  }

  /** Asks it to stop. One that is over stays as it is. */
  public synchronized void cancel() {
    cancelled = true;
    if (state == State.QUEUED) {
      state = State.CANCELLED;
    }
  }

  @Override
  public void improved(int nowDone, int nowTotal) {
    done = nowDone;
    total = nowTotal;
  }

  @Override
  public boolean stopRequested() {
    return cancelled;
  }

  synchronized boolean begin() {
    state = cancelled ? State.CANCELLED : State.RUNNING;
    return !cancelled;
  }

  synchronized void finish(Result found) {
    result = cancelled ? null : found;
    state = cancelled ? State.CANCELLED : State.DONE;
  }

  void fail(String why) {
    error = why;
    state = State.FAILED;
  }

  /** Where it stands now, with no result. */
  public JobDocument document() {
    return document(0, false);
  }

  /** The state is read before the result, so a job that is done always has one. */
  public JobDocument document(int wavesApplied, boolean withResult) {
    return new JobDocument(
        id,
        kind,
        created,
        state,
        new JobDocument.JobProgress(done, total),
        error,
        IntStream.rangeClosed(1, wavesApplied).boxed().toList(),
        withResult ? result().map(Result::document).orElse(null) : null);
  }
}
