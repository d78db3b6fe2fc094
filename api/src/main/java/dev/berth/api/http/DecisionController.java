package dev.berth.api.http;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.OmitEmpty;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.adapters.store.HistoryFilter;
import dev.berth.adapters.store.PastDecision;
import dev.berth.api.http.Pages.ItemPage;
import dev.berth.api.service.BusyException;
import dev.berth.api.service.Caller;
import dev.berth.api.service.EventType;
import dev.berth.api.service.Events;
import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.model.WorkloadId;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.sse.Event;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** Decisions as they were made, and as they are made. */
@Controller("/v1")
record DecisionController(Service service, Settings settings) {
  private static final int MOST_LISTENERS = 256;

  /** A listener that falls this far behind is cut off, and learns so when it reconnects. */
  private static final int MOST_UNSENT = 50_000;

  /** Proxies close a stream that stays silent. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);

  /** How often a listener is told at most that something has changed. */
  private static final Duration CHANGES = Duration.ofMillis(200);

  @Api(
      value = "Lists past decisions, newest first, with the hash of the rules that made each.",
      access = Access.READ,
      scoped = true,
      query = {
        Parameter.NAMESPACE,
        Parameter.NAME,
        Parameter.STATUS,
        Parameter.CALLER,
        Parameter.SINCE,
        Parameter.LIMIT,
        Parameter.CONTINUE
      })
  @Get("/decisions")
  @ExecuteOn(Requests.WORKERS)
  ItemPage<DecisionDocument> history(HttpRequest<?> request) {
    HistoryFilter filter = HistoryController.filter(request, Parameter.STATUS);
    return Pages.newestFirst(
        request,
        (before, most) -> service.store().history(filter, before, most),
        PastDecision::sequence,
        DecisionDocument::of);
  }

  record DecisionDocument(
      long sequence,
      Instant time,
      String rules,
      @JsonPropertyDescription("Who had last changed the binding.") @OmitEmpty String caller,
      JsonBytes<PlacementDocument> placement) {
    static DecisionDocument of(PastDecision past) {
      return new DecisionDocument(
          past.sequence(),
          past.time(),
          past.rules(),
          past.caller(),
          new JsonBytes<>(past.placement().getBytes(StandardCharsets.UTF_8)));
    }
  }

  @Api(
      value =
          "Streams decisions and other changes as server-sent events. It resumes at Last-Event-ID.",
      details =
          "A decision is sent when its clusters, status or cause are new, and a heartbeat "
              + "every 15 s. With type=changed it says only that something has changed.",
      access = Access.READ,
      scoped = true,
      query = {Parameter.NAMESPACE, Parameter.NAME, Parameter.TYPE},
      headers = RequestHeader.LAST_EVENT_ID,
      media = MediaType.TEXT_EVENT_STREAM)
  @Get(value = "/events", produces = MediaType.TEXT_EVENT_STREAM)
  Publisher<Event<String>> events(HttpRequest<?> request) {
    if (service.events().listeners() >= MOST_LISTENERS) {
      throw new BusyException(MOST_LISTENERS + " streams are open");
    }
    String lastId = RequestHeader.LAST_EVENT_ID.in(request);
    Caller caller = Requests.caller(request);
    Optional<Caller> admitted = Optional.of(caller);
    String authorization = request.getHeaders().get("Authorization");
    Predicate<Events.Event> wanted = eventFilter(request);
    return service
        .events()
        .after(lastId)
        .filter(event -> event.isFor(caller) && wanted.test(event))
        .onBackpressureBuffer(MOST_UNSENT)
        .onErrorComplete()
        .publishOn(Schedulers.parallel())
        .map(event -> Event.of(data(caller, event)).id(event.id()).name(event.type().word()))
        .publish(
            events ->
                events.mergeWith(
                    Flux.interval(HEARTBEAT)
                        .onBackpressureDrop()
                        .map(tick -> Event.of("{}").name(EventType.HEARTBEAT.word()))
                        .mergeWith(changes(request))
                        .takeUntilOther(events.then())))
        // A stream must not outlast its token.
        .takeWhile(any -> settings.tokens().of(authorization).equals(admitted));
  }

  private Flux<Event<String>> changes(HttpRequest<?> request) {
    String type = EventType.CHANGED.word();
    return !List.of(Parameter.TYPE.in(request).split(",", -1)).contains(type)
        ? Flux.empty()
        : Flux.interval(CHANGES)
            .onBackpressureDrop()
            .map(tick -> service.revision())
            .distinctUntilChanged()
            .map(revision -> Event.of("{}").name(type));
  }

  private String data(Caller caller, Events.Event event) {
    return new String(
        service.redaction().json(caller, Json.bytes(event.document())), StandardCharsets.UTF_8);
  }

  private static Predicate<Events.Event> eventFilter(HttpRequest<?> request) {
    String namespace = Requests.namespace(request);
    String name = Parameter.NAME.in(request);
    List<String> known = Stream.of(EventType.values()).map(EventType::word).toList();
    List<String> types =
        Parameter.TYPE.in(request).isEmpty()
            ? known
            : List.of(Parameter.TYPE.in(request).split(",", -1));
    if (!known.containsAll(types)) {
      throw Parameter.TYPE.refused("takes only " + String.join(", ", known));
    }
    return event -> {
      WorkloadId subject = event.subject();
      return event.type() == EventType.RESET
          || (types.contains(event.type().word())
              && (namespace == null || (subject != null && subject.namespace().equals(namespace)))
              && (name.isEmpty() || (subject != null && subject.name().equals(name))));
    };
  }
}
