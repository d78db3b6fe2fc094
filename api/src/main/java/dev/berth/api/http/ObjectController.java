package dev.berth.api.http;

import static dev.berth.adapters.report.ListViews.mapped;

import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.report.KubeList;
import dev.berth.adapters.report.PlacementDocument;
import dev.berth.adapters.store.Applied;
import dev.berth.adapters.store.ConflictException;
import dev.berth.adapters.store.Damage;
import dev.berth.adapters.store.Row;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.http.Pages.ItemPage;
import dev.berth.api.service.Caller;
import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens.Access;
import dev.berth.engine.plan.Decision;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The stored objects. */
@Controller("/v1")
record ObjectController(Service service, Requests requests, Writes writes) {
  private static final String ONE = "/objects/{kind}/{namespace}/{name}";

  @Api(
      value =
          "Creates or replaces all of the objects or none, and decides their bindings as one batch.",
      details =
          "A binding that is sent without a resourceVersion keeps its clusters, its "
              + "conditions and, unless it gives them, its suspension and "
              + "status.aggregatedStatus. A creationTimestamp is ignored. For a generateName, the"
              + " answer has the name. Secrets are stored without their data.",
      access = Access.WRITE,
      scoped = true,
      query = Parameter.DRY_RUN,
      headers = {RequestHeader.IF_NONE_MATCH, RequestHeader.IDEMPOTENCY_KEY},
      body = Object.class)
  @Post("/objects")
  CompletableFuture<JsonBytes<AppliedDocument>> apply(HttpRequest<?> request) {
    ServedStore store = requests.storeToChange();
    return requests.submitBody(
        request,
        body -> {
          KubeObjects.Parsed parsed = store.parse(requests.sources(body));
          if (parsed.objects().isEmpty()) {
            throw Requests.bad(
                "has no object to store"
                    + (parsed.warnings().isEmpty() ? "" : "; " + parsed.warnings().get(0)));
          }
          return writes.apply(
              request,
              body,
              parsed.objects(),
              any -> {},
              (applied, decided) -> answer(applied, parsed.warnings(), decided));
        });
  }

  private static AppliedDocument answer(
      Applied applied, List<String> warnings, List<Decision> decisions) {
    return new AppliedDocument(
        mapped(
            applied.objects(),
            each ->
                new AppliedObject(
                    each.key().kind(), each.key().namespace(), each.key().name(), each.result())),
        Stream.concat(warnings.stream(), applied.warnings().stream()).distinct().toList(),
        mapped(decisions, PlacementDocument::of));
  }

  record AppliedDocument(
      List<AppliedObject> objects, List<String> warnings, List<PlacementDocument> placements) {}

  record AppliedObject(String kind, String namespace, String name, Applied.Result result) {}

  @Api(
      value = "Lists objects by kind, namespace and name.",
      access = Access.READ,
      scoped = true,
      query = {Parameter.KIND, Parameter.NAMESPACE, Parameter.LIMIT, Parameter.CONTINUE})
  @Get("/objects")
  @ExecuteOn(Requests.WORKERS)
  ItemPage<JsonBytes<Object>> list(HttpRequest<?> request) {
    List<String> after = Pages.after(request, 4);
    NavigableMap<ObjectKey, Row> rows = service.store().objects();
    NavigableMap<ObjectKey, Row> rest =
        after.isEmpty()
            ? rows
            : rows.tailMap(
                new ObjectKey(after.get(0), after.get(1), after.get(2), after.get(3)), false);
    Predicate<String> namespaces = Requests.namespaces(request);
    String kind = Parameter.KIND.in(request);
    return Pages.of(
        request,
        rest.values().stream()
            .filter(row -> namespaces.test(row.key().namespace()))
            .filter(row -> kind.isEmpty() || isOf(kind, row.key())),
        row ->
            List.of(row.key().kind(), row.key().group(), row.key().namespace(), row.key().name()),
        row -> new JsonBytes<>(row.versioned().json()));
  }

  private static boolean isOf(String kind, ObjectKey key) {
    return kind.equalsIgnoreCase(key.kind())
        || (kind.contains(".") && kind.equalsIgnoreCase(key.kind() + "." + key.group()));
  }

