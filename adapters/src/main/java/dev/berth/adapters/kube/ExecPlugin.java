package dev.berth.adapters.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.engine.threads.Futures;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** A kubeconfig's {@code exec}: a program that prints an ExecCredential. No shell is involved. */
final class ExecPlugin {
  private static final String GROUP = "client.authentication.k8s.io";
  private static final int MOST_BYTES = 1 << 20;

  /** Time enough to sign in with a browser. */
  private static final int MINUTES = 5;

  private final KubeconfigSection exec;
  private final ProcessBuilder program;

  ExecPlugin(KubeconfigSection exec, KubeconfigSection cluster, URI server) {
    this.exec =
        exec.allowingOnly(
            "apiVersion",
            "command",
            "args",
            "env",
            "installHint",
            "provideClusterInfo",
            "interactiveMode");
    exec.refuseIf(
        !List.of(GROUP + "/v1", GROUP + "/v1beta1").contains(exec.text("apiVersion")),
        "apiVersion",
        "must be " + GROUP + "/v1 or v1beta1");
    exec.refuseIf(!exec.has("command"), "command", "is required");
    List<String> command = new ArrayList<>(exec.texts("args"));
    String name = exec.text("command");
    command.add(0, name.contains("/") ? exec.file("command").toString() : name);
    boolean interactive = interactive(exec);
    program =
        new ProcessBuilder(command)
            .redirectError(Redirect.INHERIT)
            .redirectInput(interactive ? Redirect.INHERIT : Redirect.PIPE);
    for (KubeconfigSection variable : exec.sections("env")) {
      variable.refuseIf(!variable.text("name").matches("[^=\\x00]+"), "name", "is no name");
      variable.refuseIf(variable.text("value").contains("\0"), "value", "has a null character");
      program.environment().put(variable.text("name"), variable.text("value"));
    }
    ObjectNode info = ControlPlane.JSON.createObjectNode();
    info.put("kind", "ExecCredential").put("apiVersion", exec.text("apiVersion"));
    ObjectNode spec = info.putObject("spec").put("interactive", interactive);
    if (exec.flag("provideClusterInfo")) {
      describe(cluster, spec.putObject("cluster").put("server", server.toString()));
    }
    program.environment().put("KUBERNETES_EXEC_INFO", info.toString());
  }

  private static boolean interactive(KubeconfigSection exec) {
    String mode = exec.text("interactiveMode");
    exec.refuseIf(
        !List.of("", "Never", "IfAvailable", "Always").contains(mode),
        "interactiveMode",
        "must be Never, IfAvailable or Always");
    // The launcher says so, as Java 17 cannot tell.
    boolean terminal = Boolean.getBoolean("berth.stdin.terminal");
    exec.refuseIf(
        mode.equals("Always") && !terminal, "interactiveMode", "is Always, with no terminal");
    return terminal && !mode.equals("Never");
  }

  private static void describe(KubeconfigSection cluster, ObjectNode into) {
    Stream.of("tls-server-name", "proxy-url")
        .filter(cluster::has)
        .forEach(key -> into.put(key, cluster.text(key)));
    Stream.of("insecure-skip-tls-verify", "disable-compression")
        .filter(cluster::flag)
        .forEach(key -> into.put(key, true));
    String authority = cluster.data("certificate-authority");
    if (!authority.isEmpty()) {
      into.put("certificate-authority-data", authority);
    }
    cluster.sections("extensions").stream()
        .filter(each -> each.text("name").equals(GROUP + "/exec"))
        .forEach(each -> into.putPOJO("config", each.value("extension")));
  }

  Credential run() {
    JsonNode answer;
    try {
      answer = ControlPlane.JSON.readTree(output());
    } catch (IOException notJson) {
      answer = ControlPlane.JSON.missingNode();
    }
    exec.refuseIf(
        !answer.path("apiVersion").asText().equals(exec.text("apiVersion")),
        "command",
        "printed no ExecCredential of " + exec.text("apiVersion"));
    JsonNode status = answer.path("status");
    String token = status.path("token").asText("");
    String certificate = base64(status.path("clientCertificateData"));
    String key = base64(status.path("clientKeyData"));
    exec.refuseIf(
        certificate.isEmpty() != key.isEmpty() || (token.isEmpty() && key.isEmpty()),
        "command",
        "printed neither a token nor a certificate with its key");
    String expires = status.path("expirationTimestamp").asText("");
    try {
      return new Credential(
          Credential.bearer(token, exec, "command"),
          certificate,
          key,
          expires.isEmpty() ? Instant.MAX : Instant.parse(expires));
    } catch (DateTimeParseException malformed) {
      throw exec.refused("command", "printed an expirationTimestamp that is no time");
    }
  }

  private static String base64(JsonNode pem) {
    return Base64.getEncoder().encodeToString(pem.asText("").getBytes(StandardCharsets.UTF_8));
  }

  private byte[] output() {
    Process process;
    try {
      process = program.start();
    } catch (IOException absent) {
      throw exec.refused(
          "command",
          (exec.text("command") + " cannot be run. " + exec.text("installHint")).strip());
    }
    FutureTask<byte[]> reading = new FutureTask<>(() -> readToExit(process));
    Futures.daemons("exec-plugin").newThread(reading).start();
    try {
      byte[] output = reading.get(MINUTES, TimeUnit.MINUTES);
      exec.refuseIf(process.exitValue() != 0, "command", "exited with " + process.exitValue());
      return output;
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw exec.refused("command", "was interrupted");
    } catch (ExecutionException | TimeoutException silent) {
      throw exec.refused("command", "gave no answer within " + MINUTES + " minutes");
    } finally {
      process.destroyForcibly();
    }
  }

  private static byte[] readToExit(Process process) throws IOException, InterruptedException {
    process.getOutputStream().close();
    byte[] output;
    try (InputStream printed = process.getInputStream()) {
      output = printed.readNBytes(MOST_BYTES);
    }
    process.waitFor();
    return output;
  }
}
