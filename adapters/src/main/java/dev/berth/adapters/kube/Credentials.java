package dev.berth.adapters.kube;

import dev.berth.adapters.input.BadInputException;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A kubeconfig user's credential, renewed as it expires, is replaced on disk or is rejected. */
final class Credentials {
  private final Supplier<KubeconfigSection> reread;
  private final @Nullable ExecPlugin plugin;
  private KubeconfigSection user;
  private volatile Credential last;

  /** As in kubectl, the plugin is run only for a user that has no credential of its own. */
  Credentials(
      KubeconfigSection user, Supplier<KubeconfigSection> reread, @Nullable ExecPlugin plugin) {
    this.user = user;
    this.reread = reread;
    Credential own = stated(user);
    this.plugin = own.authorization().isEmpty() && own.certificate().isEmpty() ? plugin : null;
    last = this.plugin == null ? own : this.plugin.run();
  }

  private static Credential stated(KubeconfigSection user) {
    String authorization = Credential.bearer(user.text("token").strip(), user, "token");
    if (user.has("tokenFile")) {
      String token = new String(user.contentOf("tokenFile"), StandardCharsets.UTF_8).strip();
      user.refuseIf(token.isEmpty(), "tokenFile", user.file("tokenFile") + " is empty");
      authorization = Credential.bearer(token, user, "tokenFile");
    }
    if (user.has("username") || user.has("password")) {
      user.refuseIf(!authorization.isEmpty(), "username", "cannot be given with a token");
      authorization =
          HttpClientUtils.basicCredentials(user.text("username"), user.text("password"));
    }
    String certificate = user.data("client-certificate");
    String key = user.data("client-key");
    user.refuseIf(
        !certificate.isEmpty() && key.isEmpty(), "client-key", "is needed with a certificate");
    return new Credential(authorization, certificate, key, Instant.MAX);
  }

  /** The one last found. It never waits for a plugin. */
  Credential current() {
    return last;
  }

  /** The one for a request that is about to be sent. */
  synchronized Credential fresh() {
    if (plugin != null) {
      last = last.expires().isAfter(Instant.now()) ? last : plugin.run();
    } else if (user.has("tokenFile")) {
      readAgain(() -> user);
    }
    return last;
  }

  /** The one to try after the server has rejected this header. */
  synchronized Credential insteadOf(String authorization) {
    if (plugin == null) {
      readAgain(reread);
    } else if (last.authorization().equals(authorization)) {
      last = plugin.run();
    }
    return last;
  }

  private void readAgain(Supplier<KubeconfigSection> source) {
    try {
      KubeconfigSection now = source.get();
      last = stated(now);
      user = now;
    } catch (BadInputException beingReplaced) {
      // The last one may still be good.
    }
  }
}
