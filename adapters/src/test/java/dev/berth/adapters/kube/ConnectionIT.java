package dev.berth.adapters.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Watches on the real API server that {@code .ci/live} starts. */
class ConnectionIT {
  private static final ApiResource MAPS = new ApiResource("v1", "ConfigMap", "configmaps");
  private static final Duration TERM = Duration.ofSeconds(3);

  private final Path admin =
      Path.of(
          Objects.requireNonNull(System.getProperty("berth.plane"), "run .ci/live"), "kubeconfig");
  private final BlockingQueue<String> heard = new LinkedBlockingQueue<>();

  /** The administrator's kubeconfig, with one more field for its cluster or its user. */
  @SuppressWarnings("unchecked")
  private Path with(String kind, String field, String value) throws IOException {
    KubeconfigSection root = KubeconfigSection.read(admin);
    ((Map<String, Object>) Objects.requireNonNull(root.sections(kind + "s").get(0).value(kind)))
        .put(field, value);
    Path file = Files.createTempFile(admin.getParent(), "kubeconfig", ".json");
    ControlPlane.JSON.writeValue(
        file.toFile(),
        root.keys().stream().filter(root::has).collect(Collectors.toMap(key -> key, root::value)));
    return file;
  }

  private void awaitNew(ControlPlane direct) throws InterruptedException {
    String name = UUID.randomUUID().toString();
    direct.create(MAPS.path("default"), Map.of("metadata", Map.of("name", name))).orThrow("create");
    for (String next = ""; !next.equals(name); ) {
      next = heard.poll(1, TimeUnit.MINUTES);
      assertThat(next).as("word of " + name).isNotNull();
    }
  }

  @Test
  void aWatchThatDiesInSilenceIsReplacedAndAQuietOneIsNot() throws Exception {
    try (ControlPlane direct = ControlPlane.of(admin, "");
        Relay proxy = new Relay(URI.create(direct.server()).getPort());
        ControlPlane plane =
            new ControlPlane(
                Kubeconfig.read(
                    with("cluster", "proxy-url", "http://127.0.0.1:" + proxy.port()), ""),
                TERM);
        Watch watch = plane.watch(MAPS, false, each -> heard.add(each.key().name()))) {
      assertThat(plane.get("/version").ok()).isTrue();
      watch.restart();
      awaitNew(direct);
      assertThat(heard.poll(3 * TERM.toSeconds(), TimeUnit.SECONDS)).as("a second list").isNull();

      proxy.silence();

      awaitNew(direct);
      assertThat(plane.get("/version").ok())
          .as("a request, whose idle connection died too")
          .isTrue();
      awaitNew(direct);
    }
  }

  @Test
  void anAdministratorWhoActsAsNobodyMayNotWatch() throws IOException {
    try (ControlPlane plane = ControlPlane.of(with("user", "as", "nobody"), "");
        Watch watch = plane.watch(MAPS, true, each -> {})) {
      assertThatThrownBy(watch::restart).hasMessageContaining("User \"nobody\" cannot list");
    }
  }
}
