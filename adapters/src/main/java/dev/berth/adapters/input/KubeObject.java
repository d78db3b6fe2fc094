package dev.berth.adapters.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Kubernetes object of any kind, and where it came from. Immutable. */
public final class KubeObject {
  /** Where a Cluster holds the Nodes that were reported with it. */
  static final String NODES = "nodes";

  private static final String STORE = "the store";

  private final String file;
  private final int line;
  private final ResourceType type;
  private final ObjectKey key;
  private final Map<String, ?> tree;

  /** The key may differ from the tree's metadata, which need not have a namespace or a name. */
  KubeObject(String file, int line, ResourceType type, ObjectKey key, Map<String, ?> tree) {
    this.file = file;
    this.line = line;
    this.type = type;
    this.key = key;
    this.tree = tree;
  }

  /**
   * Reads what {@link #json} wrote.
   *
   * @throws BadInputException if it is no JSON object of that kind
   */
  public static KubeObject of(ObjectKey key, byte[] json) {
    Map<String, Object> tree =
        Trees.copy(Trees.fromJson(new String(json, StandardCharsets.UTF_8)).orElse(null));
    String apiVersion = String.valueOf(tree.get("apiVersion"));
    String kind = String.valueOf(tree.get("kind"));
    if (!key.kind().equals(kind) || !key.group().equals(Kinds.group(apiVersion))) {
      throw new BadInputException(
          new Problem(STORE, key.toString(), "", "is not the JSON of such an object"));
    }
    return new KubeObject(STORE, 0, new ResourceType(apiVersion, key.kind()), key, tree);
  }

  /** An object that an API server gave, as maps, lists and scalars. Do not change it afterwards. */
  public static KubeObject served(Map<String, ?> tree) {
    return written(Source.CONTROL_PLANE, tree);
  }

  private static KubeObject written(String file, Map<String, ?> tree) {
    Field root = Trees.ignoringFaults(tree);
    ResourceType type = Kinds.of(root);
    ObjectKey key =
        ObjectKey.of(type, root.at("metadata.namespace").text(), root.at("metadata.name").text());
    return new KubeObject(file, 0, type, key, tree);
  }

  public ObjectKey key() {
    return key;
  }

  ResourceType type() {
    return type;
  }

  String kind() {
    return key.kind();
  }

  /** Empty for an object that is in none. */
  String namespace() {
    return key.namespace();
  }

  String name() {
    return key.name();
  }

  String file() {
    return file;
  }

  int line() {
    return line;
  }

  Map<String, ?> tree() {
    return tree;
  }

  /** Equal objects give equal bytes. */
  public byte[] json() {
    return Trees.toJson(tree).getBytes(StandardCharsets.UTF_8);
  }

  /** A fresh copy, with its keys in order. */
  public JsonNode node() {
    return Trees.toNode(tree);
  }

  /** The field at a dotted path. Its faults go unreported. */
  public Field at(String path) {
    return Trees.ignoringFaults(tree).at(path);
  }

  /** Empty if it has none with that key. */
  public String annotation(String name) {
    return at("metadata.annotations").key(name).text();
  }

  /** Whether it was written with only a {@code generateName}, from which its name here is made. */
  public boolean unnamed() {
    return Trees.ignoringFaults(tree).key("metadata").key("name").text().isEmpty();
  }

  public KubeObject named(String name) {
    return as(namespace(), name).with(name, "metadata", "name");
  }

  /** The same tree under another key. */
  KubeObject as(String namespace, String name) {
    ObjectKey other = new ObjectKey(key.kind(), key.group(), namespace, name);
    return new KubeObject(file, line, type, other, tree);
  }

  KubeObject withTree(Map<String, ?> changed) {
    return new KubeObject(file, line, type, key, changed);
  }

  /** A copy with the value under the keys, or with nothing there for null. */
  public KubeObject with(@Nullable Object value, String... keys) {
    return withTree(Trees.with(tree, List.of(keys), value));
  }

