package dev.berth.api.service;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.engine.plan.Progress;
import java.io.IOException;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Long work on the whole fleet, such as a rebalance. It changes nothing by itself. */
public final class Job implements Progress {
  /** Where a job stands. */
  public enum State {
    QUEUED,
    RUNNING,
    DONE,
    CANCELLED,
    FAILED
  }

  /** What a job found. */
  public interface Result {
    /** Writes it as one JSON value. */
    void writeTo(JsonGenerator out) throws IOException;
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

  public State state() {
    return state;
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

  /** Writes all but the result into an object that the caller has opened. */
  public void writeFields(JsonGenerator out) throws IOException {
    out.writeStringField("id", id);
    out.writeStringField("kind", kind);
    out.writeStringField("created", created.toString());
    out.writeStringField("state", state.name().toLowerCase(Locale.ROOT));
    out.writeObjectFieldStart("progress");
    out.writeNumberField("done", done);
    out.writeNumberField("total", total);
    out.writeEndObject();
    if (!error.isEmpty()) {
      out.writeStringField("error", error);
    }
  }
}
