package dev.berth.adapters.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.berth.adapters.kube.ControlPlaneException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ForbiddenKindsTest {
  @TempDir Path folder;

  /** The warnings of exporting an empty control plane that answers one kind with this code. */
  private List<String> export(String plural, int code) throws IOException {
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          byte[] body = "{\"items\": []}".getBytes(StandardCharsets.UTF_8);
          exchange.sendResponseHeaders(
              exchange.getRequestURI().getPath().endsWith(plural) ? code : 200, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    try {
      Path kubeconfig =
          Files.writeString(
              folder.resolve("config"),
              """
              current-context: test
              contexts: [{name: test, context: {cluster: test, user: test}}]
              clusters: [{name: test, cluster: {server: "http://127.0.0.1:%d"}}]
              users: [{name: test, user: {token: test}}]
              """
                  .formatted(server.getAddress().getPort()));
      List<String> warnings = new ArrayList<>();
      Export.read(kubeconfig, warnings::add);
      return warnings;
    } finally {
      server.stop(0);
    }
  }

  @Test
  void quotasThatMayNotBeReadStopTheExport() {
    assertThatThrownBy(() -> export("federatedresourcequotas", 403))
        .isInstanceOf(ControlPlaneException.class)
        .hasMessageContaining("federatedresourcequotas");
  }

  @Test
  void quotasThatAreNotServedAndOtherForbiddenKindsDoNot() throws IOException {
    assertThat(export("federatedresourcequotas", 404)).isEmpty();
    assertThat(export("priorityclasses", 403)).singleElement().asString().contains("left out");
  }
}
