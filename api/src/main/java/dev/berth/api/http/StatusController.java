package dev.berth.api.http;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.store.Damage;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.service.Json;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.incremental.SetAside;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Resources;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;

/** How the server and its fleet are doing. */
@Controller
final class StatusController {
  private final Service service;

  StatusController(Service service) {
    this.service = service;
  }

  @Api(value = "The same as /health/ready.", access = Access.OPEN, answer = "Health")
  @Get("/health")
  HttpResponse<byte[]> health() {
    return ready();
  }

  @Api(
      value = "Whether it takes requests: 503 until it is warm, and once it is stopping.",
      access = Access.OPEN,
      answer = "Health")
  @Get("/health/ready")
  HttpResponse<byte[]> ready() {
    return health(service.ready());
  }

  @Api(
      value = "Whether it should be left running: 503 if its scheduling loop has died.",
      access = Access.OPEN,
      answer = "Health")
  @Get("/health/live")
  HttpResponse<byte[]> live() {
    return health(service.alive());
  }

  /** It needs no token, so it says only that an edit was refused, and not why. */
  private HttpResponse<byte[]> health(boolean up) {
    return Requests.json(
            Json.object(
                out -> {
                  out.writeStringField("status", up ? "UP" : "DOWN");
                  if (!service.rules().problems().isEmpty()) {
                    out.writeStringField("rules", "stale");
                  }
                  if (!service.store().damaged().isEmpty()) {
                    out.writeStringField("store", "damaged");
                  }
                }))
        .status(up ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE);
  }

  @Api(value = "Metrics for Prometheus.", access = Access.READ, answer = MediaType.TEXT_PLAIN)
  @Get(value = "/metrics", produces = MediaType.ALL)
  HttpResponse<String> metrics() {
    return HttpResponse.ok(service.metrics().scrape())
        .contentType("text/plain; version=0.0.4; charset=utf-8");
  }

  @Api(
      value = "The rules in force, what waits, and each cluster's use and reservations.",
      access = Access.READ,
      answer = "Status")
  @Get("/v1/status")
  HttpResponse<byte[]> status() {
    FleetState state = service.loop().state();
    return Requests.json(
        Json.object(
            out -> {
              ServedStore.Mode mode = service.store().mode();
              out.writeStringField("mode", mode.name().toLowerCase(Locale.ROOT));
              if (mode != ServedStore.Mode.STANDALONE) {
                out.writeBooleanField("leader", service.store().leads());
              }
              out.writeFieldName("rules");
              Json.object(service.rules()::writeFields).writeTo(out);
              out.writeNumberField("bindings", state.bindings().size());
              out.writeNumberField("waiting", state.waiting());
              out.writeNumberField("backlog", state.backlog());
              Optional<SetAside> aside = state.setAside();
              if (aside.isPresent()) {
                out.writeStringField("setAsideFor", aside.get().owner().toString());
              }
              writeDamage(out);
              out.writeArrayFieldStart("clusters");
              for (Cluster cluster : state.clusters()) {
                out.writeStartObject();
                out.writeStringField("name", cluster.name());
                Json.resources("allocatable", cluster.allocatable(), out);
                Json.resources("used", cluster.used(), out);
                Json.resources("reserved", state.reserved(cluster.name()), out);
                Json.resources(
                    "setAside",
                    aside.map(each -> each.amounts().get(cluster.name())).orElse(Resources.NONE),
                    out);
                out.writeEndObject();
              }
              out.writeEndArray();
            }));
  }

  private void writeDamage(JsonGenerator out) throws IOException {
    out.writeArrayFieldStart("damaged");
    for (Damage damage : service.store().damaged().values()) {
      out.writeStartObject();
      out.writeStringField("kind", damage.key().kind());
      out.writeStringField("namespace", damage.key().namespace());
      out.writeStringField("name", damage.key().name());
      out.writeStringField("resourceVersion", Long.toString(damage.version()));
      out.writeStringField("reason", damage.reason());
      out.writeEndObject();
    }
    out.writeEndArray();
  }
}
