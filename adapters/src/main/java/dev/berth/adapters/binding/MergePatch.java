package dev.berth.adapters.binding;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.Trees;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A JSON merge patch (RFC 7386), in which a null deletes a field and a list replaces a list. */
public record MergePatch(Map<String, ?> tree) {
  public static final MergePatch EMPTY = new MergePatch(Map.of());

  /** A copy that also sets the field under the keys. */
  public MergePatch with(@Nullable Object value, String... keys) {
    return new MergePatch(with(tree, List.of(keys), value));
  }

  private static Map<String, ?> with(
      @Nullable Object tree, List<String> keys, @Nullable Object value) {
    Map<String, @Nullable Object> copy = new HashMap<>();
    if (tree instanceof Map<?, ?> entries) {
      entries.forEach((key, entry) -> copy.put(key.toString(), entry));
    }
    String key = keys.get(0);
    copy.put(
        key, keys.size() == 1 ? value : with(copy.get(key), keys.subList(1, keys.size()), value));
    return copy;
  }

  public MergePatch withAnnotation(String key, @Nullable Object text) {
    return with(text, "metadata", "annotations", key);
  }

  /** Puts an annotation back as the object had it. */
  public MergePatch withAnnotationOf(KubeObject before, String key) {
    return with(before.at("metadata.annotations").key(key).value(), "metadata", "annotations", key);
  }

  /** A list that is empty is deleted, as Kubernetes writes objects. */
  public MergePatch withSpecList(String field, List<?> items) {
    return with(items.isEmpty() ? null : items, "spec", field);
  }

  /** Sets the eviction tasks to edited copies of these. */
  public MergePatch withTasks(List<Field> tasks, BiConsumer<Field, Map<String, Object>> edit) {
    List<Map<String, Object>> copies = new ArrayList<>();
    for (Field task : tasks) {
      Map<String, Object> copy = Trees.copy(task.value());
      edit.accept(task, copy);
      copies.add(copy);
    }
    return withSpecList(EvictionTasks.FIELD, copies);
  }

  /** The same, on condition that the object is still at the version that was read. */
  public MergePatch ifStill(KubeObject read) {
    return with(read.at("metadata.resourceVersion").text(), "metadata", "resourceVersion");
  }

  public Field at(String path) {
    return Field.root(tree, fault -> {}).at(path);
  }

  public boolean isEmpty() {
    return tree.isEmpty();
  }
}
