package dev.berth.api.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.failover.StatusReport;
import dev.berth.adapters.failover.StatusReport.WorkloadStatusDocument;
import dev.berth.api.http.Pages.ItemPage;
import dev.berth.api.overview.WorkloadDocument;
import dev.berth.api.overview.WorkloadSearch;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.concurrent.CompletableFuture;

/** Bindings as an operator looks at them: with what they place, and in counts. */
@Controller("/v1/workloads")
record WorkloadController(Service service, Requests requests) {
  private static final String ONE = "/{namespace}/{name}";

  @Api(
      value = "Searches the workloads, and counts them by state and by the cause of their wait.",
      details =
          "Adrift is placed in breach of a rule. The counts by state and cause are taken "
              + "before those two filters. Each page has the fleet's first 1,000 namespaces and "
              + "kinds.",
      access = Access.READ,
      scoped = true,
      query = {
        Parameter.SEARCH,
        Parameter.NAMESPACE,
        Parameter.WORKLOAD_KIND,
        Parameter.CLUSTER,
        Parameter.POLICY,
        Parameter.RULE,
        Parameter.STATE,
        Parameter.CAUSE,
        Parameter.LIMIT,
        Parameter.CONTINUE
      })
  @Get
  @ExecuteOn(Requests.WORKERS)
  WorkloadPage list(HttpRequest<?> request) {
    WorkloadSearch.Filter filter =
        new WorkloadSearch.Filter(
            Parameter.SEARCH.in(request),
            Requests.namespace(request),
            Parameter.WORKLOAD_KIND.in(request),
            Parameter.CLUSTER.in(request),
            Parameter.POLICY.in(request),
            Parameter.RULE.in(request),
            Parameter.STATE.in(request),
            Parameter.CAUSE.in(request));
    WorkloadSearch search =
        new WorkloadSearch(Requests.caller(request).bindings(service.loop().state()), filter);
    return new WorkloadPage(
        search.totals(),
        Pages.byId(
            request,
            search.found().stream(),
            entry -> entry.workload().id(),
            WorkloadDocument::of));
  }

  record WorkloadPage(
      @JsonUnwrapped WorkloadSearch.SearchTotals totals,
      @JsonUnwrapped ItemPage<WorkloadDocument> page) {}

  @Api(
      value = "Gives the workload of the binding that has this name.",
      access = Access.READ,
      scoped = true)
  @Get(ONE)
  WorkloadDocument get(String namespace, String name) {
    return WorkloadDocument.of(requests.binding(namespace, name));
  }

  @Api(
      value = "Says which clusters have a workload, which failed, and which were skipped.",
      access = Access.READ,
      scoped = true)
  @Get(ONE + "/status")
  CompletableFuture<WorkloadStatusDocument> status(String namespace, String name) {
    return service
        .status(requests.binding(namespace, name).workload(), requests.planners())
        .thenApply(StatusReport::document);
  }
}
