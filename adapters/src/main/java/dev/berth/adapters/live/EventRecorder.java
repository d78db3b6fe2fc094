package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.ScheduledCondition;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.RateLimit;
import dev.berth.adapters.kube.Reply;
import dev.berth.engine.needs.Field;
import dev.berth.engine.threads.Futures;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.BlockingDeque;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends Events while no binding is being written. It drops the oldest if too many pile up. */
final class EventRecorder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EventRecorder.class);
  private static final ApiResource EVENTS = new ApiResource("v1", "Event", "events");
  private static final int MOST_WAITING = 20_000;
  private static final int MOST_REMEMBERED = 4096;
  private static final int LONGEST_NAME = 236;
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final Duration LAST_CALL = Duration.ofSeconds(2);

  private record Notice(Map<String, String> object, boolean good, String message) {}

  private record Queued(Notice notice, Instant time) {}

  private record Sent(String path, int count) {}

  private final ControlPlane plane;
  private final RateLimit limit;
  private final String scheduler;
  private final BooleanSupplier mayWrite;
  private final BlockingDeque<Queued> waiting = new LinkedBlockingDeque<>(MOST_WAITING);
  private final Map<Notice, Sent> sent = new LinkedHashMap<>();
  private final Thread thread = Futures.daemons("events").newThread(this::run);
  private long serial;
  private boolean warned;
  private volatile boolean closing;

  EventRecorder(ControlPlane plane, RateLimit limit, String scheduler, BooleanSupplier mayWrite) {
    this.plane = plane;
    this.limit = limit;
    this.scheduler = scheduler;
    this.mayWrite = mayWrite;

    thread.start();
  }

  /** One on the binding, and one on its template. */
  void record(KubeObject binding, ScheduledCondition outcome, Instant now) {
    String message = outcome.message();
    if (outcome.holds()) {
      message +=
          BindingFields.clusters(binding).stream()
              .map(share -> share.cluster() + ":" + share.replicas())
              .collect(
                  Collectors.joining(
                      ", ", binding.key().namespace().isEmpty() ? " Result {" : " Result: {", "}"));
    }
    Field resource = binding.at("spec.resource");
    for (Map<String, String> object :
        List.of(
            reference(binding.at("apiVersion"), binding.at("kind"), binding.at("metadata")),
            reference(resource.key("apiVersion"), resource.key("kind"), resource))) {
      Queued event = new Queued(new Notice(object, outcome.holds(), message), now);
      while (!waiting.offerLast(event)) {
        waiting.pollFirst();
      }
    }
  }

  private static Map<String, String> reference(Field apiVersion, Field kind, Field named) {
    return Map.of(
        "apiVersion", apiVersion.text(),
        "kind", kind.text(),
        "namespace", named.key("namespace").text(),
        "name", named.key("name").text(),
        "uid", named.key("uid").text());
  }

  private void run() {
    while (!Thread.currentThread().isInterrupted() && !(closing && waiting.isEmpty())) {
      Queued next = mayWrite.getAsBoolean() ? waiting.pollFirst() : null;
      if (next == null) {
        ControlPlane.rest(PAUSE);
      } else if (limit.acquire()) {
        send(next.notice, next.time.toString());
      }
    }
  }

  private void send(Notice notice, String time) {
    Sent earlier = sent.remove(notice);
    if (earlier != null
        && plane
            .patch(earlier.path, Map.of("count", earlier.count + 1, "lastTimestamp", time))
            .ok()) {
      sent.put(notice, new Sent(earlier.path, earlier.count + 1));
      return;
    }
    String own = notice.object.getOrDefault("namespace", "");
    String namespace = own.isEmpty() ? "default" : own;
    String about = notice.object.getOrDefault("name", "");
    String subject = about.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    serial = Math.max(serial + 1, TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()));
    String name =
        subject.substring(0, Math.min(subject.length(), LONGEST_NAME))
            + "."
            + Long.toHexString(serial);
    Map<String, Object> event =
        Map.of(
            "metadata",
            Map.of("name", name),
            "involvedObject",
            notice.object,
            "type",
            notice.good ? "Normal" : "Warning",
            "reason",
            notice.good ? "ScheduleBindingSucceed" : "ScheduleBindingFailed",
            "message",
            notice.message,
            "source",
            Map.of("component", scheduler),
            "reportingComponent",
            scheduler,
            "firstTimestamp",
            time,
            "lastTimestamp",
            time,
            "count",
            1);
    Reply reply = plane.create(EVENTS.path(namespace), event);
    if (reply.ok()) {
      sent.put(notice, new Sent(EVENTS.path(namespace, name), 1));
      if (sent.size() > MOST_REMEMBERED) {
        sent.remove(sent.keySet().iterator().next());
      }
    } else if (reply.outage()) {
      ControlPlane.rest(reply.retryAfter().plus(PAUSE));
    } else if (!warned) {
      warned = true;
      LOG.warn("an Event was refused, and further refusals are not logged: {}", reply.message());
    }
  }

  @Override
  public void close() {
    closing = true;
    try {
      thread.join(mayWrite.getAsBoolean() ? LAST_CALL.toMillis() : 1);
    } catch (InterruptedException impatient) {
      Thread.currentThread().interrupt();
    }
    thread.interrupt();
  }
}
