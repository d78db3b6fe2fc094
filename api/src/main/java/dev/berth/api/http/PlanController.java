package dev.berth.api.http;

import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.ServerHttpRequest;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.body.CloseableAvailableByteBody;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.concurrent.CompletionException;

/** The routes. */
@Controller
final class PlanController {
  private final PlanService service;

  PlanController(PlanService service) {
    this.service = service;
  }

  /** The port opens only after the warm-up, so any answer means ready. */
  @Get("/health")
  Map<String, String> health() {
    return Map.of("status", "UP");
  }

  /** The body's own text tells JSON from YAML, whatever type the client declares. */
  @Post("/v1/plan")
  @Consumes(MediaType.ALL)
  @ExecuteOn(Server.PLANNING_THREADS)
  HttpResponse<byte[]> plan(HttpRequest<?> request) throws IOException {
    PlanQuery query = PlanQuery.parse(request.getParameters().asMap());
    try (CloseableAvailableByteBody body = bodyOf(request);
        InputStream in = body.toInputStream()) {
      return HttpResponse.ok(service.plan(in, query)).contentType(MediaType.APPLICATION_JSON_TYPE);
    }
  }

  private static CloseableAvailableByteBody bodyOf(HttpRequest<?> request) {
    try {
      return ((ServerHttpRequest<?>) request).byteBody().buffer().join();
    } catch (CompletionException failed) {
      throw failed.getCause() instanceof RuntimeException cause ? cause : failed;
    }
  }
}
