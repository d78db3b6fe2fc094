package dev.berth.adapters.kube;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An informer that keeps only names, and hands each object to a listener. Once started, it outlasts
 * outages, expired versions and connections that die in silence by itself.
 */
public final class Watch implements AutoCloseable {
  private static final Duration LONGEST_LIST = Duration.ofMinutes(5);

  private static final Logger LOG = LoggerFactory.getLogger(Watch.class);

  /** The server ends each watch after this. One that is silent for half as long again is dead. */
  static final Duration TERM = Duration.ofSeconds(20);

  private final Function<Interceptor, KubernetesClient> clients;
  private final Duration term;
  private final Runnable onSilence;
  private final ApiResource resource;
  private final Consumer<WatchEvent> listener;
  private final Set<String> known = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Run run;

  Watch(
      Function<Interceptor, KubernetesClient> clients,
      ApiResource resource,
      Consumer<WatchEvent> listener,
      Duration term,
      Runnable onSilence) {
    this.clients = clients;
    this.term = term;
    this.onSilence = onSilence;
    this.resource = resource;
    this.listener = listener;
  }

  public ApiResource resource() {
    return resource;
  }

  /**
   * Lists afresh, and watches from there. By its return the listener has heard of every write that
   * was made before the call.
   *
   * @throws ControlPlaneException if it cannot, and is then stopped
   */
  public void restart() {
    close();
    Run next = new Run(true);
    run = next;
    try {
      next.informer.start().toCompletableFuture().get(LONGEST_LIST.toSeconds(), TimeUnit.SECONDS);
      next.listing = false;
      checkLater(next);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw failure(stopped);
    } catch (ExecutionException | TimeoutException failed) {
      throw failure(failed);
    }
  }

  private void checkLater(Run checked) {
    CompletableFuture.delayedExecutor(term.toMillis() / 20, TimeUnit.MILLISECONDS)
        .execute(() -> check(checked));
  }

  private synchronized void check(Run checked) {
    if (!checked.equals(run)) {
      return;
    }
    if (System.nanoTime() - checked.pulse.last < term.toNanos() * 3 / 2) {
      checkLater(checked);
      return;
    }
    LOG.warn("the watch of {} has gone silent, so they are listed again", resource);
    Run next = new Run(false);
    run = next;
    checkLater(next);
    // Outside the lock, which the informers' own threads need.
    ForkJoinPool.commonPool()
        .execute(
            () -> {
              checked.stop();
              onSilence.run();
              var unused = next.informer.start();
            });
  }

  private ControlPlaneException failure(Exception failed) {
    close();
    String attempt = "cannot list and watch " + resource + ": ";
    for (Throwable each = failed; each != null; each = each.getCause()) {
      if (each instanceof KubernetesClientException refused && refused.getCode() > 0) {
        String said = refused.getStatus() == null ? null : refused.getStatus().getMessage();
        return new ControlPlaneException(
            refused.getCode(),
            attempt + Objects.requireNonNullElse(said, "HTTP " + refused.getCode()));
      }
    }
    return new ControlPlaneException(0, attempt + ControlPlane.cause(failed));
  }

  public boolean started() {
    return run != null;
  }

  /** False while it is cut off, and so may be behind. */
  public boolean connected() {
    Run current = run;
    return current != null && current.informer.isRunning() && current.informer.isWatching();
  }

  @Override
  public void close() {
    Run last;
    synchronized (this) {
      last = run;
      run = null;
    }
    if (last != null) {
      last.stop();
    }
  }

  /** Has the server end each watch soon, so that a live informer is seen to ask for the next. */
  private final class Pulse implements Interceptor {
    volatile long last = System.nanoTime();

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
      last = System.nanoTime();
      String timeout = "timeoutSeconds=";
      builder.uri(
          URI.create(
              request.uri().toString().replaceFirst(timeout + "\\d+", timeout + term.toSeconds())));
    }
  }

  /** One informer's store. What a stopped informer still says is dropped. */
  private final class Run implements ItemStore<GenericKubernetesResource> {
    volatile boolean listing;
    final Pulse pulse = new Pulse();
    final KubernetesClient client = clients.apply(pulse);
    final SharedIndexInformer<GenericKubernetesResource> informer;

    /** One that is awaited gives up if its first list fails. */
    Run(boolean awaited) {
      listing = awaited;
      informer =
          client
              .genericKubernetesResources(
                  new ResourceDefinitionContext.Builder()
                      .withGroup(resource.group())
                      .withVersion(resource.apiVersion().replaceAll(".*/", ""))
                      .withKind(resource.kind())
                      .withPlural(resource.plural())
                      .withNamespaced(false)
                      .build())
              // With a limit the list is a consistent one, and not a cache's.
              .withLimit(ControlPlane.PAGE)
              .runnableInformer(0)
              .itemStore(this)
              .exceptionHandler((started, failure) -> started || !awaited)
              .removeNamespaceIndex();
    }

    void stop() {
      informer.stop();
      client.close();
    }

    @Override
    public String getKey(GenericKubernetesResource object) {
      ObjectMeta metadata = object.getMetadata();
      return Objects.requireNonNullElse(metadata.getNamespace(), "") + "/" + metadata.getName();
    }

    @Override
    public @Nullable GenericKubernetesResource put(String key, GenericKubernetesResource object) {
      object.getMetadata().setManagedFields(List.of());
      tell(
          key,
          WatchEvent.version(object.getMetadata().getResourceVersion()),
          () -> resource.object(ControlPlane.JSON.convertValue(object, ControlPlane.TREE)));
      return null;
    }

    @Override
    public @Nullable GenericKubernetesResource remove(String key) {
      tell(key, 0, null);
      return null;
    }

    private void tell(String key, long version, @Nullable Supplier<KubeObject> content) {
      pulse.last = System.nanoTime();
      synchronized (Watch.this) {
        if (equals(run)) {
          if (content == null) {
            known.remove(key);
          } else {
            known.add(key);
          }
          String[] parts = key.split("/", 2);
          listener.accept(
              new WatchEvent(
                  ObjectKey.of(resource.apiVersion(), resource.kind(), parts[0], parts[1]),
                  version,
                  content,
                  listing));
        }
      }
    }

    @Override
    public @Nullable GenericKubernetesResource get(String key) {
      return known.contains(key) ? named(key) : null;
    }

    private GenericKubernetesResource named(String key) {
      String[] parts = key.split("/", 2);
      GenericKubernetesResource object = new GenericKubernetesResource();
      object.setMetadata(new ObjectMeta());
      object.getMetadata().setNamespace(parts[0]);
      object.getMetadata().setName(parts[1]);
      return object;
    }

    @Override
    public Stream<String> keySet() {
      return known.stream();
    }

    @Override
    public Stream<GenericKubernetesResource> values() {
      return keySet().map(this::named);
    }

    @Override
    public int size() {
      return known.size();
    }

    @Override
    public boolean isFullState() {
      return false;
    }
  }
}
