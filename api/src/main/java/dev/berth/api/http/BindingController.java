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
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.http.Pages.ItemPage;
import dev.berth.api.service.Caller;
import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;

/** Decisions: asking for one, reading them, and holding a binding back. */
@Controller("/v1")
final class BindingController {
  private static final String ONE = "/bindings/{namespace}/{name}";

  private final Service service;
  private final Requests requests;

  BindingController(Service service, Requests requests) {
    this.service = service;
    this.requests = requests;
  }

  @Api(
      value =
          "Stores one binding, or one workload that a stored policy selects, and gives its decision.",
      access = Access.WRITE,
      scoped = true,
      query = Parameter.DRY_RUN,
      body = Object.class)
  @Post("/schedule")
  @Consumes(MediaType.ALL)
  CompletableFuture<JsonBytes<PlacementDocument>> schedule(HttpRequest<?> request) {
    ServedStore store = requests.storeToChange();
    boolean dryRun = Parameter.dryRun(request);
    return requests.submitBody(
        request, body -> schedule(Requests.caller(request), store, body, dryRun));
  }

  private CompletableFuture<JsonBytes<PlacementDocument>> schedule(
      Caller caller, ServedStore store, byte[] body, boolean dryRun) {
    List<KubeObject> objects = store.parse(requests.sources(body)).objects();
    if (objects.size() != 1) {
      throw Requests.bad(
          "has "
              + Text.count(objects.size(), "object")
              + "; send one binding or workload here, and several to /v1/objects");
    }
    ObjectKey sent = objects.get(0).key();
    Applied applied = service.apply(caller, objects, dryRun, preview -> subject(sent, preview));
    WorkloadId id = subject(sent, applied);
    return (dryRun ? service.preview(applied, requests.planners()) : applied.decisions())
        .thenApply(decisions -> placement(id, decisions));
  }

  /** The binding that was sent, or that of the workload that was. */
  private static WorkloadId subject(ObjectKey sent, Applied applied) {
    return applied.workloads().stream()
        .filter(
            each ->
                sent.equals(ObjectKey.of(each.id()))
                    || sent.equals(
                        ObjectKey.of(
                            each.type().apiVersion(), each.kind(), each.namespace(), each.name())))
        .map(Workload::id)
        .findFirst()
        .orElseThrow(
            () ->
                new BadInputException(
                    List.of(
                        new Problem(
                            Requests.BODY,
                            sent.toString(),
                            "",
                            "is no binding, and no stored policy selects it; send policies and clusters to /v1/objects"))));
  }

  private JsonBytes<PlacementDocument> placement(WorkloadId id, List<Decision> decisions) {
    Decision decision =
        decisions.stream()
            .filter(each -> each.workload().id().equals(id))
            .findFirst()
            .orElseThrow(() -> new ConflictException(id + " was deleted before it was decided"));
    return placement(decision);
  }

  private JsonBytes<PlacementDocument> placement(Decision decision) {
    return JsonBytes.of(PlacementDocument.of(decision, service.loop().state().placeOf(decision)));
  }

  @Api(
      value = "Lists the latest decision on each binding.",
      access = Access.READ,
      scoped = true,
      query = {Parameter.NAMESPACE, Parameter.STATUS, Parameter.LIMIT, Parameter.CONTINUE})
  @Get("/bindings")
  CompletableFuture<JsonBytes<ItemPage<PlacementDocument>>> list(HttpRequest<?> request) {
    List<String> after = Pages.after(request, 2);
    String namespace = Parameter.NAMESPACE.in(request);
    Caller caller = Requests.caller(request);
    String status = Parameter.STATUS.in(request);
    NavigableMap<WorkloadId, FleetState.Entry> all = service.loop().state().bindings();
    NavigableMap<WorkloadId, FleetState.Entry> rest =
        after.isEmpty() ? all : all.tailMap(new WorkloadId(after.get(0), after.get(1)), false);
    return requests.answer(
        () ->
            Pages.of(
                request,
                rest.values().stream()
                    .filter(entry -> caller.sees(entry.workload().namespace()))
                    .filter(
                        entry ->
                            namespace.isEmpty()
                                || entry
                                    .workload()
                                    .namespace()
                                    .equals(Requests.namespace(namespace)))
                    .map(FleetState.Entry::latest)
                    .filter(
                        decision -> status.isEmpty() || Names.of(decision.status()).equals(status)),
                decision ->
                    List.of(decision.workload().namespace(), decision.workload().id().name()),
                PlacementDocument::of));
  }

  @Api(value = "Gives the latest decision on a binding.", access = Access.READ, scoped = true)
  @Get(ONE)
  JsonBytes<PlacementDocument> get(String namespace, String name) {
    return placement(requests.binding(namespace, name).latest());
  }

  @Api(
      value = "Says why a binding is where it is, or what it waits for, cluster by cluster.",
      access = Access.READ,
      scoped = true)
  @Get(ONE + "/explain")
  CompletableFuture<JsonBytes<ExplanationDocument>> explain(String namespace, String name) {
    return service
        .explain(requests.binding(namespace, name).workload(), requests.planners())
        .thenApply(explanation -> JsonBytes.of(ExplanationReport.document(explanation)));
  }

  @Api(value = "Holds a binding as it is, placed or not.", access = Access.WRITE, scoped = true)
  @Post(ONE + "/suspend")
  @Consumes(MediaType.ALL)
  CompletableFuture<JsonBytes<PlacementDocument>> suspend(String namespace, String name) {
    return hold(namespace, name, true);
  }

  @Api(
      value = "Lets a suspended binding be scheduled, and gives its decision.",
      access = Access.WRITE,
      scoped = true)
  @Post(ONE + "/resume")
  @Consumes(MediaType.ALL)
  CompletableFuture<JsonBytes<PlacementDocument>> resume(String namespace, String name) {
    return hold(namespace, name, false);
  }

  private CompletableFuture<JsonBytes<PlacementDocument>> hold(
      String namespace, String name, boolean suspended) {
    ServedStore store = requests.storeToChange();
    WorkloadId id = new WorkloadId(Requests.namespace(namespace), name);
    return CompletableFuture.supplyAsync(
            () -> store.suspend(id, suspended).orElseThrow(() -> Refusal.notFound("binding " + id)),
            requests.workers())
        .thenCompose(Applied::decisions)
        .thenApply(decisions -> placement(id, decisions));
  }
}
