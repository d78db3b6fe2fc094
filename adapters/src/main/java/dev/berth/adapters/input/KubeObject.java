package dev.berth.adapters.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.input.failover.FailoverReader;
import dev.berth.engine.model.Placement;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.TemplateFacts;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One Kubernetes object, for keeping. Immutable. */
public final class KubeObject {
  /** Where a Cluster holds the Nodes that were reported with it. */
  static final String NODES = "nodes";

  final Manifest manifest;
  private final ObjectKey key;

  KubeObject(Manifest manifest) {
    this(
        manifest,
        new ObjectKey(manifest.kind(), manifest.group(), manifest.namespace(), manifest.name()));
  }

  private KubeObject(Manifest manifest, ObjectKey key) {
    this.manifest = manifest;
    this.key = key;
  }

  /**
   * Reads what {@link #json} wrote.
   *
   * @throws BadInputException if it is no JSON object of that kind
   */
  public static KubeObject of(ObjectKey key, byte[] json) {
    Map<String, Object> tree =
        Trees.copy(Trees.fromJson(new String(json, StandardCharsets.UTF_8)).orElse(null));
    if (!key.kind().equals(String.valueOf(tree.get("kind")))
        || !key.group().equals(Kinds.group(String.valueOf(tree.get("apiVersion"))))) {
      throw new BadInputException(
          List.of(
              new Problem("the store", key.toString(), "", "is not the JSON of such an object")));
    }
    ResourceType type = new ResourceType(String.valueOf(tree.get("apiVersion")), key.kind());
    return new KubeObject(
        new Manifest("the store", 0, type, key.namespace(), key.name(), tree), key);
  }

  /** An object that an API server gave, as maps, lists and scalars. Do not change it afterwards. */
  public static KubeObject served(Map<String, ?> tree) {
    Field root = Trees.ignoringFaults(tree);
    return new KubeObject(
        new Manifest(
            Source.CONTROL_PLANE,
            0,
            new ResourceType(root.key("apiVersion").text(), root.key("kind").text()),
            root.at("metadata.namespace").text(),
            root.at("metadata.name").text(),
            tree));
  }

  /** The same object, known to be one that a control plane holds. */
  public KubeObject asServed() {
    return served(manifest.tree());
  }

  /** For a Cluster: marks it as a real one, of which what is not reported cannot be assumed. */
  public KubeObject asLiveCluster() {
    return with("true", "metadata", "annotations", ClusterReader.LIVE);
  }

  /** For a Secret: all but its data, and the annotations that may hold a copy of it. */
  public KubeObject withoutData() {
    return new KubeObject(
        manifest.with(Secrets.withoutData(Trees.ignoringFaults(manifest.tree()))));
  }

  /** For a binding: what its clusters say about their copies. */
  public List<Report> reports() {
    return FailoverReader.reports(at("status"));
  }

  /** For a binding: the clusters on which its copy has finished. */
  public List<String> finishedOn() {
    ResourceType type =
        new ResourceType(at("spec.resource.apiVersion").text(), at("spec.resource.kind").text());
    return Workload.builder(key().id(), type).reports(reports()).build().finishedOn();
  }

  /** For a binding: a copy that gives rules its template's labels and annotations. */
  KubeObject withTemplateNote(String note) {
    return with(
        note.isEmpty() ? null : note, "metadata", "annotations", TemplateMetadata.ANNOTATION);
  }

  /** A binding's {@code spec.placement}, as it is stored. */
  public Placement placement() {
    return new PlacementReader(Set.of()).read(at("spec.placement")).placement();
  }

  /** What other objects say of the template is left out, since it would outlast them. */
  KubeObject withTemplateFacts(TemplateFacts facts, String kind) {
    String note =
        TemplateFactsNote.of(
            new TemplateFacts(
                facts.known(),
                facts.podLabels(),
                facts.podSelector(),
                facts.volumeClaims(),
                "",
                "",
                facts.pods(),
                facts.sizes(),
                facts.exclusiveParts(),
                facts.references()),
            kind);
    return with(
        note.isEmpty() ? null : note, "metadata", "annotations", TemplateFactsNote.ANNOTATION);
  }

