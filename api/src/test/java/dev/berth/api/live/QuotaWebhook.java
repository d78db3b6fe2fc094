package dev.berth.api.live;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.berth.adapters.kube.ApiResource;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * Stands in for Karmada's webhook in the namespace "quota". It judges only a write that changes a
 * binding's use, and refuses one that leaves the sum over the limit, even a decrease.
 */
final class QuotaWebhook implements AutoCloseable {
  static final String MESSAGE =
      "FederatedResourceQuota(quota/team) exceeded for resource cpu: requested sum ";
  private static final String HOOKS =
      "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";
  private static final char[] PASSWORD = "loopback".toCharArray();

  /** In CPUs. */
  volatile int limit = 4;

  private final Plane plane;
  private final HttpsServer server;

  QuotaWebhook(Plane plane) throws IOException, GeneralSecurityException {
    this.plane = plane;
    Path pki = plane.folder.resolve("pki");
    Path bundle = pki.resolve("hook.p12");
    plane.run(
        "openssl",
        "pkcs12",
        "-export",
        "-in",
        pki.resolve("server.crt"),
        "-inkey",
        pki.resolve("server.key"),
        "-out",
        bundle,
        "-passout",
        "pass:loopback");
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(KeyStore.getInstance(bundle.toFile(), PASSWORD), PASSWORD);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(keys.getKeyManagers(), null, null);
    server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.setExecutor(work -> new Thread(work).start());
    server.createContext("/", this::review);
    server.start();
    plane.create(
        HOOKS,
        """
        metadata: {name: quota}
        webhooks:
          - name: resourcebinding.karmada.io
            admissionReviewVersions: [v1]
            sideEffects: None
            timeoutSeconds: 30
            namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: quota}}
            clientConfig: {url: "https://127.0.0.1:%d/", caBundle: %s}
            rules: [{apiGroups: [work.karmada.io], apiVersions: ["*"], resources: [resourcebindings], operations: [UPDATE]}]
        """
            .formatted(
                server.getAddress().getPort(),
                Base64.getEncoder().encodeToString(Files.readAllBytes(pki.resolve("ca.crt")))));
  }

  /** The API server takes a moment to load a webhook. */
  void awaitRefusing(Bound big) {
    Plane.await(
        "the webhook",
        () ->
            !plane
                .admin
                .patch(
                    big.path() + "?dryRun=All",
                    Plane.tree("spec: {clusters: [{name: a, replicas: 99}]}"))
                .ok());
  }

  private void review(HttpExchange exchange) throws IOException {
    try (exchange) {
      JsonNode request = Plane.JSON.readTree(exchange.getRequestBody()).get("request");
      int change = use(request.get("object")) - use(request.get("oldObject"));
      int sum =
          change
              + plane
                  .get(ApiResource.BINDINGS.path("quota"))
                  .get("items")
                  .valueStream()
                  .mapToInt(QuotaWebhook::use)
                  .sum();
      boolean refused = change != 0 && sum > limit;
      String message = MESSAGE + sum + ", limit " + limit + ".";
      byte[] answer =
          Plane.node(
                  """
                  apiVersion: admission.k8s.io/v1
                  kind: AdmissionReview
                  response: {uid: "%s", allowed: %s, status: {code: 403, reason: QuotaExceeded, message: "%s"}}
                  """
                      .formatted(request.get("uid").asText(), !refused, message))
              .toString()
              .getBytes(StandardCharsets.UTF_8);
      exchange.getResponseHeaders().set("Content-Type", "application/json");
      exchange.sendResponseHeaders(200, answer.length);
      exchange.getResponseBody().write(answer);
    }
  }

  private static int use(JsonNode binding) {
    return binding.at("/spec/replicaRequirements/resourceRequest/cpu").asInt()
        * binding
            .at("/spec/clusters")
            .valueStream()
            .mapToInt(each -> each.path("replicas").asInt())
            .sum();
  }

  @Override
  public void close() {
    plane.delete(HOOKS + "/quota");
    server.stop(0);
  }
}
