package dev.berth.adapters.kube;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.adapters.input.KubeObject;
import dev.berth.engine.model.ResourceType;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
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
  private static final String METADATA =
      "application/json;g=meta.k8s.io;v=v1;as=PartialObjectMetadata";

  private final Config config;
  private final KubernetesSerialization serialization =
      new KubernetesSerialization(forWatches(), false) {};
  private final KubernetesClient whole;
  private final KubernetesClient metadataOnly;
  private volatile BiConsumer<String, Integer> meter = (method, code) -> {};

  private ControlPlane(Config config) {
    this.config = config;
    // A watch has to know an error, such as its own expiry, from an object.
    serialization.registerKubernetesResource(io.fabric8.kubernetes.api.model.Status.class);
    whole = client(null);
    metadataOnly = client(new MetadataOnly());
  }

  /**
   * Sends nothing yet.
   *
   * @param server replaces the kubeconfig's, unless it is empty
   */
  public static ControlPlane of(Path kubeconfig, String server) {
    Config config = Kubeconfig.read(kubeconfig, server);
    try {
      return new ControlPlane(config);
    } catch (RuntimeException unusable) {
      throw Kubeconfig.refused(
          kubeconfig, "", "has a certificate or a key that cannot be used: " + cause(unusable));
    }
  }

  /** An empty list of metadata has null for its items. */
  private static ObjectMapper forWatches() {
    ObjectMapper mapper = new ObjectMapper();
    mapper.configOverride(List.class).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
    return mapper;
  }

  private KubernetesClient client(@Nullable Interceptor metadata) {
    return new KubernetesClientBuilder()
        .withConfig(config)
        .withKubernetesSerialization(serialization)
        .withHttpClientFactory(new JdkHttpClientFactory())
        .withHttpClientBuilderConsumer(
            http -> {
              http.addOrReplaceInterceptor("metadata", metadata);
              if (Kubeconfig.byCertificateAlone(config)) {
                // In search of a token, it would parse the kubeconfig again for every request.
                http.addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, null);
              }
            })
        .build();
  }

  /** Has the server leave out all but the metadata, so that a Secret's data never arrives. */
  private static final class MetadataOnly implements Interceptor {
    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
      String query = String.valueOf(request.uri().getQuery());
      boolean list = query.contains("limit=") && !query.contains("watch=true");
      builder.setHeader("Accept", METADATA + (list ? "List" : ""));
    }
  }

  public String server() {
    return config.getMasterUrl().replaceAll("/$", "");
  }

  /** Tells the meter the method and the code of each request but those of watches. */
  public void meter(BiConsumer<String, Integer> counter) {
    meter = counter;
  }

  public Reply get(String path) {
    return send("GET", path, null, TIMEOUT);
  }

  public Reply getMetadata(String path) {
    return send(metadataOnly, "GET", path, null, TIMEOUT);
  }

  /** A JSON merge patch, in which a null removes a field. */
  public Reply patch(String path, Map<String, ?> patch) {
    return send("PATCH", path, patch, TIMEOUT);
  }

  /** The same, on condition that the object is still at the version that was read. */
  public Reply patchIfStill(KubeObject read, String path, Map<String, ?> patch) {
    Map<Object, Object> metadata = new HashMap<>();
    if (patch.get("metadata") instanceof Map<?, ?> given) {
      metadata.putAll(given);
    }
    metadata.put("resourceVersion", read.at("metadata.resourceVersion").text());
    Map<String, Object> guarded = new HashMap<>(patch);
    guarded.put("metadata", metadata);
    return patch(path, guarded);
  }

  public Reply create(String path, Map<String, ?> object) {
    return send("POST", path, object, TIMEOUT);
  }

  public Reply send(String method, String path, @Nullable Map<String, ?> body, Duration timeout) {
    return send(whole, method, path, body, timeout);
  }

  private Reply send(
      KubernetesClient client,
      String method,
      String path,
      @Nullable Map<String, ?> body,
      Duration timeout) {
    Reply reply;
    try {
      HttpRequest.Builder request =
          client
              .getHttpClient()
              .newHttpRequestBuilder()
              .uri(server() + path)
              .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
      if (!method.equals("GET")) {
        String type = method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
        request.method(method, type, JSON.writeValueAsString(body == null ? Map.of() : body));
      }
      reply = reply(client.getHttpClient().sendAsync(request.build(), byte[].class).get());
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      reply = Reply.none("interrupted");
    } catch (ExecutionException | IOException | RuntimeException failed) {
      reply = Reply.none("no answer from " + server() + ": " + cause(failed));
    }
    meter.accept(method, reply.code());
    return reply;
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
  @SuppressWarnings("unchecked")
  public List<KubeObject> list(ApiResource resource, boolean withContent) {
    List<KubeObject> all = new ArrayList<>();
    String next = "";
    do {
      String path = resource.path("") + "?limit=" + PAGE + "&continue=" + ApiResource.escaped(next);
      Reply page = withContent ? get(path) : getMetadata(path);
      for (int tries = 0; page.code() == 429 && tries < 10 && rest(page.retryAfter()); tries++) {
        page = withContent ? get(path) : getMetadata(path);
      }
      page.orThrow("list " + resource).at("items").items().stream()
          .map(item -> (Map<String, Object>) Objects.requireNonNull(item.value()))
          .forEach(item -> all.add(resource.object(item)));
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
  public Watch watch(ApiResource resource, boolean withContent, Consumer<Sighting> listener) {
    return new Watch(withContent ? whole : metadataOnly, resource, listener);
  }

  @Override
  public void close() {
    whole.close();
    metadataOnly.close();
  }
}
