package dev.berth.benchmarks.live;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** A new etcd and API server, which are gone once it is closed. */
public final class Stage implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final TypeReference<Map<String, Object>> TREE = new TypeReference<>() {};
  private static final int LOADERS = 8;

  private final Path tool;
  private final Path folder;
  private final Thread cleanUp = new Thread(this::tearDown);
  private final ControlPlane plane;

  /** The tool takes {@code up DIR}, which writes {@code DIR/kubeconfig}, and {@code down DIR}. */
  public Stage(Path tool) throws IOException {
    this.tool = tool;
    folder = Files.createTempDirectory("berth-stage");
    Runtime.getRuntime().addShutdownHook(cleanUp);
    run("up");
    plane = ControlPlane.of(kubeconfig(), "");
  }

  Path kubeconfig() {
    return folder.resolve("kubeconfig");
  }

  private void run(String verb) throws IOException {
    Process process =
        new ProcessBuilder(tool.toString(), verb, folder.toString())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(tool + " " + verb + " gave " + process.exitValue());
    }
  }

  /** Creates the clusters and bindings of a List, and says how many bindings it has. */
  public int load(Path fleet) throws IOException {
    List<JsonNode> bindings = new ArrayList<>();
    for (JsonNode object : JSON.readTree(fleet.toFile()).path("items")) {
      if (object.path("kind").asText().equals(ApiResource.CLUSTERS.kind())) {
        createCluster(object);
      } else {
        bindings.add(object);
      }
    }
    bindings.stream()
        .map(Stage::namespaceOf)
        .distinct()
        .forEach(
            name ->
                plane
                    .create("/api/v1/namespaces", Map.of("metadata", Map.of("name", name)))
                    .orThrow("create the namespace " + name));
    ExecutorService loaders = Executors.newFixedThreadPool(LOADERS);
    try {
      bindings.stream()
          .map(each -> CompletableFuture.runAsync(() -> createBinding(each), loaders))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      loaders.shutdownNow();
    }
    return bindings.size();
  }

  private void createCluster(JsonNode cluster) {
    String name = cluster.at("/metadata/name").asText();
    plane
        .create(ApiResource.CLUSTERS.path(""), JSON.convertValue(cluster, TREE))
        .orThrow("create " + name);
    plane
        .patch(
            ApiResource.CLUSTERS.path("", name) + "/status",
            Map.of("status", cluster.path("status")))
        .orThrow("report the status of " + name);
  }

  /** With the label that Karmada's detector gives it, without which no scheduler takes it. */
  private void createBinding(JsonNode binding) {
    ObjectNode claimed = binding.deepCopy();
    claimed.withObject("/metadata/labels").put("propagationpolicy.karmada.io/permanent-id", "any");
    plane
        .create(ApiResource.BINDINGS.path(namespaceOf(binding)), JSON.convertValue(claimed, TREE))
        .orThrow("create a binding");
  }

  /** One more pending binding, which needs no room. */
  public void addMarker() throws IOException {
    createBinding(
        JSON.readTree(
            """
            {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding",
             "metadata": {"namespace": "default", "name": "marker"},
             "spec": {"placement": {},
              "resource": {"apiVersion": "v1", "kind": "ConfigMap", "namespace": "default", "name": "marker"}}}
            """));
  }

  private static String namespaceOf(JsonNode object) {
    return object.at("/metadata/namespace").asText();
  }

  public Progress watch() {
    return new Progress(plane);
  }

  private void tearDown() {
    try {
      run("down");
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    } catch (IOException failed) {
      System.err.println("warning: " + folder + " is left behind: " + failed.getMessage());
    }
  }

  @Override
  public void close() {
    Runtime.getRuntime().removeShutdownHook(cleanUp);
    plane.close();
    tearDown();
  }
}
