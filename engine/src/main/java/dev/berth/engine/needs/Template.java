package dev.berth.engine.needs;

import dev.berth.engine.model.ResourceType;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A manifest that a policy selects, such as a Deployment. Two templates are never equal. */
public final class Template {
  /** Finds another manifest of the input, in the template's namespace or in none. */
  public interface Others {
    @Nullable Object find(ResourceType type, String name);
  }

  private final Others others;
  private final Set<Fault> faults = new LinkedHashSet<>();
  private final Field root;
  private final String apiVersion;
  private final String kind;

  /** Takes a manifest as maps, lists, strings, numbers and booleans, without copying it. */
  public Template(Map<String, ?> manifest) {
    this(manifest, (type, name) -> null);
  }

  public Template(Map<String, ?> manifest, Others others) {
    this.others = others;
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

  /** Another manifest that this one names; missing if it is not in the input. */
  public Field other(String apiVersion, String kind, String name) {
    return root.quietly().holding(others.find(new ResourceType(apiVersion, kind), name));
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
