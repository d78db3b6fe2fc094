package dev.berth.adapters.kube;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.adapters.input.KubeObject;
import dev.berth.engine.model.ResourceType;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection to one API server. Objects stay untyped, so that no field is lost. No request is
 * repeated behind the caller's back. Any thread may use it.
 */
public final class ControlPlane implements AutoCloseable {
  static final ObjectMapper JSON = new ObjectMapper();
  static final TypeReference<Map<String, Object>> TREE = new TypeReference<>() {};
  static final long PAGE = 500;

  private static final Duration TIMEOUT = Duration.ofSeconds(35);

  private final String server;
  private final Clients clients;
  private final Duration watchTerm;

  /** For all but watches. */
  private volatile KubernetesClient client;

  private volatile BiConsumer<String, Integer> meter = (method, code) -> {};

  ControlPlane(Kubeconfig kubeconfig, Duration watchTerm) {
    this.watchTerm = watchTerm;
    server = kubeconfig.server();
    clients = new Clients(kubeconfig);
    client = clients.open();
  }

  /**
   * Sends nothing yet, but runs the kubeconfig's exec plugin if it has one.
   *
   * @param server replaces the kubeconfig's, unless it is empty
   */
  public static ControlPlane of(Path kubeconfig, String server) {
    return new ControlPlane(Kubeconfig.read(kubeconfig, server), Watch.TERM);
  }

  /**
   * Where one connection has died in silence or has an old certificate, the idle ones are no
   * better. Requests in flight end on theirs, and Java closes them once nothing refers to them.
   */
  private synchronized void abandon(KubernetesClient suspect) {
    if (client.equals(suspect)) {
      client = clients.open();
    }
  }

  public String server() {
    return server;
  }

  /** Tells the meter the method and the code of each request but those of watches. */
  public void meter(BiConsumer<String, Integer> counter) {
    meter = counter;
  }

  public Reply get(String path) {
    return get(path, true);
  }

  /** Without content, the server leaves out all but the metadata. */
  public Reply get(String path, boolean withContent) {
    return send("GET", path, null, TIMEOUT, withContent);
  }

  /** A JSON merge patch, in which a null removes a field. */
  public Reply patch(String path, Map<String, ?> patch) {
    return send("PATCH", path, patch, TIMEOUT);
  }

  public Reply create(String path, Map<String, ?> object) {
    return send("POST", path, object, TIMEOUT);
  }

  public Reply send(String method, String path, @Nullable Map<String, ?> body, Duration timeout) {
    return send(method, path, body, timeout, true);
  }

  private Reply send(
      String method,
      String path,
      @Nullable Map<String, ?> body,
      Duration timeout,
      boolean withContent) {
    KubernetesClient used = client;
    HttpClient http = used.getHttpClient();
    Reply reply;
    try {
      HttpRequest.Builder request =
          http.newHttpRequestBuilder()
              .uri(server + path)
              .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (!withContent) {
        Clients.MetadataOnly.accept(request, URI.create(path));
      }
      if (!method.equals("GET")) {
        String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
        request.method(method, type, JSON.writeValueAsString(body == null ? Map.of() : body));
      }
      Future<HttpResponse<byte[]>> answer = http.sendAsync(request.build(), byte[].class);
      // The request's own time-out ends with the headers.
      reply = reply(answer.get(2 * timeout.toMillis(), TimeUnit.MILLISECONDS));
      if (reply.code() == 401) {
        abandon(used);
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      reply = Reply.none("interrupted");
    } catch (ExecutionException | IOException | TimeoutException | RuntimeException failed) {
      if (timedOut(failed)) {
        abandon(used);
      }
      reply = Reply.none("no answer from " + server() + ": " + cause(failed));
    }
    meter.accept(method, reply.code());
    return reply;
  }

  private static boolean timedOut(@Nullable Throwable failure) {
    return failure instanceof TimeoutException
        || failure instanceof HttpTimeoutException
        || (failure != null && timedOut(failure.getCause()));
  }

  private Reply reply(HttpResponse<byte[]> response) {
    String wait = String.valueOf(response.header("Retry-After"));
    Duration retryAfter = Duration.ofSeconds(wait.matches("\\d{1,2}") ? Long.parseLong(wait) : 1);
    try {
      Map<String, Object> body = JSON.readValue(response.body(), TREE);
      return new Reply(response.code(), Objects.requireNonNullElse(body, Map.of()), retryAfter);
    } catch (IOException notJson) {
      return response.isSuccessful()
          ? Reply.none(server() + " does not answer as a Kubernetes API server does")
          : new Reply(response.code(), Map.of(), retryAfter);
    }
  }

  static String cause(Throwable failure) {
    String said = "";
    for (Throwable each = failure; each != null; each = each.getCause()) {
      if (each instanceof java.net.ConnectException) {
        return "the connection failed";
      }
      said = Objects.requireNonNullElse(each.getMessage(), each.getClass().getSimpleName());
    }
    return said;
  }

  /** Finds where a type is served. */
  public ApiResource discover(ResourceType type) {
    return get(ApiResource.root(type.apiVersion()))
        .orThrow("look up " + type.apiVersion())
        .at("resources")
        .items()
        .stream()
        .filter(each -> each.key("kind").text().equals(type.kind()))
        .map(each -> each.key("name").text())
        .filter(name -> !name.contains("/"))
        .map(name -> new ApiResource(type.apiVersion(), type.kind(), name))
        .findFirst()
        .orElseThrow(() -> new ControlPlaneException(404, type + " is not served"));
  }

  /** Every object of a kind, as of one moment. */
  public List<KubeObject> list(ApiResource resource, boolean withContent) {
    List<KubeObject> all = new ArrayList<>();
    String next = "";
    do {
      String path = resource.path("") + "?limit=" + PAGE + "&continue=" + ApiResource.escaped(next);
      Reply page = get(path, withContent);
      for (int tries = 0; page.code() == 429 && tries < 10 && rest(page.retryAfter()); tries++) {
        page = get(path, withContent);
      }
      all.addAll(page.orThrow("list " + resource).items(resource));
      next = page.at("metadata.continue").text();
    } while (!next.isEmpty());
    return all;
  }

  /** Sleeps, and says whether it was left to. */
  public static boolean rest(Duration time) {
    try {
      TimeUnit.NANOSECONDS.sleep(time.toNanos());
      return true;
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Makes a watch, which has yet to be started. */
  public Watch watch(ApiResource resource, boolean withContent, Consumer<WatchEvent> listener) {
    return new Watch(
        pulse ->
            withContent ? clients.open(pulse) : clients.open(pulse, new Clients.MetadataOnly()),
        resource,
        listener,
        watchTerm,
        () -> abandon(client));
  }

  @Override
  public void close() {
    client.close();
  }
}
