package dev.berth.adapters.input;

import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.Field;
import java.util.Map;

/**
 * A Kubernetes object of any kind, and where it came from.
 *
 * @param namespace empty for an object that is in none
 */
record Manifest(
    String file, int line, ResourceType type, String namespace, String name, Map<String, ?> tree) {
  /** What makes two objects the same object. API versions are views of one object. */
  record Identity(String group, String kind, String namespace, String name) {
    /** A record's own hash makes ns-1/app-20 collide with ns-2/app-10. */
    @Override
    public int hashCode() {
      return (kind.hashCode() * 1_000_003 + namespace.hashCode()) * 1_000_003 + name.hashCode();
    }
  }

  String kind() {
    return type.kind();
  }

  String group() {
    return Kinds.group(type.apiVersion());
  }

  Identity identity() {
    return new Identity(group(), kind(), namespace, name);
  }

  String qualifiedName() {
    return namespace.isEmpty() ? name : namespace + "/" + name;
  }

  String place() {
    return line > 0 ? file + " at line " + line : file;
  }

  /** For looking at what has been checked, or will be, elsewhere. */
  Field at(String path) {
    return Trees.ignoringFaults(tree).at(path);
  }

  Map<String, String> labels() {
    return at("metadata.labels").textMap();
  }

  String annotation(String key) {
    return at("metadata.annotations").key(key).text();
  }

  Manifest with(Map<String, ?> changed) {
    return new Manifest(file, line, type, namespace, name, changed);
  }

  /** Whether it was written with only a {@code generateName}, from which its name here is made. */
  boolean unnamed() {
    return Trees.ignoringFaults(tree).key("metadata").key("name").text().isEmpty();
  }

  Manifest as(String otherName) {
    return new Manifest(file, line, type, namespace, otherName, tree);
  }

  Manifest in(String otherNamespace) {
    return new Manifest(file, line, type, otherNamespace, name, tree);
  }

  @Override
  public String toString() {
    return kind() + " " + qualifiedName();
  }
}