  /** A copy with the annotation, or without it for empty text. */
  public KubeObject withAnnotation(String name, String text) {
    return with(text.isEmpty() ? null : text, "metadata", "annotations", name);
  }

  /** A copy as a JSON merge patch leaves it. */
  public KubeObject patched(Map<String, ?> patch) {
    return withTree(Trees.patched(tree, patch));
  }

  /** The same object, known to be one that a control plane holds. */
  public KubeObject asServed() {
    return served(tree);
  }

  /** For a Cluster: marks it as a real one, of which what is not reported cannot be assumed. */
  public KubeObject asLiveCluster() {
    return withAnnotation(ClusterReader.LIVE, "true");
  }

  /** For a Secret: all but its data, and the annotations that may hold a copy of it. */
  public KubeObject withoutData() {
    return withTree(Secrets.withoutData(Trees.ignoringFaults(tree)));
  }

  /** For a binding, the object that it places. */
  public ObjectKey resource() {
    Field resource = at("spec.resource");
    return ObjectKey.of(Kinds.of(resource), namespace(), resource.key("name").text());
  }

  /** For a binding, the type of the object that it places. */
  public ResourceType resourceType() {
    return Kinds.of(at("spec.resource"));
  }

  /** For a binding: what its clusters say about their copies. */
  public List<Report> reports() {
    return FailoverReader.reports(at("status"));
  }

  /** For a binding: the clusters on which its copy has finished. */
  public List<String> finishedOn() {
    return Workload.builder(key.id(), resourceType()).reports(reports()).build().finishedOn();
  }

  /** A binding's {@code spec.placement}, as it is stored. */
  public Placement placement() {
    return new PlacementReader(Set.of()).read(at("spec.placement")).placement();
  }

  /** For a binding: a copy which says that its template is known not to exist. */
  public KubeObject withoutTemplate() {
    return TemplateNote.METADATA.isOn(this)
        ? this
        : withAnnotation(TemplateNote.METADATA.key, TemplateMetadata.BLANK_NOTE);
  }

  /** For a binding: as {@link Snapshot#toWrite} gives it. */
  public KubeObject toWrite(Workload workload) {
    return Binding.exported(this).toWrite(workload);
  }

  /** This binding with what a scheduler wrote on an earlier version of it. */
  public KubeObject scheduledAs(KubeObject earlier) {
    return taking(earlier, "spec", "clusters")
        .taking(earlier, "metadata", "annotations", AppliedPlacements.ANNOTATION)
        .taking(earlier, "status", "conditions")
        .taking(earlier, "status", "lastScheduledTime")
        .taking(earlier, "status", "schedulerObservedGeneration")
        .taking(earlier, "status", "schedulerObservingAffinityName");
  }

  /**
   * This binding as it replaces an earlier one: also as suspended and as reported, unless it says
   * otherwise.
   */
  public KubeObject inPlaceOf(KubeObject earlier) {
    KubeObject merged = scheduledAs(earlier);
    if (!at("status.aggregatedStatus").present()) {
      merged = merged.taking(earlier, "status", "aggregatedStatus");
    }
    return at("spec.suspension.scheduling").present()
        ? merged
        : merged.taking(earlier, "spec", "suspension", "scheduling");
  }

  /** A copy with whatever the other has under the keys. */
  private KubeObject taking(KubeObject other, String... keys) {
    Field field = Trees.ignoringFaults(other.tree);
    for (String each : keys) {
      field = field.key(each);
    }
    return with(field.value(), keys);
  }

  /** The manifests that say the same: itself and, for a Cluster, its Nodes. */
  public List<KubeObject> manifests() {
    if (!type.equals(Kinds.CLUSTER)) {
      return List.of(this);
    }
    List<KubeObject> all = new ArrayList<>(List.of(with(null, NODES)));
    at(NODES).items().forEach(node -> all.add(written(file, Trees.copy(node.value()))));
    return all;
  }

  @Override
  public String toString() {
    return key.toString();
  }
}
