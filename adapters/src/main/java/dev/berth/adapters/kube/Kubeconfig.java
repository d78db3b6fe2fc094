package dev.berth.adapters.kube;

import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The current context of the one kubeconfig that was named. Each field means what it does to
 * kubectl, or is refused. No other file or variable can redirect Berth.
 *
 * @param server with no slash at its end
 * @param impersonation the headers that say whom to act as
 */
record Kubeconfig(
    String server,
    @Nullable InetSocketAddress proxy,
    SSLContext tls,
    Credentials credentials,
    List<Map.Entry<String, String>> impersonation) {
  private static final String LOOPBACK = "localhost|127(\\.\\d+){3}|\\[::1]";

  /** {@code override} replaces the file's server, unless it is empty. */
  static Kubeconfig read(Path file, String override) {
    KubeconfigSection root = KubeconfigSection.read(file);
    KubeconfigSection context = root.named("context", root.text("current-context"));
    if (context == null) {
      throw root.refused("current-context", "names no context of the file");
    }
    context.allowingOnly("cluster", "user", "namespace", "extensions");
    KubeconfigSection cluster = root.named("cluster", context.text("cluster"));
    if (cluster == null || (override.isEmpty() && !cluster.has("server"))) {
      throw root.refused("current-context", "has no cluster with a server");
    }
    cluster.allowingOnly(
        "server",
        "tls-server-name",
        "insecure-skip-tls-verify",
        "certificate-authority",
        "certificate-authority-data",
        "proxy-url",
        "disable-compression",
        "extensions");
    URI server = address(cluster, "server", override.isEmpty() ? cluster.text("server") : override);
    InetSocketAddress proxy = cluster.has("proxy-url") ? proxy(cluster) : null;
    KubeconfigSection user = user(root, context.text("user"));
    context.refuseIf(
        context.has("user") && root.named("user", context.text("user")) == null,
        "user",
        "names no user of the file");
    List<Map.Entry<String, String>> impersonation = impersonation(user);
    Credentials credentials =
        new Credentials(
            user,
            () -> user(KubeconfigSection.read(file), context.text("user")),
            user.has("exec") ? new ExecPlugin(user.section("exec"), cluster, server) : null);
    cluster.refuseIf(
        server.getScheme().equals("http")
            && !credentials.current().authorization().isEmpty()
            && !(server.getHost().matches(LOOPBACK)
                && (proxy == null || proxy.getHostString().matches(LOOPBACK))),
        "server",
        "must be https, or the user's credentials would cross the network unencrypted");
    return new Kubeconfig(
        server.toString().replaceAll("/$", ""),
        proxy,
        ClientTls.of(cluster, user, credentials),
        credentials,
        impersonation);
  }

  private static KubeconfigSection user(KubeconfigSection root, String name) {
    KubeconfigSection user = root.named("user", name);
    if (user == null) {
      return root.section("user");
    }
    user.refuseIf(
        user.has("auth-provider"),
        "auth-provider",
        "is not supported; use an exec plugin, such as kubelogin for OIDC");
    return user.allowingOnly(
        "client-certificate",
        "client-certificate-data",
        "client-key",
        "client-key-data",
        "token",
        "tokenFile",
        "username",
        "password",
        "auth-provider",
        "exec",
        "as",
        "as-uid",
        "as-groups",
        "as-user-extra",
        "extensions");
  }

  private static URI address(KubeconfigSection cluster, String key, String text) {
    URI address;
    try {
      address = new URI(text.contains("://") ? text : "https://" + text);
    } catch (URISyntaxException malformed) {
      throw cluster.refused(key, "is no HTTP address");
    }
    cluster.refuseIf(
        address.getHost() == null
            || address.getPort() > 65_535
            || !List.of("http", "https").contains(String.valueOf(address.getScheme())),
        key,
        "is no HTTP address");
    cluster.refuseIf(
        address.getUserInfo() != null, key, "has a user and password, which is not supported");
    return address;
  }

  /** Java's client speaks neither TLS nor SOCKS to a proxy. */
  private static InetSocketAddress proxy(KubeconfigSection cluster) {
    String text = cluster.text("proxy-url");
    cluster.refuseIf(
        !text.startsWith("http://"), "proxy-url", "only an http:// proxy is supported");
    URI proxy = address(cluster, "proxy-url", text);
    return InetSocketAddress.createUnresolved(
        proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort());
  }

  private static List<Map.Entry<String, String>> impersonation(KubeconfigSection user) {
    List<Map.Entry<String, String>> headers = new ArrayList<>();
    if (user.has("as")) {
      headers.add(header(user, "as", "User", user.text("as")));
    }
    if (user.has("as-uid")) {
      headers.add(header(user, "as-uid", "Uid", user.text("as-uid")));
    }
    user.texts("as-groups").forEach(each -> headers.add(header(user, "as-groups", "Group", each)));
    KubeconfigSection extra = user.section("as-user-extra");
    for (String key : extra.keys()) {
      String name = "Extra-" + ApiResource.escaped(key);
      extra.texts(key).forEach(each -> headers.add(header(user, "as-user-extra", name, each)));
    }
    return headers;
  }

  /** A blank or garbled value would leave Berth acting as someone else. */
  private static Map.Entry<String, String> header(
      KubeconfigSection user, String key, String name, String value) {
    user.refuseIf(!user.has("as"), key, "needs as, the user to act as");
    user.refuseIf(value.isBlank() || !value.matches("[ -~]+"), key, "must be printable ASCII");
    return Map.entry("Impersonate-" + name, value);
  }
}
