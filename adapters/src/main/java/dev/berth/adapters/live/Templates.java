package dev.berth.adapters.live;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.TemplateSummary;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.ControlPlaneException;
import dev.berth.adapters.kube.RateLimit;
import dev.berth.adapters.kube.Reply;
import dev.berth.adapters.kube.Sighting;
import dev.berth.adapters.kube.Watch;
import dev.berth.engine.model.ResourceType;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A summary of each object that bindings place. A kind is watched from the first binding that names
 * it. One thread at a time may prepare or retry.
 */
final class Templates implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Templates.class);
  private static final Duration RETRY = Duration.ofSeconds(15);

  private record Known(long version, TemplateSummary summary) {}

  /** A kind that is not watched. With no reason, it is not served, and so has no objects. */
  private record Trouble(String reason, long retryAt) {}

  private final ControlPlane plane;
  private final RateLimit limit;
  private final Set<String> ignored;
  private final Consumer<Predicate<ObjectKey>> recovered;
  private final Consumer<ObjectKey> changed;
  private final Map<ResourceType, Watch> watches = new ConcurrentHashMap<>();
  private final Map<ResourceType, Trouble> troubles = new ConcurrentHashMap<>();
  private final Map<ObjectKey, Known> known = new ConcurrentHashMap<>();

  /**
   * Makes one that watches nothing yet.
   *
   * @param changed is told of a template whose summary changed
   * @param recovered is told which templates can be read at last
   */
  Templates(
      ControlPlane plane,
      RateLimit limit,
      Set<String> ignored,
      Consumer<ObjectKey> changed,
      Consumer<Predicate<ObjectKey>> recovered) {
    this.plane = plane;
    this.limit = limit;
    this.ignored = ignored;
    this.changed = changed;
    this.recovered = recovered;
  }

  /**
   * Learns what is needed to read a binding.
   *
   * @param due whether it is about to be decided, so that the watch must not be behind it
   */
  void prepare(KubeObject binding, boolean due) {
    ResourceType type = BindingFields.templateType(binding);
    if (ignored.contains(type.kind())
        || !(binding.at("spec.placement").present() || binding.at("spec.requiredBy").present())) {
      return;
    }
    if (!watches.containsKey(type) && !troubles.containsKey(type)) {
      open(type);
    }
    Watch watch = watches.get(type);
    ObjectKey key = binding.resource();
    long wanted = Sighting.version(binding.at("spec.resource.resourceVersion").text());
    if (due
        && watch != null
        && known.getOrDefault(key, new Known(0, TemplateSummary.BLANK)).version < wanted
        && limit.acquire()) {
      String path = watch.resource().path(key.namespace(), key.name());
      Reply reply = onlyData(type) ? plane.getMetadata(path) : plane.get(path);
      if (reply.ok()) {
        take(Sighting.of(watch.resource().object(reply.body())));
      }
    }
  }

  /** Their content says nothing of placement, and a Secret's must never arrive. */
  private static boolean onlyData(ResourceType type) {
    return type.kind().equalsIgnoreCase("Secret") || type.kind().equals("ConfigMap");
  }

  private void open(ResourceType type) {
    try {
      Watch watch = plane.watch(plane.discover(type), !onlyData(type), this::take);
      watch.restart();
      watches.put(type, watch);
      troubles.remove(type);
    } catch (ControlPlaneException failed) {
      String advice =
          failed.forbidden() ? "; allow it, or add " + type.kind() + " to --ignore-templates" : "";
      String reason =
          failed.notServed()
              ? ""
              : "rules need its template, but Berth " + failed.getMessage() + advice;
      Trouble before = troubles.put(type, new Trouble(reason, System.nanoTime() + RETRY.toNanos()));
      if (!reason.isEmpty() && (before == null || !before.reason.equals(reason))) {
        LOG.warn("no binding of {} is placed: {}", type, reason);
      }
    }
  }

  /** Tries the kinds that failed again, once their time has come. */
  void retry() {
    Map.copyOf(troubles)
        .forEach(
            (type, trouble) -> {
              if (System.nanoTime() - trouble.retryAt > 0) {
                open(type);
                if (!faultOf(type).equals(trouble.reason)) {
                  recovered.accept(key -> key.kind().equals(type.kind()));
                }
              }
            });
  }

  private synchronized void take(Sighting sighting) {
    Supplier<KubeObject> content = sighting.content();
    Known old = known.get(sighting.key());
    if (content == null) {
      known.remove(sighting.key());
    } else if (old == null || old.version < sighting.version() || sighting.listed()) {
      KubeObject template = content.get();
      TemplateSummary summary =
          TemplateSummary.of(
              sighting.key().kind().equals("Secret") ? template.withoutData() : template);
      known.put(sighting.key(), new Known(sighting.version(), summary));
      if (!summary.equals(old == null ? TemplateSummary.BLANK : old.summary)) {
        changed.accept(sighting.key());
      }
    }
  }

  /** The binding as rules are to see it. */
  KubeObject described(KubeObject binding) {
    Known template = known.get(binding.resource());
    return template == null ? binding : template.summary.describe(binding);
  }

  /** Why templates of a type cannot be read; empty if they can. */
  String faultOf(ResourceType type) {
    Trouble trouble = troubles.get(type);
    return trouble == null ? "" : trouble.reason;
  }

  @Override
  public void close() {
    watches.values().forEach(Watch::close);
  }
}
