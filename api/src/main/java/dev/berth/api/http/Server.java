package dev.berth.api.http;

import static dev.berth.api.cli.CommandException.badInput;

import dev.berth.api.cli.CommandException;
import dev.berth.api.cli.ExitCode;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens;
import io.micronaut.context.ApplicationContext;
import io.micronaut.context.ApplicationContextBuilder;
import io.micronaut.context.exceptions.BeanContextException;
import io.micronaut.http.server.exceptions.ServerStartupException;
import io.micronaut.http.ssl.CertificateProvider;
import io.micronaut.runtime.server.EmbeddedServer;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** The running HTTP server. */
public final class Server implements AutoCloseable {
  /** Kubernetes waits 30 s before it kills a pod. */
  private static final Duration PATIENCE = Duration.ofSeconds(25);

  private final ApplicationContext context;
  private final Service service;
  private final URI uri;
  private final Runnable stopWatchingTokens;

  private Server(ApplicationContext context, Service service, URI uri) {
    this.context = context;
    this.service = service;
    this.uri = uri;
    stopWatchingTokens = context.getBean(Settings.class).tokens().watch();
  }

  /** Listens. Until the service is ready, only the health checks are answered. */
  public static Server start(Settings settings, Service service) {
    String address = settings.address().getHostAddress();
    String host = address.contains(":") ? "[" + address + "]" : address;
    ApplicationContext context = context(settings).singletons(settings, service).build();
    try {
      context.start();
      // Now, since a bad file would otherwise show only as a channel that failed.
      context.getBeansOfType(CertificateProvider.class);
      int port = context.getBean(EmbeddedServer.class).start().getPort();
      return new Server(
          context,
          service,
          URI.create((settings.tls() == null ? "http://" : "https://") + host + ":" + port));
    } catch (ServerStartupException | BeanContextException refused) {
      context.close();
      Throwable cause = refused;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw refused instanceof BeanContextException && settings.tls() != null
          ? badInput(
              "--tls-cert and --tls-key must be a certificate and its unencrypted key, in PEM: "
                  + cause.getMessage())
          : new CommandException(
              ExitCode.FAULT,
              "cannot listen on " + host + ":" + settings.port() + ": " + cause.getMessage());
    }
  }

  /** Loads the framework's classes, for the class-data archive. It opens no port. */
  public static void loadClasses() {
    try (ApplicationContext context = context(Settings.loopback(Tokens.NONE)).start()) {
      context.getAllBeanDefinitions();
      context.getBean(EmbeddedServer.class);
    }
  }

  /** Without the default sources, no stray variable or file can move the server off loopback. */
  private static ApplicationContextBuilder context(Settings settings) {
    return ApplicationContext.builder()
        .deduceEnvironment(false)
        .enableDefaultPropertySources(false)
        .properties(properties(settings));
  }

  private static Map<String, Object> properties(Settings settings) {
    Map<String, Object> properties = new TreeMap<>();
    properties.put("micronaut.server.host", settings.address().getHostAddress());
    properties.put("micronaut.server.port", settings.port());
    properties.put("micronaut.server.max-request-size", settings.largestBody());
    properties.put("micronaut.server.max-request-buffer-size", settings.largestBody());
    // The guard judges origins, and more strictly.
    properties.put("micronaut.server.cors.localhost-pass-through", true);
    // Kubernetes sets no length for the name of a Role, and a page's token holds a name.
    properties.put("micronaut.server.netty.max-initial-line-length", 1 << 15);
    properties.put("micronaut.server.netty.compression-threshold", Integer.MAX_VALUE);
    properties.put(
        "micronaut.netty.event-loops.default.num-threads",
        Math.max(1, Runtime.getRuntime().availableProcessors() / 2));
    Settings.Tls tls = settings.tls();
    if (tls != null) {
      properties.put("micronaut.server.ssl.enabled", true);
      properties.put("micronaut.server.ssl.port", settings.port());
      properties.put("micronaut.server.ssl.key-name", "berth");
      properties.put("micronaut.certificate.file.berth.format", "PEM");
      properties.put("micronaut.certificate.file.berth.path", tls.key().toAbsolutePath());
      properties.put(
          "micronaut.certificate.file.berth.certificate-path", tls.certificate().toAbsolutePath());

      properties.put("micronaut.certificate.file.berth.refresh-interval", Duration.ofMinutes(1));
    }
    return properties;
  }

  <T> T bean(Class<T> type) {
    return context.getBean(type);
  }

  public URI uri() {
    return uri;
  }

  /**
   * Takes no more requests, answers those in hand, and stops. The service is the caller's to close.
   */
  @Override
  public void close() {
    if (context.isRunning()) {
      service.drain();
      try {
        bean(Admission.class).awaitEmpty(PATIENCE);
      } catch (InterruptedException impatient) {
        Thread.currentThread().interrupt();
      }
      context.close();
    }
    stopWatchingTokens.run();
  }
}
