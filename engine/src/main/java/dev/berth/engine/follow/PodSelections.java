package dev.berth.engine.follow;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which objects select the pods of which others, at a cost that does not grow with a namespace. A
 * selector is the labels that a pod must have.
 *
 * @param <K> what names an object
 */
public final class PodSelections<K> {
  /** With an empty key, it stands for every pod of the namespace. */
  private record Label(String namespace, String key, String value) {}

  private record Pods(String namespace, List<Map<String, String>> labels) {}

  private record Selector(Label filedUnder, Map<String, String> labels) {}

  private final Map<K, Pods> pods = new HashMap<>();
  private final Map<K, Selector> selectors = new HashMap<>();
  private final Map<Label, Set<K>> podsByLabel = new HashMap<>();
  private final Map<Label, Set<K>> selectorsByLabel = new HashMap<>();

  /** Replaces the labels of an object's pod templates. With none, it is forgotten. */
  public void setPods(K owner, String namespace, List<Map<String, String>> labels) {
    Pods old = labels.isEmpty() ? pods.remove(owner) : pods.put(owner, new Pods(namespace, labels));
    if (old != null) {
      labelsOf(old.namespace, old.labels).forEach(label -> unfile(podsByLabel, label, owner));
    }
    labelsOf(namespace, labels).forEach(label -> file(podsByLabel, label, owner));
  }

  /** Replaces an object's selector. With null, it is forgotten. */
  public void setSelector(K owner, String namespace, @Nullable Map<String, String> labels) {
    Selector old = selectors.remove(owner);
    if (old != null) {
      unfile(selectorsByLabel, old.filedUnder, owner);
    }
    if (labels != null) {
      Label rarest = rarest(selectorsByLabel, namespace, labels);
      selectors.put(owner, new Selector(rarest, labels));
      file(selectorsByLabel, rarest, owner);
    }
  }

  /** The objects that have a pod with all of these labels. */
  public Stream<K> selectedBy(String namespace, Map<String, String> selector) {
    return podsByLabel.getOrDefault(rarest(podsByLabel, namespace, selector), Set.of()).stream()
        .filter(owner -> selects(selector, Objects.requireNonNull(pods.get(owner)).labels));
  }

  /** The objects that select one of these pods. */
  public Stream<K> selecting(String namespace, List<Map<String, String>> labels) {
    return labelsOf(namespace, labels)
        .map(label -> selectorsByLabel.getOrDefault(label, Set.of()))
        .flatMap(Collection::stream)
        .filter(owner -> selects(Objects.requireNonNull(selectors.get(owner)).labels, labels));
  }

  private static boolean selects(Map<String, String> selector, List<Map<String, String>> pods) {
    return pods.stream().anyMatch(labels -> labels.entrySet().containsAll(selector.entrySet()));
  }

  private Label rarest(Map<Label, Set<K>> index, String namespace, Map<String, String> labels) {
    return labelsOf(namespace, labels)
        .min(Comparator.comparingInt(label -> index.getOrDefault(label, Set.of()).size()))
        .orElse(new Label(namespace, "", ""));
  }

  private static Stream<Label> labelsOf(String namespace, List<Map<String, String>> pods) {
    return pods.stream()
        .flatMap(
            pod -> Stream.concat(labelsOf(namespace, pod), Stream.of(new Label(namespace, "", ""))))
        .distinct();
  }

  private static Stream<Label> labelsOf(String namespace, Map<String, String> labels) {
    return labels.entrySet().stream()
        .map(label -> new Label(namespace, label.getKey(), label.getValue()));
  }

  private void file(Map<Label, Set<K>> index, Label label, K owner) {
    index.computeIfAbsent(label, first -> new HashSet<>()).add(owner);
  }

  private void unfile(Map<Label, Set<K>> index, Label label, K owner) {
    index.computeIfPresent(
        label, (same, owners) -> owners.remove(owner) && owners.isEmpty() ? null : owners);
  }
}
