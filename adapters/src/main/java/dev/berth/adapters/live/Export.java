package dev.berth.adapters.live;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Referrers;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.ControlPlaneException;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.Field;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A control plane as a List that {@code -f} reads. It only reads, and never a Secret's data. */
public final class Export {
  private static final List<ApiResource> OPERATIONS =
      List.of(
          ApiResource.policy("ClusterTaintPolicy", "clustertaintpolicies"),
          new ApiResource("apps.karmada.io/v1alpha1", "WorkloadRebalancer", "workloadrebalancers"));

  private static final List<ApiResource> DEPENDENCIES =
      List.of(
          new ApiResource("v1", "ConfigMap", "configmaps"),
          new ApiResource("v1", "Secret", "secrets"),
          new ApiResource("v1", "ServiceAccount", "serviceaccounts"),
          new ApiResource("v1", "PersistentVolumeClaim", "persistentvolumeclaims"));

  private final ControlPlane plane;
  private final Consumer<String> warnings;
  private final SortedMap<ObjectKey, KubeObject> objects = new TreeMap<>();

  private Export(ControlPlane plane, Consumer<String> warnings) {
    this.plane = plane;
    this.warnings = warnings;
  }

  /**
   * Reads clusters, bindings, quotas, policies, disruption budgets and autoscalers, and the
   * templates that the bindings name.
   *
   * @param warnings is told of each kind that may not be read
   * @throws ControlPlaneException if the clusters, bindings, quotas or disruption budgets cannot be
   *     read
   */
  public static Export of(ControlPlane plane, Consumer<String> warnings) {
    Export export = new Export(plane, warnings);
    Stream.of(ApiResource.ESSENTIAL, ApiResource.CONTEXT, ApiResource.REFERRERS, OPERATIONS)
        .flatMap(List::stream)
        .forEach(export::addAll);

    export.addTemplates();
    export.addUnboundDependencies();
    return export;
  }

  private void addAll(ApiResource resource) {
    try {
      plane.list(resource, true).stream()
          .map(each -> Referrers.isOne(each.key()) ? Referrers.essentials(each) : each)
          .forEach(this::add);
    } catch (ControlPlaneException failed) {
      if (!resource.dispensable(failed)) {
        throw failed;
      }
      leaveOut(failed);
    }
  }

  private void add(KubeObject object) {
    objects.putIfAbsent(
        object.key(),
        object.key().role() == ObjectKey.Role.CLUSTER ? object.asLiveCluster() : object);
  }

  private void addTemplates() {
    Map<ResourceType, Set<ObjectKey>> wanted =
        new TreeMap<>(Comparator.comparing(ResourceType::toString));
    for (KubeObject each : objects.values()) {
      if (each.key().role() == ObjectKey.Role.BINDING) {
        wanted.computeIfAbsent(each.resourceType(), first -> new HashSet<>()).add(each.resource());
      }
    }
    Set<ObjectKey> gone = new HashSet<>();
    wanted.forEach(
        (type, keys) -> {
          if (addIfAllowed(() -> plane.discover(type), !isSecret(type.kind()), keys::contains)) {
            keys.stream().filter(key -> !objects.containsKey(key)).forEach(gone::add);
          }
        });
    // So that a reader can tell a template that does not exist from one that was left out.
    objects.replaceAll(
        (key, object) ->
            key.role() == ObjectKey.Role.BINDING && gone.contains(object.resource())
                ? object.withoutTemplate()
                : object);
  }

  /**
   * Karmada binds a dependency only once its workload is placed. An export has no rules to say what
   * a template depends on, so it takes the metadata of whatever a waiting one mentions by name.
   */
  private void addUnboundDependencies() {
    Map<String, Set<String>> mentioned = new HashMap<>();
    for (KubeObject binding : objects.values()) {
      if (binding.key().role() == ObjectKey.Role.BINDING
          && binding.at("spec.propagateDeps").flag()
          && !binding.at("spec.clusters").present()) {
        Set<String> names =
            mentioned.computeIfAbsent(binding.key().namespace(), first -> new HashSet<>());
        get(binding.resource()).ifPresent(template -> addTexts(template.at("spec"), names));
      }
    }
    Predicate<ObjectKey> wanted =
        key -> mentioned.getOrDefault(key.namespace(), Set.of()).contains(key.name());
    if (!mentioned.isEmpty()) {
      DEPENDENCIES.forEach(kind -> addIfAllowed(() -> kind, false, wanted));
    }
  }

  private static void addTexts(Field field, Set<String> texts) {
    if (field.value() instanceof Map) {
      field.entries().forEach(entry -> addTexts(entry, texts));
    } else if (field.value() instanceof List) {
      field.items().forEach(item -> addTexts(item, texts));
    } else {
      texts.add(field.text());
    }
  }

  /** False if the reading was forbidden. */
  private boolean addIfAllowed(
      Supplier<ApiResource> kind, boolean withContent, Predicate<ObjectKey> wanted) {
    try {
      plane.list(kind.get(), withContent).stream()
          .filter(each -> wanted.test(each.key()))
          .forEach(each -> add(isSecret(each.key().kind()) ? each.withoutData() : each));
    } catch (ControlPlaneException failed) {
      leaveOut(failed);
      return !failed.forbidden();
    }
    return true;
  }

  private static boolean isSecret(String kind) {
    return kind.equalsIgnoreCase("Secret");
  }

  private void leaveOut(ControlPlaneException failed) {
    if (failed.forbidden()) {
      warnings.accept("left out, since Berth " + failed.getMessage());
    } else if (!failed.notServed()) {
      throw failed;
    }
  }

  public int size() {
    return objects.size();
  }

  public Optional<KubeObject> get(ObjectKey key) {
    return Optional.ofNullable(objects.get(key));
  }

  /** Writes JSON, one object a line, and leaves the stream open. */
  public void write(OutputStream out) throws IOException {
    out.write(
        "{\"apiVersion\":\"v1\",\"kind\":\"List\",\"items\":[".getBytes(StandardCharsets.UTF_8));
    String separator = "\n";
    for (KubeObject object : objects.values()) {
      out.write(separator.getBytes(StandardCharsets.UTF_8));
      out.write(object.json());
      separator = ",\n";
    }
    out.write("\n]}\n".getBytes(StandardCharsets.UTF_8));
  }

  /** As input. An object that another source has too is taken from that one. */
  public Source source() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      write(bytes);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return Source.ofControlPlane(new ByteArrayInputStream(bytes.toByteArray()));
  }

  /** Connects, reads, and disconnects. */
  public static Export read(Path kubeconfig, Consumer<String> warnings) {
    try (ControlPlane plane = ControlPlane.of(kubeconfig, "")) {
      return of(plane, warnings);
    }
  }
}
