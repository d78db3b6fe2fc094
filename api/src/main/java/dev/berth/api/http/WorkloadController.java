package dev.berth.api.http;

import dev.berth.adapters.failover.StatusReport;
import dev.berth.adapters.loop.FleetState;
import dev.berth.api.overview.WorkloadSearch;
import dev.berth.api.service.Json;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.model.WorkloadId;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Bindings as an operator looks at them: with what they place, and in counts. */
@Controller("/v1/workloads")
final class WorkloadController {
  private static final String ONE = "/{namespace}/{name}";

  private final Service service;
  private final Requests requests;

  WorkloadController(Service service, Requests requests) {
    this.service = service;
    this.requests = requests;
  }

  @Api(
      value = "Searches the workloads, and counts them by state and by the cause of their wait.",
      access = Access.READ,
      query = {
        Parameter.SEARCH,
        Parameter.NAMESPACE,
        Parameter.WORKLOAD_KIND,
        Parameter.CLUSTER,
        Parameter.POLICY,
        Parameter.STATE,
        Parameter.CAUSE,
        Parameter.LIMIT,
        Parameter.CONTINUE
      },
      answer = "WorkloadPage")
  @Get
  CompletableFuture<HttpResponse<byte[]>> list(HttpRequest<?> request) {
    List<String> after = Pages.after(request, 2);
    WorkloadId last = after.isEmpty() ? null : new WorkloadId(after.get(0), after.get(1));
    String namespace = Parameter.NAMESPACE.in(request);
    WorkloadSearch.Filter filter =
        new WorkloadSearch.Filter(
            Parameter.SEARCH.in(request),
            namespace.isEmpty() ? null : Requests.namespace(namespace),
            Parameter.WORKLOAD_KIND.in(request),
            Parameter.CLUSTER.in(request),
            Parameter.POLICY.in(request),
            Parameter.STATE.in(request),
            Parameter.CAUSE.in(request));
    return CompletableFuture.supplyAsync(
        () -> {
          WorkloadSearch search = new WorkloadSearch(service.loop().state(), filter);
          return Pages.of(
              request,
              search.found().stream()
                  .dropWhile(entry -> last != null && entry.workload().id().compareTo(last) <= 0),
              entry -> List.of(entry.workload().namespace(), entry.workload().id().name()),
              WorkloadSearch::write,
              search::writeTotals);
        },
        requests.workers());
  }

  @Api(
      value = "Gives the workload of the binding that has this name.",
      access = Access.READ,
      answer = "Workload")
  @Get(ONE)
  HttpResponse<byte[]> get(String namespace, String name) {
    FleetState.Entry entry = requests.binding(namespace, name);
    return Requests.json(out -> WorkloadSearch.write(entry, out));
  }

  @Api(
      value = "Says which clusters have a workload, which failed, and which were skipped.",
      access = Access.READ,
      answer = "WorkloadStatus")
  @Get(ONE + "/status")
  CompletableFuture<HttpResponse<byte[]>> status(String namespace, String name) {
    return service
        .status(requests.binding(namespace, name).workload(), requests.planners())
        .thenApply(status -> Requests.json(Json.of(StatusReport.document(status))));
  }
}
