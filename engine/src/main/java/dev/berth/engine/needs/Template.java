package dev.berth.engine.needs;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A manifest that a policy selects, such as a Deployment. Two templates are never equal. */
public final class Template {
  private final Set<Fault> faults = new LinkedHashSet<>();
  private final Field root;
  private final String apiVersion;
  private final String kind;

  /** Takes a manifest as maps, lists, strings, numbers and booleans, without copying it. */
  public Template(Map<String, ?> manifest) {
    this.root = Field.root(manifest, faults::add);
    this.apiVersion = root.at("apiVersion").text();
    this.kind = root.at("kind").text();
  }

  public String apiVersion() {
    return apiVersion;
  }

  public String kind() {
    return kind;
  }

  public String name() {
    return at("metadata.name").text();
  }

  public String namespace() {
    return at("metadata.namespace").text();
  }

  public Map<String, String> labels() {
    return at("metadata.labels").textMap();
  }

  public Map<String, String> annotations() {
    return at("metadata.annotations").textMap();
  }

  public Field spec() {
    return root.key("spec");
  }

  /** The field at a dotted path, such as {@code spec.replicas}. */
  public Field at(String path) {
    return root.at(path);
  }

  /** What was wrong with the fields that have been read so far. */
  public List<Fault> faults() {
    return List.copyOf(faults);
  }

  @Override
  public String toString() {
    return kind + " " + (namespace().isEmpty() ? "" : namespace() + "/") + name();
  }
}
