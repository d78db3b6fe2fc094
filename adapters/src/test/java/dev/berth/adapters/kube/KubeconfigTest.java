package dev.berth.adapters.kube;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import dev.berth.adapters.input.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.net.ssl.SNIHostName;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubeconfigTest {
  private static final String VERSION = "client.authentication.k8s.io/v1";
  private static StandIn server;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path keys) throws Exception {
    server = new StandIn(keys);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void forget() {
    server.requests.clear();
    server.rejected = "none";
  }

  private Path write(String cluster, String user) throws IOException {
    return Files.writeString(
        folder.resolve("config"),
        """
        current-context: here
        contexts: [{name: here, context: {cluster: fleet, user: me}}]
        clusters: [{name: fleet, cluster: {%s}}]
        users: [{name: unused, user: {auth-provider: {name: gcp}}}, {name: me, user: {%s}}]
        """
            .formatted(cluster, user));
  }

  private static String cluster(String host, String name) {
    return "server: 'https://%s:%d', certificate-authority: '%s', tls-server-name: '%s'"
        .formatted(host, server.port(), server.authority, name);
  }

  private static String cluster() {
    return cluster("127.0.0.1", "karmada.test");
  }

  private List<Integer> get(int times, String cluster, String user) throws IOException {
    try (ControlPlane plane = ControlPlane.of(write(cluster, user), "")) {
      return IntStream.range(0, times).mapToObj(at -> plane.get("/version").code()).toList();
    }
  }

  private static List<String> authorizations() {
    return server.requests.stream().map(each -> each.getFirst("Authorization")).toList();
  }

  @Test
  void everyKindOfRequestActsAsWhomItSays() throws IOException {
    String user =
        "token: t, as: ada, as-uid: '7', as-groups: [dev, ops], as-user-extra: {acme.io/scope: [read]}";
    try (ControlPlane plane = ControlPlane.of(write(cluster(), user), "")) {
      plane.get("/a");
      plane.get("/b", false);
      plane.patch("/c", Map.of());
    }

    assertThat(server.requests).hasSize(3);
    for (Headers each : server.requests) {
      assertThat(each.get("Authorization")).containsExactly("Bearer t");
      assertThat(each.get("Impersonate-User")).containsExactly("ada");
      assertThat(each.get("Impersonate-Uid")).containsExactly("7");
      assertThat(each.get("Impersonate-Group")).containsExactly("dev", "ops");
      assertThat(each.get("Impersonate-Extra-acme.io%2Fscope")).containsExactly("read");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "localhost"})
  void theServersNameIsAskedForAndChecked(String host) throws IOException {
    assertThat(get(1, cluster(host, "other.test"), "token: t")).containsExactly(0);
    assertThat(get(1, cluster(host, ""), "token: t")).containsExactly(0);
    assertThat(server.requests).isEmpty();

    assertThat(get(1, cluster(host, "karmada.test"), "token: t")).containsExactly(200);
    assertThat(server.askedFor).containsExactly(new SNIHostName("karmada.test"));
  }

  @Test
  void anUnknownAuthorityIsTrustedOnlyWhenAsked() throws IOException {
    String bare =
        "server: 'https://127.0.0.1:" + server.port() + "', tls-server-name: karmada.test";

    assertThat(get(1, bare, "")).containsExactly(0);
    assertThat(get(1, bare + ", insecure-skip-tls-verify: true", "")).containsExactly(200);
  }

  @Test
  void aProxyCarriesTheConnection() throws IOException {
    try (Relay proxy = new Relay(server.port())) {
      String proxied = cluster() + ", proxy-url: 'http://127.0.0.1:" + proxy.port() + "'";

      assertThat(get(1, proxied, "token: t")).containsExactly(200);
      assertThat(proxy.tunnels)
          .singleElement()
          .asString()
          .startsWith("CONNECT 127.0.0.1:" + server.port())
          .doesNotContain("Bearer");
    }
  }

  /** Its tokens count its runs. */
  private String plugin(String status) throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("sign in"),
            """
            #!/bin/sh
            cd "$(dirname "$0")"
            echo "signing in" >&2
            echo "$KUBERNETES_EXEC_INFO" > info
            echo run >> runs
            printf '{"apiVersion":"%s","kind":"ExecCredential","status":{"token":"%%s-%%s-%%d"%s}}' "$1" "$REALM" $(wc -l < runs)
            """
                .formatted(VERSION, status));
    assertThat(script.toFile().setExecutable(true)).isTrue();
    return "exec: {apiVersion: %s, command: ./sign in, args: ['$a;b'], env: [{name: REALM, value: eu}], provideClusterInfo: true}"
        .formatted(VERSION);
  }

  @Test
  void aPluginIsToldOfTheClusterAndRunAgainOnlyWhenItsTokenIsRejected() throws IOException {
    server.rejected = "Bearer $a;b-eu-1";
    String extended =
        cluster()
            + ", extensions: [{name: client.authentication.k8s.io/exec, extension: {audience: fleet}}]";

    assertThat(get(2, extended, plugin(""))).containsExactly(200, 200);

    assertThat(authorizations())
        .containsExactly("Bearer $a;b-eu-1", "Bearer $a;b-eu-2", "Bearer $a;b-eu-2");
    JsonNode info = ControlPlane.JSON.readTree(folder.resolve("info").toFile());
    assertThat(info.at("/apiVersion").asText()).isEqualTo(VERSION);
    assertThat(info.at("/spec/cluster/tls-server-name").asText()).isEqualTo("karmada.test");
    assertThat(info.at("/spec/cluster/config/audience").asText()).isEqualTo("fleet");
  }

  @Test
  void anExpiredTokenIsNotSent() throws IOException {
    get(2, cluster(), plugin(",\"expirationTimestamp\":\"2001-01-01T00:00:00Z\""));

    assertThat(authorizations()).containsExactly("Bearer $a;b-eu-2", "Bearer $a;b-eu-3");
  }

  @Test
  void aRejectedTokenIsReadAgainFromTheKubeconfig() throws IOException {
    server.rejected = "Bearer old";
    try (ControlPlane plane = ControlPlane.of(write(cluster(), "token: old"), "")) {
      assertThat(plane.get("/a").code()).isEqualTo(401);
      write(cluster(), "token: new");
      assertThat(plane.get("/a").code()).isEqualTo(200);
    }
  }

  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          proxy-url: "socks5://127.0.0.1:1"          |                                      | cluster.proxy-url
          proxy-url: "http://u:hunter2@127.0.0.1:1"  |                                      | cluster.proxy-url
          tls-server-name: a b                       |                                      | cluster.tls-server-name
          certificate-authority-data: aHVudGVyMg==   |                                      | cluster.certificate-authority
          certificate-authority: absent              |                                      | cluster.certificate-authority
          proxy: hunter2                             |                                      | cluster.proxy
          disable-compression: true                  | as-user: hunter2                     | user.as-user
          disable-compression: true                  | as: [hunter2]                        | user.as
          disable-compression: true                  | as: " "                              | user.as
          disable-compression: true                  | as-groups: [hunter2]                 | user.as-groups
          disable-compression: true                  | auth-provider: {name: oidc}          | user.auth-provider
          disable-compression: true                  | token: hunter2, username: u          | user.username
          disable-compression: true                  | client-certificate-data: aHVudGVyMg== | user.client-key
          disable-compression: true                  | exec: {command: hunter2}             | user.exec.apiVersion
          disable-compression: true | exec: {apiVersion: client.authentication.k8s.io/v1, command: ./absent} | user.exec.command
          disable-compression: true | exec: {apiVersion: client.authentication.k8s.io/v1, command: "false"} | user.exec.command
          disable-compression: true | exec: {apiVersion: client.authentication.k8s.io/v1, command: echo, args: [hunter2]} | user.exec.command
          """)
  void whatIsNotHonouredIsRefusedByName(String cluster, String user, String field)
      throws IOException {
    Path file = write("server: 'https://127.0.0.1:1', " + cluster, user == null ? "" : user);

    assertThatThrownBy(() -> ControlPlane.of(file, ""))
        .isInstanceOfSatisfying(
            BadInputException.class,
            bad -> {
              assertThat(bad.problems().get(0).field()).endsWith(field);
              assertThat(bad.problems().toString()).doesNotContain("hunter2");
            });
  }

  @Test
  void aTokenNeverLeavesTheMachineUnencrypted() throws IOException {
    Path file = write("server: 'http://karmada.invalid'", "token: t");

    assertThatThrownBy(() -> Kubeconfig.read(file, ""))
        .isInstanceOfSatisfying(
            BadInputException.class,
            bad -> assertThat(bad.problems().get(0).message()).contains("must be https"));
  }
}
