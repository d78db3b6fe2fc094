package dev.berth.api.http;

import static dev.berth.adapters.report.ListViews.mapped;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.loop.StoreException;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.store.Applied;
import dev.berth.adapters.store.ConflictException;
import dev.berth.adapters.store.IdempotencyKey;
import dev.berth.adapters.store.ServedStore;
import dev.berth.adapters.store.Written;
import dev.berth.api.service.Caller;
import dev.berth.api.service.EventType;
import dev.berth.api.service.JsonBytes;
import dev.berth.api.service.Service;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpStatus;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Changes to the objects: in their caller's name, on its conditions, and once for each key. */
@Singleton
record Writes(Service service, Requests requests) {
  /** The attribute of a request that is answered as its first try was. */
  static final String REPLAYED = "berth.replayed";

  private static final Logger LOG = LoggerFactory.getLogger(Writes.class);
  private static final int OBJECTS_LOGGED = 5;

  /** Stores objects, or tries to in a dry run. Call it on a worker. */
  <T> CompletableFuture<JsonBytes<T>> apply(
      HttpRequest<?> request,
      byte[] body,
      List<KubeObject> objects,
      Consumer<Applied> check,
      BiFunction<Applied, List<Decision>, T> answer) {
    Caller caller = Requests.caller(request);
    Consumer<Applied> checks = check.andThen(preview -> checkConditions(request, objects, preview));
    if (Parameter.dryRun(request)) {
      Applied tried = service.apply(caller, objects, true, checks);
      return service
          .preview(tried, requests.planners())
          .thenApply(decided -> JsonBytes.of(answer.apply(tried, decided)));
    }
    return write(request, body, () -> service.apply(caller, objects, false, checks), answer);
  }

  /** Makes a change that has no body. */
  <T> CompletableFuture<JsonBytes<T>> change(
      HttpRequest<?> request,
      Function<ServedStore, Applied> change,
      BiFunction<Applied, List<Decision>, T> answer) {
    ServedStore store = requests.storeToChange();
    return CompletableFuture.completedFuture(new byte[0])
        .thenComposeAsync(
            noBody -> write(request, noBody, () -> change.apply(store), answer),
            requests.workers());
  }

  private <T> CompletableFuture<JsonBytes<T>> write(
      HttpRequest<?> request,
      byte[] body,
      Supplier<Applied> change,
      BiFunction<Applied, List<Decision>, T> answer) {
    IdempotencyKey key = key(request, body);
    String caller = Requests.caller(request).name();
    Written written = service.store().write(caller, key, change);
    if (written instanceof Written.Answered before) {
      request.setAttribute(REPLAYED, true);
      return CompletableFuture.completedFuture(new JsonBytes<>(before.answer()));
    }
    Written.Unanswered made = (Written.Unanswered) written;
    Applied applied = made.applied();
    if (made.earlier()) {
      request.setAttribute(REPLAYED, true);
    } else if (!caller.isEmpty() && !applied.objects().isEmpty()) {
      request.setAttribute(
          Requests.OBJECTS,
          Text.some(
              mapped(applied.objects(), each -> each.result().word() + " " + each.key()),
              OBJECTS_LOGGED));
    }
    Function<List<Decision>, JsonBytes<T>> respond =
        decided -> {
          applied
              .ended()
              .forEach(
                  job ->
                      service
                          .events()
                          .publish(
                              EventType.ENDED, new WorkloadId(job.namespace(), job.name()), job));
          JsonBytes<T> json = JsonBytes.of(answer.apply(applied, decided));
          if (key != null) {
            keep(key, applied, json);
          }
          return json;
        };
    // The loop's own thread may write a short answer, which saves waking another.
    boolean quick =
        key == null
            && applied.objects().size() <= 2
            && applied.workloads().size() + applied.ended().size() == 1;
    return quick
        ? applied.decisions().thenApply(respond)
        : applied.decisions().thenApplyAsync(respond, requests.workers());
  }

  /** The change stands and its key is stored, so a failure here only costs a retry some work. */
  private void keep(IdempotencyKey key, Applied applied, JsonBytes<?> answer) {
    try {
      service.store().keepAnswer(key, applied, answer.utf8());
    } catch (StoreException unwritten) {
      LOG.warn("an answer is not kept for its retries: {}", unwritten.getMessage());
    }
  }

  private static @Nullable IdempotencyKey key(HttpRequest<?> request, byte[] body) {
    String key = RequestHeader.IDEMPOTENCY_KEY.in(request);
    if (key.isEmpty()) {
      return null;
    }
    String said =
        String.join(
            "\n",
            request.getMethodName(),
            request.getPath(),
            Parameter.RESOURCE_VERSION.in(request),
            RequestHeader.IF_NONE_MATCH.in(request),
            DigestUtils.sha256Hex(body));
    return new IdempotencyKey(
        Requests.caller(request).identity(), key, DigestUtils.sha256Hex(said));
  }

  /** It runs under the store's lock, before anything is written. */
  private void checkConditions(HttpRequest<?> request, List<KubeObject> objects, Applied preview) {
    boolean createOnly = !RequestHeader.IF_NONE_MATCH.in(request).isEmpty();
    if (!createOnly && RequestHeader.IDEMPOTENCY_KEY.in(request).isEmpty()) {
      return;
    }
    Map<ObjectKey, KubeObject> sent = new TreeMap<>();
    objects.forEach(each -> sent.put(each.key(), each));
    if (createOnly) {
      sent.keySet().forEach(this::requireNew);
    }
    for (Workload workload : preview.workloads()) {
      KubeObject source =
          sent.getOrDefault(ObjectKey.of(workload.id()), sent.get(templateKey(workload)));
      if (source != null && createOnly) {
        // A new template would take over a binding that has the name for it.
        requireNew(ObjectKey.of(workload.id()));
      } else if (source != null && !source.at("metadata.resourceVersion").present()) {
        requireNoShrink(workload);
      }
    }
  }

  static ObjectKey templateKey(Workload workload) {
    return ObjectKey.of(
        workload.type().apiVersion(), workload.kind(), workload.namespace(), workload.name());
  }

  private void requireNew(ObjectKey key) {
    if (service.store().objects().containsKey(key) || service.store().damaged().containsKey(key)) {
      throw new Refusal(
          HttpStatus.PRECONDITION_FAILED,
          key + " exists already, and If-None-Match: * only creates");
    }
  }

  /** Under a new key, a smaller job of the same name is more likely another job than a resize. */
  private void requireNoShrink(Workload sent) {
    FleetState.Entry known = service.loop().state().bindings().get(sent.id());
    if (known != null
        && !known.workload().activeClusters().isEmpty()
        && !sent.finished()
        && pods(sent) < pods(known.workload())) {
      throw new ConflictException(
          sent.id()
              + " runs already, and this would shrink it; to resize it, send it with its resourceVersion, and give another job another name");
    }
  }

  private static double pods(Workload workload) {
    return workload.size().footprint(workload.replicas()).amount("pods");
  }
}