  @Api(value = "Gives one object, with its resourceVersion.", access = Access.READ, scoped = true)
  @Get(ONE)
  JsonBytes<Object> get(String kind, String namespace, String name) {
    ObjectKey key = find(kind, namespace, name);
    Row row = service.store().objects().get(key);
    if (row == null) {
      Damage damage = service.store().damaged().get(key);
      throw damage == null
          ? Refusal.notFound(key.toString())
          : new ConflictException(damage.toString());
    }
    return new JsonBytes<>(row.versioned().json());
  }

  @Api(
      value = "Deletes an object, and frees what its binding holds.",
      access = Access.WRITE,
      scoped = true,
      query = Parameter.RESOURCE_VERSION,
      headers = RequestHeader.IDEMPOTENCY_KEY)
  @Delete(ONE)
  CompletableFuture<JsonBytes<AppliedDocument>> delete(
      HttpRequest<?> request, String kind, String namespace, String name) {
    return remove(
        request, () -> find(kind, namespace, name), Parameter.RESOURCE_VERSION.in(request));
  }

  @Api(
      value = "Deletes the object that has this resourceVersion, for a name that no path can hold.",
      access = Access.WRITE,
      scoped = true,
      headers = RequestHeader.IDEMPOTENCY_KEY)
  @Delete("/versions/{resourceVersion}")
  CompletableFuture<JsonBytes<AppliedDocument>> deleteVersion(
      HttpRequest<?> request, String resourceVersion) {
    return remove(
        request, () -> withVersion(Requests.caller(request), resourceVersion), resourceVersion);
  }

  private ObjectKey withVersion(Caller caller, String version) {
    ServedStore store = service.store();
    return Stream.concat(
            store.objects().values().stream().map(each -> Map.entry(each.key(), each.version())),
            store.damaged().values().stream().map(each -> Map.entry(each.key(), each.version())))
        .filter(
            each ->
                each.getValue().toString().equals(version)
                    && caller.sees(each.getKey().namespace()))
        .findFirst()
        .orElseThrow(() -> Refusal.notFound("object at resourceVersion " + version))
        .getKey();
  }

  private CompletableFuture<JsonBytes<AppliedDocument>> remove(
      HttpRequest<?> request, Supplier<ObjectKey> key, String version) {
    return writes.change(
        request,
        store -> service.delete(Requests.caller(request), key.get(), version),
        (applied, decided) -> answer(applied, List.of(), decided));
  }

  private ObjectKey find(String kind, String namespace, String name) {
    List<ObjectKey> found = matches(kind, Requests.namespace(namespace), name);
    if (found.isEmpty()) {
      // An earlier release stored objects in a namespace that is called "-".
      found = matches(kind, namespace, name);
    }
    if (found.isEmpty()) {
      throw Refusal.notFound(kind + " " + Requests.id(namespace, name));
    }
    if (found.size() > 1) {
      throw new Refusal(
          HttpStatus.BAD_REQUEST,
          "say which kind: "
              + found.stream()
                  .map(key -> key.kind() + "." + key.group())
                  .collect(Collectors.joining(" or ")));
    }
    return found.get(0);
  }

  /** Looks under each stored kind that the name can mean. */
  private List<ObjectKey> matches(String kind, String namespace, String name) {
    ServedStore store = service.store();
    List<ObjectKey> found = new ArrayList<>();
    for (NavigableSet<ObjectKey> keys :
        List.of(store.objects().navigableKeySet(), store.damaged().navigableKeySet())) {
      for (ObjectKey first = keys.ceiling(new ObjectKey("", "", "", ""));
          first != null;
          first = keys.ceiling(new ObjectKey(first.kind(), first.group() + '\0', "", ""))) {
        ObjectKey key = new ObjectKey(first.kind(), first.group(), namespace, name);
        if (isOf(kind, key) && keys.contains(key)) {
          found.add(key);
        }
      }
    }
    return found;
  }

  @Api(
      value = "Gives every object as of one moment, as a List that -f reads.",
      access = Access.READ,
      scoped = true)
  @Get("/export")
  CompletableFuture<JsonBytes<KubeList>> export(HttpRequest<?> request) {
    Caller caller = Requests.caller(request);
    ServedStore store = service.store();
    return CompletableFuture.supplyAsync(
        () ->
            JsonBytes.of(
                KubeList.of(
                    store.export().stream()
                        .filter(row -> caller.sees(row.key().namespace()))
                        .flatMap(row -> row.manifests().stream())
                        .map(JsonBytes<Object>::new)
                        .toList())),
        requests.planners());
  }
}
