package dev.berth.adapters.input;

import dev.berth.engine.follow.PodSelections;
import dev.berth.engine.model.TemplateFacts;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The PodDisruptionBudgets, autoscalers, LimitRanges and override policies, by the workloads that
 * they refer to, for a caller that reads objects a few at a time. One thread at a time may use it.
 */
public final class Referrers {
  private static final List<String> READ_OF_SPEC =
      List.of(
          "selector",
          "minAvailable",
          "maxUnavailable",
          "scaleTargetRef",
          "minReplicas",
          "minReplicaCount",
          "limits");

  private final Map<ObjectKey, KubeObject> known = new HashMap<>();
  private final Map<ObjectKey, Set<ObjectKey>> autoscalersByTarget = new HashMap<>();
  private final PodSelections<ObjectKey> budgets = new PodSelections<>();

  /** What sizes pods, and what bindings place, by namespace. The empty one stands for all. */
  private final Map<String, Set<ObjectKey>> sizers = new HashMap<>();

  private final Map<String, Set<ObjectKey>> placed = new HashMap<>();

  /** The budgets whose binding reports a member with nothing to spare. */
  private final Set<ObjectKey> exhausted = new HashSet<>();

  public static boolean isOne(ObjectKey key) {
    return DisruptionBudgets.isOne(key) || PodSizes.isSizer(key) || Autoscalers.isOne(key);
  }

  /** Only what Berth reads of one. A KEDA trigger, for one, may hold a password. */
  public static KubeObject essentials(KubeObject referrer) {
    Map<String, Object> spec = Trees.copy(referrer.at("spec").value());
    spec.keySet().retainAll(READ_OF_SPEC);
    if (referrer.key().kind().endsWith(Kinds.OVERRIDE.kind())) {
      spec.putAll(OverridePolicies.essentials(referrer.at("spec")));
    }
    Map<String, String> annotations =
        TemplateMetadata.descriptive(referrer.at("metadata.annotations").textMap());
    KubeObject kept =
        referrer
            .with(spec, "spec")
            .with(null, "status")
            .with(annotations.isEmpty() ? null : annotations, "metadata", "annotations");
    return DisruptionBudgets.sparesNone(referrer.at("status")) ? allowingNoDisruption(kept) : kept;
  }

  private static KubeObject allowingNoDisruption(KubeObject budget) {
    return budget.with(0, "status", "disruptionsAllowed");
  }

  /** The templates whose facts may change if an object of any kind arrives, or goes. */
  public Set<ObjectKey> affectedBy(KubeObject object, boolean present) {
    ObjectKey key = object.key();
    if (key.role() == ObjectKey.Role.BINDING) {
      ObjectKey resource = object.resource();
      boolean flips =
          DisruptionBudgets.isOne(resource)
              && exhausted.contains(resource)
                  != (present && DisruptionBudgets.memberSparesNone(object));
      return flips ? referredBy(Stream.ofNullable(known.get(resource))) : Set.of();
    }
    if (!isOne(key)) {
      return Set.of();
    }
    KubeObject old = known.get(key);
    KubeObject now = present ? essentials(object) : null;
    return Objects.equals(meaning(old), meaning(now))
        ? Set.of()
        : referredBy(Stream.concat(Stream.ofNullable(old), Stream.ofNullable(now)));
  }

  private static @Nullable Object meaning(@Nullable KubeObject referrer) {
    return referrer == null ? null : referrer.with(null, "metadata").node();
  }

  private Set<ObjectKey> referredBy(Stream<KubeObject> referrers) {
    return referrers.flatMap(this::targets).collect(Collectors.toCollection(TreeSet::new));
  }

  private Stream<ObjectKey> targets(KubeObject referrer) {
    String namespace = referrer.namespace();
    if (DisruptionBudgets.isOne(referrer.key())) {
      return budgets.selectedBy(namespace, requiredLabels(referrer));
    }
    if (Autoscalers.isOne(referrer.key())) {
      return Stream.of(Autoscalers.target(referrer));
    }
    if (referrer.at("spec").entries().isEmpty()) {
      return Stream.empty();
    }
    return namespace.isEmpty()
        ? placed.values().stream().flatMap(Set::stream)
        : placed.getOrDefault(namespace, Set.of()).stream();
  }

  private static <K> void file(
      Map<K, Set<ObjectKey>> index, K under, ObjectKey key, boolean present) {
    if (present) {
      index.computeIfAbsent(under, first -> new HashSet<>()).add(key);
    } else {
      index.computeIfPresent(
          under, (same, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
    }
  }

  /** Expressions only narrow a selector, and are left to the reader. */
  private static Map<String, String> requiredLabels(KubeObject budget) {
    return budget.at("spec.selector.matchLabels").textMap();
  }

  /** Notes that an object of any kind has arrived, or has gone. A binding needs its notes. */
  public void set(KubeObject object, boolean present) {
    ObjectKey key = object.key();
    if (key.role() == ObjectKey.Role.BINDING) {
      ObjectKey resource = object.resource();
      budgets.setPods(resource, key.namespace(), present ? podLabels(object) : List.of());
      file(placed, key.namespace(), resource, present);
      exhausted.remove(resource);
      if (present
          && DisruptionBudgets.isOne(resource)
          && DisruptionBudgets.memberSparesNone(object)) {
        exhausted.add(resource);
      }
    } else if (isOne(key)) {
      replace(key, present ? essentials(object) : null);
    }
  }

  private void replace(ObjectKey key, @Nullable KubeObject now) {
    KubeObject old = now == null ? known.remove(key) : known.put(key, now);
    if (PodSizes.isSizer(key)) {
      file(sizers, key.namespace(), key, now != null && !now.at("spec").entries().isEmpty());
    } else if (DisruptionBudgets.isOne(key)) {
      budgets.setSelector(
          key,
          key.namespace(),
          now != null && DisruptionBudgets.readable(now) ? requiredLabels(now) : null);
    } else {
      if (old != null) {
        file(autoscalersByTarget, Autoscalers.target(old), key, false);
      }
      if (now != null) {
        file(autoscalersByTarget, Autoscalers.target(now), key, true);
      }
    }
  }

  /** Those that may refer to these templates, or to what these bindings place. */
  public List<KubeObject> of(Collection<KubeObject> objects) {
    Map<ObjectKey, KubeObject> found = new TreeMap<>();
    for (KubeObject object : known.isEmpty() ? List.<KubeObject>of() : objects) {
      ObjectKey key = object.key();
      ObjectKey resource = key.role() == ObjectKey.Role.BINDING ? object.resource() : key;
      Stream.concat(
              autoscalersByTarget.getOrDefault(resource, Set.of()).stream(),
              budgets.selecting(key.namespace(), podLabels(object)))
          .forEach(each -> found.computeIfAbsent(each, this::withMembers));
      Stream.of("", key.namespace())
          .flatMap(namespace -> sizers.getOrDefault(namespace, Set.of()).stream())
          .forEach(each -> found.computeIfAbsent(each, known::get));
    }
    return List.copyOf(found.values());
  }

  private KubeObject withMembers(ObjectKey key) {
    KubeObject referrer = Objects.requireNonNull(known.get(key));
    return exhausted.contains(key) ? allowingNoDisruption(referrer) : referrer;
  }

  private static List<Map<String, String>> podLabels(KubeObject object) {
    TemplateFacts facts =
        switch (object.key().role()) {
          case BINDING -> TemplateFactsNote.read(object.at("metadata.annotations"));
          case TEMPLATE -> TemplateFactsReader.read(object);
          default -> TemplateFacts.UNKNOWN;
        };
    return facts.podLabels();
  }
}
