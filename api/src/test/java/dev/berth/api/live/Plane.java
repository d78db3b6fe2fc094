package dev.berth.api.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.Reply;
import dev.berth.api.Cli;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A real etcd and API server on loopback, with the shipped RBAC. All tests of a run share it. */
final class Plane {
  static final ObjectMapper JSON = new ObjectMapper();
  static final ApiResource QUOTAS =
      ApiResource.policy("FederatedResourceQuota", "federatedresourcequotas");
  static final ApiResource LEASES = new ApiResource("coordination.k8s.io/v1", "Lease", "leases");
  static final ApiResource EVENTS = new ApiResource("v1", "Event", "events");
  static final ApiResource DEPLOYMENTS = new ApiResource("apps/v1", "Deployment", "deployments");
  static final String USER = "system:serviceaccount:karmada-system:berth";

  private static final YAMLMapper YAML = new YAMLMapper();
  private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("berth.patience", 120));
  private static Plane shared;

  /** The run has failed by then, and should end soon. */
  private static volatile boolean timedOut;

  final Path folder;
  final Path adminConfig;
  final Path berthConfig;
  final ControlPlane admin;
  private List<String> serverCommand;

  /** {@code .ci/live} starts it, and names its folder. */
  private Plane() {
    folder = Path.of(Objects.requireNonNull(System.getProperty("berth.plane"), "run .ci/live"));
    adminConfig = folder.resolve("kubeconfig");
    berthConfig = folder.resolve("berth.kubeconfig");
    admin = ControlPlane.of(adminConfig, "");
    String crds = System.getProperty("berth.crds", "");
    if (!crds.isEmpty()) {
      kubectl("replace", "-f", crds);
    }
    kubectl("apply", "-k", Cli.PROJECT.resolve("deploy/karmada"));
    write(folder.resolve("token"), kubectl("create", "token", "berth", "-n", "karmada-system"));
    write(
        berthConfig,
        """
        apiVersion: v1
        kind: Config
        current-context: berth
        contexts: [{name: berth, context: {cluster: karmada, user: berth}}]
        clusters: [{name: karmada, cluster: {server: "%s", certificate-authority: pki/ca.crt}}]
        users: [{name: berth, user: {tokenFile: token}}]
        """
            .formatted(admin.server()));
  }

  /** Whether the binding CRD has this word: {@code -Dberth.crds=FOLDER} installs older ones. */
  boolean bindingsKnow(String word) {
    return get("/apis/apiextensions.k8s.io/v1/customresourcedefinitions/resourcebindings.work.karmada.io")
        .get("spec")
        .toString()
        .contains('"' + word + '"');
  }

  static Plane current() {
    shared = shared == null ? new Plane() : shared;
    return shared;
  }

  /** The control plane, with no cluster, binding or Lease in it. */
  static Plane empty() {
    current();
    for (ApiResource kind :
        List.of(ApiResource.BINDINGS, ApiResource.CLUSTER_BINDINGS, ApiResource.CLUSTERS, QUOTAS)) {
      inParallel(
          shared.admin.list(kind, false),
          each -> {
            String path = kind.path(each.key().namespace(), each.key().name());
            if (each.at("metadata.finalizers").present()) {
              shared.patch(path, "metadata: {finalizers: null}");
            }
            shared.delete(path);
          });
    }
    shared.delete(LEASES.path("karmada-system"));
    return shared;
  }

  static <T> void inParallel(List<T> items, Consumer<T> work) {
    ExecutorService pool = Executors.newFixedThreadPool(8);
    try {
      items.stream()
          .map(each -> CompletableFuture.runAsync(() -> work.accept(each), pool))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      pool.shutdown();
    }
  }

  String kubectl(Object... args) {
    return run(
        Stream.concat(
                Stream.of(
                    System.getProperty("berth.kubectl"),
                    "--kubeconfig",
                    adminConfig,
                    "--cache-dir",
                    folder.resolve("cache")),
                Stream.of(args))
            .toArray());
  }

  String run(Object... command) {
    try {
      Path errors = folder.resolve("errors");
      ProcessBuilder builder =
          new ProcessBuilder(Stream.of(command).map(String::valueOf).toList())
              .redirectError(errors.toFile());
      builder.environment().put("NO_PROXY", "127.0.0.1");
      Process process = builder.start();
      String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      assertThat(process.onExit().join().exitValue()).as(() -> read(errors)).isZero();
      return out;
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }

  @SuppressWarnings("unchecked")
  static Map<String, Object> tree(String yaml) {
    try {
      return YAML.readValue(yaml, Map.class);
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  static JsonNode node(String yaml) {
    try {
      return YAML.readTree(yaml);
    } catch (IOException malformed) {
      throw new UncheckedIOException(malformed);
    }
  }

  JsonNode create(String path, String yaml) {
    return JSON.valueToTree(admin.create(path, tree(yaml)).orThrow("create in " + path).body());
  }

  JsonNode patch(String path, String yaml) {
    return JSON.valueToTree(admin.patch(path, tree(yaml)).orThrow("patch " + path).body());
  }

  JsonNode get(String path) {
    return JSON.valueToTree(admin.get(path).orThrow("get " + path).body());
  }

  void delete(String path) {
    Reply reply = admin.send("DELETE", path, null, PATIENCE);
    assertThat(reply.ok() || reply.notFound()).as(reply.message()).isTrue();
  }

  void namespace(String name) {
    Reply reply = admin.create("/api/v1/namespaces", Map.of("metadata", Map.of("name", name)));
    assertThat(reply.ok() || reply.conflict()).as(reply.message()).isTrue();
  }

  static String clusterPath(String name) {
    return ApiResource.CLUSTERS.path("", name);
  }

  /** A cluster that reports its room, with none of it in use. */
  void cluster(String name, int cpu, String labels) {
    create(
        ApiResource.CLUSTERS.path(""),
        "{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: %s, labels: {%s}}, spec: {}}"
            .formatted(name, labels));
    patch(
        clusterPath(name) + "/status",
        """
        status:
          apiEnablements:
            - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
            - {groupVersion: v1, resources: [{name: secrets, kind: Secret}, {name: configmaps, kind: ConfigMap}, {name: endpoints, kind: Endpoints}]}
            - {groupVersion: rbac.authorization.k8s.io/v1, resources: [{name: clusterroles, kind: ClusterRole}]}
            - {groupVersion: flink.apache.org/v1beta1, resources: [{name: flinkdeployments, kind: FlinkDeployment}]}
          resourceSummary:
            allocatable: {cpu: "%d", pods: "10000"}
            allocated: {cpu: "0", pods: "0"}
        """
            .formatted(cpu));
  }

  /** The clusters a and b, each its own jurisdiction, serving Deployments and one more kind. */
  void twoJurisdictions(String apiVersion, String plural, String kind) {
    for (String name : List.of("a", "b")) {
      cluster(name, 10, "berth.dev/jurisdiction: " + name);
      patch(
          clusterPath(name) + "/status",
          """
          status:
            apiEnablements:
              - {groupVersion: apps/v1, resources: [{name: deployments, kind: Deployment}]}
              - {groupVersion: %s, resources: [{name: %s, kind: %s}]}
          """
              .formatted(apiVersion, plural, kind));
    }
  }

  void reportUse(String cluster, int cpu) {
    patch(
        clusterPath(cluster) + "/status",
        "status: {resourceSummary: {allocated: {cpu: '%d', pods: '%d'}}}".formatted(cpu, cpu));
  }

  List<JsonNode> bindings() {
    return get(ApiResource.BINDINGS.path("")).get("items").valueStream().toList();
  }

  /** The requests that Berth's account has made since an offset of the audit log. */
  List<JsonNode> requestsSince(long offset) {
    try (InputStream log = Files.newInputStream(folder.resolve("audit.log"))) {
      log.skipNBytes(offset);
      String text = new String(log.readAllBytes(), StandardCharsets.UTF_8);
      List<JsonNode> requests = new ArrayList<>();
      for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
        if (line.startsWith("{\"kind\":\"Event\"")
            && line.contains("\"username\":\"" + USER + "\"")) {
          requests.add(JSON.readTree(line));
        }
      }
      return requests;
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }

  long auditOffset() {
    return folder.resolve("audit.log").toFile().length();
  }

  /** Kills the API server that {@code .ci/live} started for these tests. */
  void stopServer() {
    String pid = read(folder.resolve("kube-apiserver.pid")).strip();
    serverCommand = List.of(read(Path.of("/proc", pid, "cmdline")).split("\0"));
    assertThat(serverCommand).contains("--cert-dir=" + folder + "/pki");
    ProcessHandle.of(Long.parseLong(pid)).orElseThrow().destroyForcibly();
    await("the API server to be gone", () -> admin.get("/version").code() == 0);
  }

  /** Starts it again on the same port. */
  void startServer() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(serverCommand)
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(folder.resolve("kube-apiserver.log").toFile()));
    builder.environment().clear();
    write(folder.resolve("kube-apiserver.pid"), Long.toString(builder.start().pid()));
    await(
        "the API server",
        () ->
            ApiResource.ESSENTIAL.stream()
                .allMatch(each -> admin.get(each.path("") + "?limit=1").ok()));
  }

  static void await(String what, BooleanSupplier condition) {
    eventually(() -> assertThat(condition.getAsBoolean()).as("waiting for " + what).isTrue());
  }

  /** Runs the assertions until they hold. */
  static void eventually(Runnable assertions) {
    long end = System.nanoTime() + (timedOut ? PATIENCE.dividedBy(12) : PATIENCE).toNanos();
    for (long pause = 20; ; pause = Math.min(2 * pause, 400)) {
      try {
        assertions.run();
        return;
      } catch (AssertionError notYet) {
        if (System.nanoTime() - end > 0 || !ControlPlane.rest(Duration.ofMillis(pause))) {
          timedOut = true;
          throw notYet;
        }
      }
    }
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }

  static void write(Path file, String text) {
    try {
      Files.writeString(file, text);
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }
}
