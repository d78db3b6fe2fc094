package dev.berth.api.http;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.service.BusyException;
import dev.berth.api.service.Caller;
import dev.berth.api.service.Service;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.threads.Futures;
import io.micronaut.context.annotation.Factory;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.server.netty.NettyHttpRequest;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Named;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the routes share: reading a request, and the threads that may block. */
@Factory
final class Requests {
  static final String BODY = "request body";

  /**
   * For a route that may wait for the store, or whose answer is too much work for the thread that
   * listens.
   */
  static final String WORKERS = "berth-workers";

  /** The attribute of a request that has its {@link Caller}. */
  static final String CALLER = "berth.caller";

  /** The attribute of a request that names the objects which it changed, for the log. */
  static final String OBJECTS = "berth.objects";

  /** In a path, the namespace of an object that is in none. */
  private static final String NO_NAMESPACE = "-";

  private static final int MOST_PLANS_WAITING = 64;

  private final Settings settings;
  private final Service service;
  private final ExecutorService workers;
  private final ExecutorService planners;
  private final ExecutorService bodyPlanners;

  Requests(Settings settings, Service service) {
    this.settings = settings;
    this.service = service;
    int threads = Math.max(2, Runtime.getRuntime().availableProcessors());
    workers = Executors.newFixedThreadPool(threads, Futures.daemons("request"));
    planners = solverPool("plan", threads);
    bodyPlanners = solverPool("body-plan", threads);
  }

  private static ExecutorService solverPool(String name, int threads) {
    return new ThreadPoolExecutor(
        threads,
        threads,
        0,
        TimeUnit.SECONDS,
        new LinkedBlockingQueue<>(MOST_PLANS_WAITING),
        Futures.daemons(name),
        (work, pool) -> {
          throw new BusyException("too many plans and explanations are waiting for the solver");
        });
  }

  /** For plans of a whole body, which may take all of the time limit and so queue apart. */
  Executor bodyPlanners() {
    return bodyPlanners;
  }

  /** For short work that may wait for the store. */
  @Singleton
  @Named(WORKERS)
  ExecutorService workers() {
    return workers;
  }

  /** For work that runs the solver. It refuses what would wait long. */
  Executor planners() {
    return planners;
  }

  /** Gives the body to work on the executor. */
  <T> CompletableFuture<T> withBody(
      HttpRequest<?> request, Executor executor, Function<byte[], T> work) {
    return Upload.of(request, settings)
        .thenApplyAsync(body -> work.apply(body.unzipped()), executor);
  }

  /** Gives the body to a worker, for work that goes on in the loop. */
  <T> CompletableFuture<T> submitBody(
      HttpRequest<?> request, Function<byte[], CompletableFuture<T>> work) {
    return Upload.of(request, settings)
        .thenComposeAsync(body -> work.apply(body.unzipped()), workers);
  }

  /** Abandons a plan once the client that asked for it has closed its connection. */
  static Progress whileConnected(HttpRequest<?> request) {
    var channel = ((NettyHttpRequest<?>) request).getChannelHandlerContext().channel();
    return new Progress() {
      @Override
      public boolean abandoned() {
        return !channel.isOpen();
      }
    };
  }

  /** Who sent a request that the guard has admitted. */
  static Caller caller(HttpRequest<?> request) {
    return request.getAttribute(CALLER, Caller.class).orElseThrow();
  }

  static Refusal tooLarge(Settings settings) {
    return new Refusal(
        HttpStatus.REQUEST_ENTITY_TOO_LARGE,
        "a body may have at most "
            + settings.largestBody()
            + " bytes: the lesser of --max-body and an eighth of the heap");
  }

  static BadInputException bad(String why) {
    return new BadInputException(new Problem(BODY, "", "", why));
  }

  List<Source> sources(byte[] body) {
    return List.of(Source.of(BODY, new ByteArrayInputStream(body), settings.largestBody()));
  }

  /** The store, for a request that will wait for the loop. */
  ServedStore storeToChange() {
    Duration limit = service.loop().options().plan().timeLimit();
    if (service.loop().busyFor().compareTo(limit) > 0) {
      throw new BusyException("the batch in hand has taken longer than --time-limit");
    }
    return service.store();
  }

  /** The binding that a path names. */
  FleetState.Entry binding(String namespace, String name) {
    WorkloadId id = id(namespace, name);
    return Optional.ofNullable(service.loop().state().bindings().get(id))
        .orElseThrow(() -> Refusal.notFound("binding " + id));
  }

  static String namespace(String inPath) {
    return inPath.equals(NO_NAMESPACE) ? "" : inPath;
  }

  static WorkloadId id(String namespaceInPath, String name) {
    return new WorkloadId(namespace(namespaceInPath), name);
  }

  /** The namespace that the query asks for; null for any. */
  static @Nullable String namespace(HttpRequest<?> request) {
    String asked = Parameter.NAMESPACE.in(request);
    return asked.isEmpty() ? null : namespace(asked);
  }

  /** The namespaces that the query asks for, and that its caller sees. */
  static Predicate<String> namespaces(HttpRequest<?> request) {
    Caller caller = caller(request);
    String asked = namespace(request);
    return each -> caller.sees(each) && (asked == null || asked.equals(each));
  }

  @PreDestroy
  void close() {
    workers.shutdown();
    planners.shutdown();
    bodyPlanners.shutdown();
  }
}
