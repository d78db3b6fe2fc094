package dev.berth.api.http;

import dev.berth.adapters.input.ObjectKey;
import dev.berth.api.http.Pages.CountedPage;
import dev.berth.api.overview.PolicyList;
import dev.berth.api.overview.PolicyList.PolicyDocument;
import dev.berth.api.overview.RuleList;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;

/** The policies and the rules in force. */
@Controller("/v1")
record PolicyController(Service service) {
  @Api(
      value = "Lists the propagation policies, and counts the workloads that each has claimed.",
      access = Access.READ,
      scoped = true,
      query = {Parameter.SEARCH, Parameter.LIMIT, Parameter.CONTINUE})
  @Get("/policies")
  @ExecuteOn(Requests.WORKERS)
  CountedPage<PolicyDocument> list(HttpRequest<?> request) {
    PolicyList policies =
        new PolicyList(
            service.loop().state(),
            service.store().objects(),
            Parameter.SEARCH.in(request),
            Requests.caller(request));
    List<ObjectKey> found = policies.found();
    return new CountedPage<>(
        found.size(), Pages.byId(request, found.stream(), ObjectKey::id, policies::document));
  }

  @Api(
      value = "Lists the rules in force, with their source and how often each has fired.",
      details =
          "Firings count from when these rules were loaded, and include dry runs, "
              + "explanations and jobs.",
      access = Access.READ)
  @Get("/rules")
  @ExecuteOn(Requests.WORKERS)
  RuleList rules() {
    return RuleList.of(service.loop().rules(), service.firings());
  }
}
