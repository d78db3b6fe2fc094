package dev.berth.api.http;

import dev.berth.adapters.input.ObjectKey;
import dev.berth.api.http.Pages.CountedPage;
import dev.berth.api.overview.PolicyList;
import dev.berth.api.overview.PolicyList.PolicyDocument;
import dev.berth.api.overview.RuleList;
import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The policies and the rules in force. */
@Controller("/v1")
final class PolicyController {
  private final Service service;
  private final Requests requests;

  PolicyController(Service service, Requests requests) {
    this.service = service;
    this.requests = requests;
  }

  @Api(
      value = "Lists the propagation policies, and counts the workloads that each has claimed.",
      access = Access.READ,
      scoped = true,
      query = {Parameter.SEARCH, Parameter.LIMIT, Parameter.CONTINUE})
  @Get("/policies")
  CompletableFuture<JsonBytes<CountedPage<PolicyDocument>>> list(HttpRequest<?> request) {
    List<String> after = Pages.after(request, 2);
    ObjectKey last = after.isEmpty() ? null : PolicyList.key(after.get(0), after.get(1));
    String search = Parameter.SEARCH.in(request);
    return requests.answer(
        () -> {
          PolicyList policies =
              new PolicyList(
                  service.loop().state(),
                  requests.store().objects(),
                  search,
                  Requests.caller(request));
          List<ObjectKey> found = policies.found();
          return new CountedPage<>(
              found.size(),
              Pages.of(
                  request,
                  found.stream().dropWhile(key -> last != null && key.compareTo(last) <= 0),
                  key -> List.of(key.namespace(), key.name()),
                  policies::document));
        });
  }

  @Api(
      value = "Lists the rules in force, with their source and how often each has fired.",
      details =
          "Firings count from when these rules were loaded, and include dry runs, "
              + "explanations and jobs.",
      access = Access.READ)
  @Get("/rules")
  CompletableFuture<JsonBytes<RuleList>> rules() {
    return requests.answer(() -> RuleList.of(service.loop().rules(), service.firings()));
  }
}
