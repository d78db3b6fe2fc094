package dev.berth.api.http;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.report.Names;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.rules.ExplanationReport;
import dev.berth.adapters.rules.ExplanationReport.ExplanationDocument;
import dev.berth.adapters.store.Applied;
import dev.berth.adapters.store.ConflictException;
import dev.berth.adapters.store.EndedJob;
import dev.berth.adapters.store.HistoryFilter;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.http.Pages.ItemPage;
import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Decisions: asking for one, reading them, holding a binding back, and ending its job. */
@Controller("/v1")
record BindingController(Service service, Requests requests, Writes writes) {
  private static final String ONE = "/bindings/{namespace}/{name}";

  @Api(
      value =
          "Stores one binding, or one workload that a stored policy selects, and gives its decision.",
      details =
          "An Idempotency-Key belongs to its caller's name, and a replay has the header "
              + "Idempotent-Replayed. A dry run or a 4xx answer does not use it up. If the first "
              + "try was cut off, a retry gets the present decision. With a key, a request that "
              + "would shrink a running job gets 409 unless it has the resourceVersion.",
      access = Access.WRITE,
      scoped = true,
      query = Parameter.DRY_RUN,
      headers = {RequestHeader.IF_NONE_MATCH, RequestHeader.IDEMPOTENCY_KEY},
      body = Object.class)
  @Post("/schedule")
  CompletableFuture<JsonBytes<PlacementDocument>> schedule(HttpRequest<?> request) {
    ServedStore store = requests.storeToChange();
    return requests.submitBody(request, body -> schedule(request, store, body));
  }

  private CompletableFuture<JsonBytes<PlacementDocument>> schedule(
      HttpRequest<?> request, ServedStore store, byte[] body) {
    List<KubeObject> objects = store.parse(requests.sources(body)).objects();
    if (objects.size() != 1) {
      throw Requests.bad(
          "has "
              + Text.count(objects.size(), "object")
              + "; send one binding or workload here, and several to /v1/objects");
    }
    return writes.apply(
        request,
        body,
        objects,
        BindingController::subject,
        (applied, decisions) -> placement(subject(applied), decisions));
  }

