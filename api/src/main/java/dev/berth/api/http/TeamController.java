package dev.berth.api.http;

import dev.berth.api.overview.TeamList;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.annotation.ExecuteOn;

/** The teams that share the fleet. */
@Controller("/v1/teams")
record TeamController(Service service) {
  @Api(
      value = "Gives each team's guarantee, use, borrowing and queue.",
      access = Access.READ,
      scoped = true)
  @Get
  @ExecuteOn(Requests.WORKERS)
  TeamList list(HttpRequest<?> request) {
    return TeamList.of(service.loop(), Requests.caller(request));
  }
}
