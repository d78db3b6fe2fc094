package dev.berth.adapters.kube;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Reads the one kubeconfig that was named. No other file or variable can redirect Berth. */
final class Kubeconfig {
  private static final int TIMEOUT_MILLIS = 60_000;

  private Kubeconfig() {}

  /** {@code server} replaces the file's, unless it is empty. */
  static Config read(Path file, String server) {
    Config config = parse(file);
    if (config.getCurrentContext() == null) {
      throw refused(file, "current-context", "names no context of the file");
    }
    String url = server.isEmpty() ? config.getMasterUrl() : server;
    if (url == null || url.equals(Config.empty().getMasterUrl())) {
      throw refused(file, "current-context", "has no cluster with a server");
    }
    url = url.contains("://") ? url : "https://" + url;
    if (!isAddress(url)) {
      throw refused(file, "server", "\"" + url + "\" is no HTTP address");
    }
    config.setMasterUrl(url.endsWith("/") ? url : url + "/");
    readTokenFile(file, config);
    config.setUserAgent("berth");
    config.setRequestTimeout(TIMEOUT_MILLIS);
    // A write that the client repeats by itself could outlive the Lease.
    config.setRequestRetryBackoffLimit(0);
    // Java 17's client fails the requests in flight when a server ends an HTTP/2 connection.
    config.setHttp2Disable(true);
    return config;
  }

  static boolean byCertificateAlone(Config config) {
    return config.getOauthTokenProvider() == null
        && config.getAuthProvider() == null
        && Stream.of(config.getOauthToken(), config.getAutoOAuthToken(), config.getUsername())
            .allMatch(each -> each == null || each.isEmpty());
  }

  private static boolean isAddress(String url) {
    try {
      return url.matches("https?://.*") && new URI(url).getHost() != null;
    } catch (URISyntaxException malformed) {
      return false;
    }
  }

  private static Config parse(Path file) {
    if (!Files.isReadable(file) || Files.isDirectory(file)) {
      throw refused(file, "", "is no file that can be read");
    }
    try {
      return Config.fromKubeconfig(file.toFile());
    } catch (RuntimeException malformed) {
      // The parser's message quotes the file, which holds credentials.
      throw refused(file, "", "is empty, or is not a kubeconfig");
    }
  }

  /** fabric8 passes over {@code tokenFile}, which is how a pod gets a token that rotates. */
  private static void readTokenFile(Path file, Config config) {
    String user = config.getCurrentContext().getContext().getUser();
    for (NamedAuthInfo each : KubeConfigUtils.parseConfig(file.toFile()).getUsers()) {
      String name = each.getUser() == null ? null : each.getUser().getTokenFile();
      if (name != null && Objects.equals(each.getName(), user)) {
        Path tokenFile = file.toAbsolutePath().resolveSibling(name);
        AtomicReference<String> last = new AtomicReference<>("");
        config.setOauthTokenProvider(
            () -> {
              try {
                last.set(Files.readString(tokenFile).strip());
              } catch (IOException beingReplaced) {
                // The last one is still good.
              }
              return last.get();
            });
        if (config.getOauthTokenProvider().getToken().isEmpty()) {
          throw refused(file, "tokenFile", tokenFile + " is empty, or cannot be read");
        }
      }
    }
  }

  static BadInputException refused(Path file, String field, String why) {
    return new BadInputException(List.of(new Problem(file.toString(), "", field, why)));
  }
}