  /** For a binding: a copy which says that its template is known not to exist. */
  public KubeObject withoutTemplate() {
    return manifest.annotation(TemplateMetadata.ANNOTATION).isEmpty()
        ? withTemplateNote(TemplateMetadata.BLANK_NOTE)
        : this;
  }

  /** Whether it was written with only a {@code generateName}. */
  public boolean unnamed() {
    return manifest.unnamed();
  }

  public KubeObject named(String name) {
    return new KubeObject(manifest.as(name)).with(name, "metadata", "name");
  }

  public ObjectKey key() {
    return key;
  }

  /** Equal objects give equal bytes. */
  public byte[] json() {
    return Trees.toJson(manifest.tree()).getBytes(StandardCharsets.UTF_8);
  }

  /** A fresh copy, with its keys in order. */
  public JsonNode node() {
    return Trees.toNode(manifest.tree());
  }

  /** The field at a dotted path. Its faults go unreported. */
  public Field at(String path) {
    return manifest.at(path);
  }

  /** A copy with the value under the keys, or with nothing there for null. */
  public KubeObject with(@Nullable Object value, String... keys) {
    return new KubeObject(manifest.with(with(manifest.tree(), List.of(keys), value)), key);
  }

  private static Map<String, Object> with(
      @Nullable Object tree, List<String> keys, @Nullable Object value) {
    Map<String, Object> copy = Trees.copy(tree);
    if (keys.size() == 1) {
      Trees.set(copy, keys.get(0), value);
    } else {
      Trees.setUnlessEmpty(
          copy, keys.get(0), with(copy.get(keys.get(0)), keys.subList(1, keys.size()), value));
    }
    return copy;
  }

  /** A copy as a JSON merge patch leaves it. */
  public KubeObject patched(Map<String, ?> patch) {
    return new KubeObject(manifest.with(Trees.patched(manifest.tree(), patch)), key);
  }

  /** For a binding: as {@link Snapshot#toWrite} gives it. */
  public KubeObject toWrite(Workload workload) {
    return Binding.exported(manifest).toWrite(workload);
  }

  /** For a binding, the object that it places. */
  public ObjectKey resource() {
    Field resource = at("spec.resource");
    return ObjectKey.of(
        resource.key("apiVersion").text(),
        resource.key("kind").text(),
        manifest.namespace(),
        resource.key("name").text());
  }

  /** This binding with what a scheduler wrote on an earlier version of it. */
  public KubeObject scheduledAs(KubeObject earlier) {
    KubeObject kept =
        with(earlier.at("spec.clusters").value(), "spec", "clusters")
            .with(
                earlier.at("metadata.annotations").key(AppliedPlacements.ANNOTATION).value(),
                "metadata",
                "annotations",
                AppliedPlacements.ANNOTATION);
    for (String field :
        List.of(
            "conditions",
            "lastScheduledTime",
            "schedulerObservedGeneration",
            "schedulerObservingAffinityName")) {
      kept = kept.with(earlier.at("status").key(field).value(), "status", field);
    }
    return kept;
  }

  /**
   * This binding as it replaces an earlier one: also as suspended and as reported, unless it says
   * otherwise.
   */
  public KubeObject inPlaceOf(KubeObject earlier) {
    KubeObject merged = scheduledAs(earlier);
    if (!at("status.aggregatedStatus").present()) {
      merged =
          merged.with(earlier.at("status.aggregatedStatus").value(), "status", "aggregatedStatus");
    }
    return at("spec.suspension.scheduling").present()
        ? merged
        : merged.with(
            earlier.at("spec.suspension.scheduling").value(), "spec", "suspension", "scheduling");
  }

  /** The manifests that say the same: itself and, for a Cluster, its Nodes. */
  public List<KubeObject> manifests() {
    if (!manifest.type().equals(Kinds.CLUSTER)) {
      return List.of(this);
    }
    List<KubeObject> all = new ArrayList<>(List.of(with(null, NODES)));
    for (Field node : at(NODES).items()) {
      all.add(
          new KubeObject(
              new Manifest(
                  manifest.file(),
                  0,
                  Kinds.NODE,
                  "",
                  node.at("metadata.name").text(),
                  Trees.copy(node.value()))));
    }
    return all;
  }

  @Override
  public String toString() {
    return manifest.toString();
  }
}
