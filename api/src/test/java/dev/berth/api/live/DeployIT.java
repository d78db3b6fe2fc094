package dev.berth.api.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DeployIT {
  static List<Path> kustomizations() throws IOException {
    try (Stream<Path> files = Files.walk(Cli.PROJECT.resolve("deploy"))) {
      return files
          .filter(each -> each.endsWith("kustomization.yaml"))
          .map(Path::getParent)
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest
  @MethodSource("kustomizations")
  void passesAServerSideDryRun(Path folder) {
    Plane plane = Plane.empty();
    plane.patch(
        "/api/v1/namespaces/karmada-system",
        "metadata: {labels: {pod-security.kubernetes.io/warn: restricted}}");

    assertThat(
            plane.kubectl(
                "apply",
                "--dry-run=server",
                "--validate=strict",
                "--warnings-as-errors",
                "-k",
                folder))
        .contains("/berth", "(server dry run)");
  }
}
