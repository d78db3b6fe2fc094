package dev.berth.adapters.input;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Resources;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The room that a binding of Karmada's takes: its template's, in the binding's own replicas. */
final class CountedNeeds {
  /** Karmada always counts these, so a binding with no replicas means none. */
  private static final Set<ResourceType> ALWAYS_COUNTED =
      Set.of(
          new ResourceType("apps/v1", "Deployment"),
          new ResourceType("apps/v1", "StatefulSet"),
          Kinds.JOB);

  private CountedNeeds() {}

  static Needs of(ResourceType type, Needs stored, Needs template) {
    if (!stored.runsPods()) {
      // With no count to divide, each cluster runs the whole manifest.
      boolean uncounted = template.replicas() > 0 && !ALWAYS_COUNTED.contains(type);
      return template.wholeSet() ? template : uncounted ? whole(template) : stored;
    }
    if (stored.wholeSet()) {
      return template.wholeSet() ? template : stored;
    }
    if (template.wholeSet()) {
      return stored.replicas() == 0 ? stored : inReplicas(template, stored.replicas());
    }
    return template.requirements() == null
        ? stored
        : new Needs(stored.replicas(), template.requirements(), stored.components());
  }

  /** Components at their earlier counts, each as large as it is counted now. */
  static Needs sizedAs(Needs counted, Needs earlier) {
    Map<String, Requirements> sizes = new TreeMap<>();
    counted.components().forEach(part -> sizes.put(part.name(), part.requirements()));
    return withEach(
        earlier,
        part ->
            new Component(
                part.name(),
                part.replicas(),
                sizes.getOrDefault(part.name(), part.requirements())));
  }

  /** Components at these counts, by name. One that is not listed has none. */
  static Needs withCounts(Needs needs, Map<String, Integer> counts) {
    return withEach(
        needs,
        part ->
            new Component(part.name(), counts.getOrDefault(part.name(), 0), part.requirements()));
  }

  private static Needs withEach(Needs needs, UnaryOperator<Component> change) {
    return new Needs(
        needs.replicas(), needs.requirements(), needs.components().stream().map(change).toList());
  }

  static Needs whole(Needs needs) {
    Requirements each = Objects.requireNonNullElse(needs.requirements(), Requirements.NONE);
    return new Needs(0, null, List.of(new Component("pods", needs.replicas(), each)));
  }

  /** So many equal replicas, which together request what the components do. */
  static Needs inReplicas(Needs set, int replicas) {
    Resources total = Resources.NONE;
    for (Component part : set.components()) {
      total = total.plus(part.requirements().requests().times(part.replicas()));
    }
    Map<String, Quantity> each = new TreeMap<>(total.asMap());
    each.replaceAll(
        (name, sum) -> Quantity.ofUnits(name, -Math.floorDiv(-sum.units(name), replicas)));
    Requirements first = set.components().get(0).requirements();
    boolean sameNodes =
        set.components().stream()
            .allMatch(part -> part.requirements().nodeClaim().equals(first.nodeClaim()));
    return new Needs(
        replicas,
        (sameNodes ? first : Requirements.NONE).withRequests(Resources.of(each)),
        List.of());
  }
}