  /** The binding that was sent, or that of the workload that was. */
  private static WorkloadId subject(Applied applied) {
    ObjectKey sent = applied.objects().get(0).key();
    return applied.workloads().stream()
        .filter(
            each -> sent.equals(ObjectKey.of(each.id())) || sent.equals(Writes.templateKey(each)))
        .map(Workload::id)
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    new Problem(
                        Requests.BODY,
                        sent.toString(),
                        "",
                        "is no binding, and no stored policy selects it; send policies and clusters to /v1/objects")));
  }

  private PlacementDocument placement(WorkloadId id, List<Decision> decisions) {
    return decisions.stream()
        .filter(each -> each.workload().id().equals(id))
        .findFirst()
        .map(this::placement)
        .orElseThrow(() -> new ConflictException(id + " was deleted before it was decided"));
  }

  private PlacementDocument placement(Decision decision) {
    return PlacementDocument.of(decision, service.loop().state().placeOf(decision));
  }

  @Api(
      value = "Lists the latest decision on each binding.",
      access = Access.READ,
      scoped = true,
      query = {Parameter.NAMESPACE, Parameter.STATUS, Parameter.LIMIT, Parameter.CONTINUE})
  @Get("/bindings")
  @ExecuteOn(Requests.WORKERS)
  ItemPage<PlacementDocument> list(HttpRequest<?> request) {
    WorkloadId last = Pages.lastId(request);
    Predicate<String> namespaces = Requests.namespaces(request);
    String status = Parameter.STATUS.in(request);
    NavigableMap<WorkloadId, FleetState.Entry> all = service.loop().state().bindings();
    Stream<Decision> rest =
        (last == null ? all : all.tailMap(last))
            .values().stream()
                .filter(entry -> namespaces.test(entry.workload().namespace()))
                .map(FleetState.Entry::latest)
                .filter(decision -> status.isEmpty() || Names.of(decision.status()).equals(status));
    return Pages.byId(request, rest, decision -> decision.workload().id(), PlacementDocument::of);
  }

  @Api(
      value = "Gives the latest decision on a binding, and may first wait for it to be placed.",
      details =
          "A wait ends once it is neither Pending nor Suspended, or with 404 if it is "
              + "deleted.",
      access = Access.READ,
      scoped = true,
      query = Parameter.WAIT)
  @Get(ONE)
  CompletableFuture<PlacementDocument> get(HttpRequest<?> request, String namespace, String name) {
    Supplier<PlacementDocument> latest =
        () -> placement(requests.binding(namespace, name).latest());
    String seconds = Parameter.WAIT.in(request);
    if (seconds.isEmpty()) {
      return CompletableFuture.completedFuture(latest.get());
    }
    // A long queue's clients must not fill --max-queue, and shut out those who would end a job.
    request.getAttribute(Upload.TICKET, Admission.Ticket.class).orElseThrow().leave();
    return service
        .waits()
        .untilPlaced(Requests.id(namespace, name), Duration.ofSeconds(Long.parseLong(seconds)))
        .thenApplyAsync(over -> latest.get(), requests.workers());
  }

  @Api(
      value = "Says why a binding is where it is, or what it waits for, cluster by cluster.",
      details = "A remedy does not count other pending work that may take the room first.",
      access = Access.READ,
      scoped = true)
  @Get(ONE + "/explain")
  CompletableFuture<ExplanationDocument> explain(String namespace, String name) {
    return service
        .explain(requests.binding(namespace, name).workload(), requests.planners())
        .thenApply(ExplanationReport::document);
  }

  @Api(
      value = "Holds a binding as it is, placed or not.",
      access = Access.WRITE,
      scoped = true,
      headers = RequestHeader.IDEMPOTENCY_KEY)
  @Post(ONE + "/suspend")
  CompletableFuture<JsonBytes<PlacementDocument>> suspend(
      HttpRequest<?> request, String namespace, String name) {
    return hold(request, Requests.id(namespace, name), true);
  }

  @Api(
      value = "Lets a suspended binding be scheduled, and gives its decision.",
      access = Access.WRITE,
      scoped = true,
      headers = RequestHeader.IDEMPOTENCY_KEY)
  @Post(ONE + "/resume")
  CompletableFuture<JsonBytes<PlacementDocument>> resume(
      HttpRequest<?> request, String namespace, String name) {
    return hold(request, Requests.id(namespace, name), false);
  }

  private CompletableFuture<JsonBytes<PlacementDocument>> hold(
      HttpRequest<?> request, WorkloadId id, boolean suspended) {
    return writes.change(
        request,
        store -> store.suspend(id, suspended).orElseThrow(() -> Refusal.notFound("binding " + id)),
        (applied, decisions) -> placement(id, decisions));
  }

  @Api(
      value =
          "Says that a job has run to its end: deletes it with its workload, and frees its room.",
      details =
          "It answers 409 if the job was never placed. Like cancel, it gives the entry in "
              + "the history, also when the job has ended before.",
      access = Access.WRITE,
      scoped = true,
      headers = RequestHeader.IDEMPOTENCY_KEY)
  @Post(ONE + "/finish")
  CompletableFuture<JsonBytes<EndedJob>> finish(
      HttpRequest<?> request, String namespace, String name) {
    return end(request, Requests.id(namespace, name), EndedJob.JobOutcome.FINISHED);
  }

  @Api(
      value =
          "Withdraws a job, waiting or running: deletes it with its workload, and frees its room.",
      access = Access.WRITE,
      scoped = true,
      headers = RequestHeader.IDEMPOTENCY_KEY)
  @Post(ONE + "/cancel")
  CompletableFuture<JsonBytes<EndedJob>> cancel(
      HttpRequest<?> request, String namespace, String name) {
    return end(request, Requests.id(namespace, name), EndedJob.JobOutcome.CANCELLED);
  }

  /** A job that has ended before is given as it ended then. */
  private CompletableFuture<JsonBytes<EndedJob>> end(
      HttpRequest<?> request, WorkloadId id, EndedJob.JobOutcome outcome) {
    return writes.change(
        request,
        store -> service.end(Requests.caller(request), id, outcome),
        (applied, decided) ->
            applied.ended().stream()
                .findFirst()
                .or(
                    () ->
                        service.store().endedJobs(HistoryFilter.of(id), Long.MAX_VALUE, 1).stream()
                            .findFirst())
                .orElseThrow(() -> Refusal.notFound("binding " + id)));
  }
}
