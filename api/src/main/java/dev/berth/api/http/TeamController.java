package dev.berth.api.http;

import dev.berth.api.overview.TeamList;
import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.util.concurrent.CompletableFuture;

/** The teams that share the fleet. */
@Controller("/v1/teams")
final class TeamController {
  private final Service service;
  private final Requests requests;

  TeamController(Service service, Requests requests) {
    this.service = service;
    this.requests = requests;
  }

  @Api(
      value = "Gives each team's guarantee, use, borrowing and queue.",
      access = Access.READ,
      scoped = true)
  @Get
  CompletableFuture<JsonBytes<TeamList>> list(HttpRequest<?> request) {
    return requests.answer(() -> TeamList.of(service.loop(), Requests.caller(request)));
  }
}
