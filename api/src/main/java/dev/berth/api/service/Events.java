package dev.berth.api.service;

import dev.berth.adapters.loop.Change;
import dev.berth.adapters.loop.Observer;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxSink;

/**
 * What happens in the service, as a stream. The latest events are kept for a listener that
 * reconnects.
 */
public final class Events implements Observer {
  private static final int KEPT = 1000;

  /** The document is rendered only if someone listens, and on that listener's thread. */
  public record Event(String id, EventType type, @Nullable WorkloadId subject, Object document) {
    /** One with no subject in a namespace is the operators', but for those about clusters. */
    public boolean isFor(Caller caller) {
      return type == EventType.RESET
          || type == EventType.CLUSTER
          || caller.sees(subject == null ? "" : subject.namespace());
    }
  }

  /** Tells this run's identifiers from those of an earlier one. */
  private final String run = Long.toString(System.currentTimeMillis(), Character.MAX_RADIX) + "-";

  private final Deque<Event> latest = new ArrayDeque<>();
  private final List<FluxSink<Event>> listeners = new CopyOnWriteArrayList<>();
  private final AtomicLong changes = new AtomicLong();
  private long count;
  private boolean closed;

  Events() {}

  /** For operators only. */
  public void publish(EventType type, Object document) {
    publish(type, null, document);
  }

  /** Also for the callers who see the subject's namespace. */
  public synchronized void publish(EventType type, @Nullable WorkloadId subject, Object document) {
    Event event = new Event(run + ++count, type, subject, type.document.cast(document));
    changes.incrementAndGet();
    latest.add(event);
    if (latest.size() > KEPT) {
      latest.remove();
    }
    listeners.forEach(each -> each.next(event));
  }

  /**
   * Begins with the events after {@code lastId} or, if those are not kept, with one of the type
   * {@code reset}. It ends when the service shuts down. Events come under a lock and ignore demand,
   * so a subscriber must buffer them, and must not block.
   */
  public Flux<Event> after(String lastId) {
    return Flux.create(listener -> subscribe(lastId, listener), FluxSink.OverflowStrategy.IGNORE);
  }

  private synchronized void subscribe(String lastId, FluxSink<Event> listener) {
    long seen =
        lastId.startsWith(run) && lastId.substring(run.length()).matches("\\d{1,18}")
            ? Long.parseLong(lastId.substring(run.length()))
            : -1;
    if (seen >= count - latest.size() && seen <= count) {
      latest.stream().skip(seen - (count - latest.size())).forEach(listener::next);
    } else {
      listener.next(new Event(run + count, EventType.RESET, null, Map.of()));
    }
    listeners.add(listener);
    if (closed) {
      listener.complete();
    }
    listener.onDispose(() -> listeners.remove(listener));
  }

  /** Rises with each event, and with each change or batch that has none. */
  long changes() {
    return changes.get();
  }

  public int listeners() {
    return listeners.size();
  }

  @Override
  public void committed(List<Decision> news, int batch, Duration planning, Duration committing) {
    changes.incrementAndGet();
    news.forEach(
        decision ->
            publish(EventType.DECISION, decision.workload().id(), PlacementDocument.of(decision)));
  }

  @Override
  public void changed(Change change) {
    changes.incrementAndGet();
    if (change instanceof Change.BindingRemoved removed) {
      named(EventType.REMOVED, removed.id().namespace(), removed.id().name());
    } else if (change instanceof Change.ClusterReported report) {
      named(EventType.CLUSTER, "", report.cluster().name());
    } else if (change instanceof Change.ClusterRemoved removed) {
      named(EventType.CLUSTER, "", removed.name());
    } else if (change instanceof Change.QuotaSet set) {
      named(EventType.QUOTA, set.quota().namespace(), set.quota().name());
    } else if (change instanceof Change.QuotaRemoved removed) {
      named(EventType.QUOTA, removed.namespace(), removed.name());
    }
  }

  private void named(EventType type, String namespace, String name) {
    publish(type, new WorkloadId(namespace, name), new EventType.ObjectName(namespace, name));
  }

  synchronized void close() {
    closed = true;
    listeners.forEach(FluxSink::complete);
  }
}
