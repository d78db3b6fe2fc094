package dev.berth.adapters.kube;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.Status;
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
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Makes the clients of one kubeconfig. Each has connections of its own. */
final class Clients {
  /** The API server also records it as the manager of the fields that Berth writes. */
  static final String USER_AGENT = "berth";

  private static final String AUTHORIZATION = "Authorization";
  private static final int TIMEOUT_MILLIS = 60_000;
  private static final int RECONNECT_MILLIS = 250;

  private final Kubeconfig kubeconfig;
  private final Config config = Config.empty();
  private final KubernetesSerialization serialization =
      new KubernetesSerialization(forWatches(), false) {};

  Clients(Kubeconfig kubeconfig) {
    this.kubeconfig = kubeconfig;
    config.setMasterUrl(kubeconfig.server() + "/");
    config.setUserAgent(USER_AGENT);
    config.setRequestTimeout(TIMEOUT_MILLIS);
    config.setWatchReconnectInterval(RECONNECT_MILLIS);
    // A write that the client repeats by itself could outlive the Lease.
    config.setRequestRetryBackoffLimit(0);
    // Java 17's client fails the requests in flight when a server ends an HTTP/2 connection.
    config.setHttp2Disable(true);
    // A watch has to know an error, such as its own expiry, from an object.
    serialization.registerKubernetesResource(Status.class);
  }

  /** An empty list of metadata has null for its items. */
  private static ObjectMapper forWatches() {
    ObjectMapper mapper = new ObjectMapper();
    mapper.configOverride(List.class).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY));
    return mapper;
  }

  KubernetesClient open(Interceptor... more) {
    return new KubernetesClientBuilder()
        .withConfig(config)
        .withKubernetesSerialization(serialization)
        .withHttpClientFactory(new Transport())
        .withHttpClientBuilderConsumer(
            http -> {
              http.addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, new IdentityHeaders());
              for (Interceptor each : more) {
                http.addOrReplaceInterceptor(each.getClass().getName(), each);
              }
            })
        .build();
  }

  private final class Transport extends JdkHttpClientFactory {
    /** With Java's own executor, so that a client that is closed still ends its requests. */
    @Override
    protected HttpClient.Builder createNewHttpClientBuilder() {
      return HttpClient.newBuilder();
    }

    @Override
    protected void additionalConfig(HttpClient.Builder builder) {
      builder.sslContext(kubeconfig.tls());
      if (kubeconfig.proxy() != null) {
        builder.proxy(ProxySelector.of(kubeconfig.proxy()));
      }
    }
  }

  /** Says who asks, and as whom. */
  private final class IdentityHeaders implements Interceptor {
    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
      String authorization = kubeconfig.credentials().fresh().authorization();
      if (!authorization.isEmpty()) {
        builder.setHeader(AUTHORIZATION, authorization);
      }
      kubeconfig.impersonation().forEach(each -> builder.header(each.getKey(), each.getValue()));
    }

    /** A request that got 401 was not carried out, so it is safe to send again. */
    @Override
    public CompletableFuture<Boolean> afterFailure(
        BasicBuilder builder, HttpResponse<?> response, RequestTags tags) {
      if (response.code() != 401) {
        return CompletableFuture.completedFuture(false);
      }
      String rejected = Objects.requireNonNullElse(response.request().header(AUTHORIZATION), "");
      String next = kubeconfig.credentials().insteadOf(rejected).authorization();
      boolean again = !next.isEmpty() && !next.equals(rejected);
      if (again) {
        builder.setHeader(AUTHORIZATION, next);
      }
      return CompletableFuture.completedFuture(again);
    }
  }

  /** Has the server leave out all but the metadata, so that a Secret's data never arrives. */
  static final class MetadataOnly implements Interceptor {
    private static final String TYPE =
        "application/json;g=meta.k8s.io;v=v1;as=PartialObjectMetadata";

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
      accept(builder, request.uri());
    }

    static void accept(BasicBuilder builder, URI uri) {
      String query = String.valueOf(uri.getQuery());
      boolean list = query.contains("limit=") && !query.contains("watch=true");
      builder.setHeader("Accept", TYPE + (list ? "List" : ""));
    }
  }
}
