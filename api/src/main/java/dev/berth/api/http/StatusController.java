package dev.berth.api.http;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.report.Choices;
import dev.berth.adapters.store.Damage;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.overview.ClusterRoom;
import dev.berth.api.service.Caller;
import dev.berth.api.service.RuleWatch;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.model.Resources;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the server and its fleet are doing. */
@Controller
record StatusController(Service service, Settings settings) {
  @Api(
      value = "The same as /health/ready.",
      access = Access.OPEN,
      status = {200, 503})
  @Get("/health")
  HttpResponse<HealthDocument> health() {
    return ready();
  }

  @Api(
      value = "Whether it takes requests: 503 until it is warm, and once it is stopping.",
      details =
          "It adds rules or tokens as stale after a refused edit, and store as damaged if "
              + "an object cannot be read.",
      access = Access.OPEN,
      status = {200, 503})
  @Get("/health/ready")
  HttpResponse<HealthDocument> ready() {
    return health(service.ready());
  }

  @Api(
      value = "Whether it should be left running: 503 if its scheduling loop has died.",
      access = Access.OPEN,
      status = {200, 503})
  @Get("/health/live")
  HttpResponse<HealthDocument> live() {
    return health(service.alive());
  }

  /** It needs no token, so it says only that an edit was refused, and not why. */
  private HttpResponse<HealthDocument> health(boolean up) {
    HealthDocument health =
        new HealthDocument(
            up ? "UP" : "DOWN",
            service.rules().problems().isEmpty() ? null : "stale",
            service.store().damaged().isEmpty() ? null : "damaged",
            settings.tokens().stale() ? "stale" : null);
    return HttpResponse.status(up ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE).body(health);
  }

  record HealthDocument(
      @Choices({"UP", "DOWN"}) String status,
      @Choices("stale") @Nullable String rules,
      @Choices("damaged") @Nullable String store,
      @Choices("stale") @Nullable String tokens) {}

  @Api(value = "Metrics for Prometheus.", access = Access.READ, media = MediaType.TEXT_PLAIN)
  @Get(value = "/metrics", produces = MediaType.ALL)
  HttpResponse<String> metrics() {
    return HttpResponse.ok(service.metrics().scrape())
        .contentType("text/plain; version=0.0.4; charset=utf-8");
  }

  @Api(
      value = "The rules in force, what waits, and each cluster's use and reservations.",
      access = Access.READ,
      scoped = true)
  @Get("/v1/status")
  StatusDocument status(HttpRequest<?> request) {
    Caller caller = Requests.caller(request);
    Collection<FleetState.Entry> own = caller.bindings(service.loop().state());
    FleetState state = service.loop().state();
    ServedStore store = service.store();
    return new StatusDocument(
        store.mode(),
        store.mode() == ServedStore.Mode.STANDALONE ? null : store.leads(),
        store.paused(),
        caller.operator()
            ? service.rules().document()
            : new RuleWatch.RulesInForce(service.loop().rules().hash(), List.of(), List.of()),
        own.size(),
        caller.operator()
            ? state.waiting()
            : (int) own.stream().filter(each -> each.waitingSince() != null).count(),
        caller.operator()
            ? state.backlog()
            : (int) own.stream().filter(each -> each.decision() == null).count(),
        state
            .setAside()
            .filter(each -> caller.sees(each.owner().namespace()))
            .map(each -> each.owner().toString())
            .orElse(null),
        store.damaged().values().stream()
            .filter(each -> caller.sees(each.key().namespace()))
            .map(DamagedObject::of)
            .toList(),
        mapped(
            state.clusters(),
            each ->
                new ClusterStatus(each.name(), each.allocatable(), ClusterRoom.of(each, state))));
  }

  record StatusDocument(
      ServedStore.Mode mode,
      @JsonPropertyDescription("On a control plane, whether this replica is the one that writes.")
          @Nullable Boolean leader,
      @JsonPropertyDescription("Whether it decides nothing until it has read the control plane.")
          boolean paused,
      RuleWatch.RulesInForce rules,
      int bindings,
      int waiting,
      int backlog,
      @Nullable String setAsideFor,
      List<DamagedObject> damaged,
      List<ClusterStatus> clusters) {}

  record ClusterStatus(String name, Resources allocatable, @JsonUnwrapped ClusterRoom room) {}

  record DamagedObject(
      String kind, String namespace, String name, String resourceVersion, String reason) {
    static DamagedObject of(Damage damage) {
      ObjectKey key = damage.key();
      return new DamagedObject(
          key.kind(),
          key.namespace(),
          key.name(),
          Long.toString(damage.version()),
          damage.reason());
    }
  }
}
