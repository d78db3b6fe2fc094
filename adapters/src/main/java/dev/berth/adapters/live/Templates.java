package dev.berth.adapters.live;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.TemplateReading;
import dev.berth.adapters.input.TemplateSummary;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.ControlPlaneException;
import dev.berth.adapters.kube.RateLimit;
import dev.berth.adapters.kube.Reply;
import dev.berth.adapters.kube.Watch;
import dev.berth.adapters.kube.WatchEvent;
import dev.berth.engine.model.Reference;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Workload;
import dev.berth.engine.rules.MetadataRead;
import dev.berth.engine.rules.RuleBook;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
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

  /** A template's status changes often, and the rules read it again only for a new revision. */
  private record Known(
      long version, String revision, TemplateSummary summary, TemplateReading reading) {}

  private static final Known UNKNOWN =
      new Known(0, "", TemplateSummary.BLANK, TemplateReading.BLANK);

  /** A kind that is not watched. With no reason, it is not served, and so has no objects. */
  private record Trouble(String reason, long retryAt) {}

  private final ControlPlane plane;
  private final RateLimit limit;
  private final Set<String> ignored;
  private final Consumer<ObjectKey> changed;
  private final Map<ResourceType, Watch> watches = new ConcurrentHashMap<>();
  private final Map<ResourceType, Trouble> troubles = new ConcurrentHashMap<>();
  private final Map<ObjectKey, Known> known = new ConcurrentHashMap<>();

  /** For each object, the templates that name it. */
  private final Map<ObjectKey, Set<ObjectKey>> namedBy = new HashMap<>();

  /** The kinds that are watched only once a rule reads labels or annotations. */
  private final Set<ResourceType> optional = new HashSet<>();

  private final Supplier<RuleBook> currentRules;
  private volatile RuleBook rules;
  private volatile List<MetadataRead> reads;
  private boolean allOutdated;

  /**
   * Makes one that watches nothing yet.
   *
   * @param changed is told of a template whose summary changed
   */
  Templates(
      ControlPlane plane,
      RateLimit limit,
      Set<String> ignored,
      Supplier<RuleBook> currentRules,
      Consumer<ObjectKey> changed) {
    this.plane = plane;
    this.limit = limit;
    this.ignored = ignored;
    this.currentRules = currentRules;
    this.rules = currentRules.get();
    this.reads = rules.metadataReads();
    this.changed = changed;
  }

  /**
   * Learns what is needed to read a binding.
   *
   * @param due whether it is about to be decided, so that the watch must not be behind it
   */
  void prepare(KubeObject binding, boolean due) {
    if (!(binding.at("spec.placement").present() || binding.at("spec.requiredBy").present())) {
      return;
    }
    ResourceType type = binding.resourceType();
    long wanted = WatchEvent.version(binding.at("spec.resource.resourceVersion").text());
    follow(type, !isSecret(type));
    catchUp(type, binding.resource(), due ? wanted : 0);
    for (Reference each : of(binding.resource()).reading.following(binding)) {
      follow(each.type(), false);
      catchUp(each.type(), keyOf(each, binding.key()), due && !reads.isEmpty() ? 1 : 0);
    }
  }

  private Known of(ObjectKey key) {
    return known.getOrDefault(key, UNKNOWN);
  }

  private static ObjectKey keyOf(Reference reference, ObjectKey beside) {
    ResourceType type = reference.type();
    return ObjectKey.of(type.apiVersion(), type.kind(), beside.namespace(), reference.name());
  }

  private void follow(ResourceType type, boolean always) {
    if (ignored.contains(type.kind()) || watches.containsKey(type) || troubles.containsKey(type)) {
      return;
    }
    if (always || !reads.isEmpty()) {
      open(type);
    } else {
      optional.add(type);
    }
  }

  private void catchUp(ResourceType type, ObjectKey key, long version) {
    Watch watch = watches.get(type);
    if (watch != null && of(key).version < version && limit.acquire()) {
      String path = watch.resource().path(key.namespace(), key.name());
      Reply reply = plane.get(path, !onlyData(type));
      if (reply.ok()) {
        take(WatchEvent.of(watch.resource().object(reply.body())));
      }
    }
  }

  /** Their content says nothing of placement, and a Secret's must never arrive. */
  private static boolean onlyData(ResourceType type) {
    return isSecret(type) || type.kind().equals("ConfigMap");
  }

  private static boolean isSecret(ResourceType type) {
    return type.kind().equalsIgnoreCase("Secret");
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

  /**
   * Takes up new rules, and tries the kinds that failed again once their time has come.
   *
   * @return whether every binding has to be read again, since any may depend on any kind
   */
  @SuppressWarnings("ReferenceEquality")
  boolean retry() {
    RuleBook current = currentRules.get();
    if (current != rules) {
      adopt(current);
      allOutdated = true;
    }
    for (Map.Entry<ResourceType, Trouble> each : Map.copyOf(troubles).entrySet()) {
      if (System.nanoTime() - each.getValue().retryAt > 0) {
        open(each.getKey());
        allOutdated |= !faultOf(each.getKey()).equals(each.getValue().reason);
      }
    }
    boolean news = allOutdated;
    allOutdated = false;
    return news;
  }

  /** Other rules may read templates otherwise, or read labels that these did not. */
  private void adopt(RuleBook others) {
    boolean readAlike = others.readsManifestsAs(rules);
    rules = others;
    reads = others.metadataReads();
    if (reads.isEmpty()) {
      troubles.keySet().stream().filter(Templates::isSecret).forEach(optional::add);
      troubles.keySet().removeIf(Templates::isSecret);
    }
    if (!readAlike) {
      for (ResourceType type : List.copyOf(watches.keySet())) {
        Objects.requireNonNull(watches.remove(type)).close();
        open(type);
      }
    }
    List.copyOf(optional).forEach(type -> follow(type, false));
  }

  private synchronized void take(WatchEvent event) {
    Supplier<KubeObject> content = event.content();
    ObjectKey key = event.key();
    Known old = of(key);
    if (content != null && old.version >= event.version() && !event.listed()) {
      return;
    }
    Known now = content == null ? UNKNOWN : read(content.get(), event, old);
    known.compute(key, (same, before) -> content == null ? null : now);
    for (Reference each : old.reading.references()) {
      namedBy.computeIfPresent(
          keyOf(each, key), (same, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
    }
    for (Reference each : now.reading.references()) {
      namedBy.computeIfAbsent(keyOf(each, key), first -> new HashSet<>()).add(key);
    }
    if (content != null && !(now.summary.equals(old.summary) && now.reading.equals(old.reading))) {
      changed.accept(key);
    }
    if (!now.summary.metadata().equals(old.summary.metadata())) {
      namedBy.getOrDefault(key, Set.of()).forEach(changed);
    }
  }

  private Known read(KubeObject template, WatchEvent event, Known old) {
    ResourceType type = new ResourceType(template.at("apiVersion").text(), template.key().kind());
    TemplateSummary summary =
        TemplateSummary.of(isSecret(type) ? template.withoutData() : template);
    String generation = template.at("metadata.generation").text();
    String revision = generation.isEmpty() ? "" : template.at("metadata.uid").text() + generation;
    boolean same =
        !revision.isEmpty()
            && revision.equals(old.revision)
            && summary.equals(old.summary)
            && !event.listed();
    TemplateReading reading =
        same || onlyData(type) ? old.reading : TemplateReading.of(template, rules);
    return new Known(event.version(), revision, summary, reading);
  }

  /** The binding as rules are to see it. */
  KubeObject described(KubeObject binding) {
    Known template = known.get(binding.resource());
    return template == null
        ? binding
        : template.reading.describe(
            template.summary.describe(binding), each -> of(keyOf(each, binding.key())).summary);
  }

  /** Why the rules cannot judge a binding for want of a template; empty if they can. */
  String faultOf(KubeObject binding, Workload workload) {
    for (String fault : List.of(faultOf(workload.type()), of(binding.resource()).reading.fault())) {
      if (!fault.isEmpty()) {
        return fault;
      }
    }
    MetadataRead read =
        reads.stream().filter(each -> !each.answeredBy(workload)).findFirst().orElse(null);
    for (Reference each : workload.references()) {
      String fault = faultOf(each.type());
      if (read != null && !fault.isEmpty()) {
        return "%s, also of its %s %s: %s".formatted(read, each.type().kind(), each.name(), fault);
      }
    }
    return "";
  }

  private String faultOf(ResourceType type) {
    Trouble trouble = troubles.get(type);
    return trouble == null ? "" : trouble.reason;
  }

  @Override
  public void close() {
    watches.values().forEach(Watch::close);
  }
}
