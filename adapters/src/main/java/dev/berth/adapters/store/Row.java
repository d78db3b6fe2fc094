package dev.berth.adapters.store;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import java.util.List;

/**
 * A stored object. Its {@code resourceVersion} is {@code version}, whether or not its JSON has one.
 */
public record Row(ObjectKey key, long version, byte[] json) {
  /** Rows share all but their names, so that a search by key touches little memory. */
  public Row {
    key =
        new ObjectKey(
            key.kind().intern(), key.group().intern(), key.namespace().intern(), key.name());
  }

  public KubeObject object() {
    return KubeObject.of(key, json);
  }

  /** The JSON of the manifests that say the same. */
  public List<byte[]> manifests() {
    return key.role() == ObjectKey.Role.CLUSTER
        ? object().manifests().stream().map(KubeObject::json).toList()
        : List.of(json);
  }

  /** The object as clients see it. */
  public KubeObject versioned() {
    return object().with(Long.toString(version), "metadata", "resourceVersion");
  }
}
