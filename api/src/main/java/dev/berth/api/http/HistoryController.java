package dev.berth.api.http;

import dev.berth.adapters.store.EndedJob;
import dev.berth.adapters.store.HistoryFilter;
import dev.berth.adapters.trace.HistoryTrace;
import dev.berth.api.http.Pages.ItemPage;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The jobs that have ended. */
@Controller("/v1")
record HistoryController(Service service) {
  private static final String CSV = "text/csv";
  private static final int READ_AT_ONCE = 1000;

  @Api(
      value = "Lists the jobs that have ended, newest first, with their requests and times.",
      access = Access.READ,
      scoped = true,
      query = {
        Parameter.NAMESPACE,
        Parameter.NAME,
        Parameter.TEAM,
        Parameter.OUTCOME,
        Parameter.CALLER,
        Parameter.SINCE,
        Parameter.LIMIT,
        Parameter.CONTINUE
      })
  @Get("/history")
  @ExecuteOn(Requests.WORKERS)
  ItemPage<EndedJob> list(HttpRequest<?> request) {
    HistoryFilter filter = filter(request, Parameter.OUTCOME);
    return Pages.newestFirst(
        request,
        (before, most) -> service.store().endedJobs(filter, before, most),
        EndedJob::sequence,
        Function.identity());
  }

  @Api(
      value = "Gives the jobs that have run and ended as a trace for berth simulate.",
      access = Access.READ,
      scoped = true,
      media = CSV,
      query = {Parameter.NAMESPACE, Parameter.TEAM, Parameter.OUTCOME, Parameter.SINCE})
  @Get(value = "/trace", produces = MediaType.ALL)
  @ExecuteOn(Requests.WORKERS)
  HttpResponse<String> trace(HttpRequest<?> request) {
    List<EndedJob> jobs = all(filter(request, Parameter.OUTCOME));
    return HttpResponse.ok(HistoryTrace.csv(jobs)).contentType(CSV + "; charset=utf-8");
  }

  /** A page at a time, so that no write waits for it all. */
  private List<EndedJob> all(HistoryFilter filter) {
    List<EndedJob> jobs = new ArrayList<>();
    List<EndedJob> page;
    do {
      long before = jobs.isEmpty() ? Long.MAX_VALUE : jobs.get(jobs.size() - 1).sequence();
      page = service.store().endedJobs(filter, before, READ_AT_ONCE);
      jobs.addAll(page);
    } while (page.size() == READ_AT_ONCE);
    return jobs;
  }

  /** What the query asks for, within the caller's namespaces. */
  static HistoryFilter filter(HttpRequest<?> request, Parameter result) {
    String namespace = Requests.namespace(request);
    return new HistoryFilter(
        namespace == null ? Requests.caller(request).namespaces() : List.of(namespace),
        Parameter.NAME.in(request),
        result.in(request),
        Parameter.CALLER.in(request),
        Parameter.TEAM.in(request),
        Parameter.since(request));
  }
}
