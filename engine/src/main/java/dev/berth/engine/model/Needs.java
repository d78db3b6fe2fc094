package dev.berth.engine.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a workload runs: replicas of one template, or a set of components.
 *
 * @param requirements of one replica; null when the binding has no {@code replicaRequirements}
 */
public record Needs(int replicas, @Nullable Requirements requirements, List<Component> components) {
  /** The needs of a ConfigMap and of every other object that runs nothing. */
  public static final Needs NOTHING = new Needs(0, null, List.of());

  public Needs {
    if (replicas < 0) {
      throw new IllegalArgumentException("a workload cannot have " + replicas + " replicas");
    }
    components = List.copyOf(components);
  }

  /** Whether this is a workload in Karmada's sense, as a ConfigMap is not. */
  public boolean runsPods() {
    return replicas > 0 || requirements != null || !components.isEmpty();
  }

  /** Whether each of its clusters runs the whole set of components. */
  public boolean wholeSet() {
    return components.size() > 1
        || (components.size() == 1 && replicas == 0 && requirements == null);
  }

  /** Whether it is a workload that wants no replica, and so no cluster. */
  public boolean scaledToZero() {
    return replicas == 0 && requirements != null && !wholeSet();
  }

  /** The pods of one unit: the whole set of components, or else one replica. */
  public List<Component> unitParts() {
    return wholeSet()
        ? components
        : List.of(new Component("", 1, requirements == null ? Requirements.NONE : requirements));
  }

  /** What one unit takes of a cluster, pods included. */
  public Resources unitFootprint() {
    Resources sum = Resources.NONE;
    for (Component part : unitParts()) {
      sum = sum.plus(part.requirements().footprint().times(part.replicas()));
    }
    return sum;
  }

  /** The same while suspended. The count of replicas stays, since Karmada divides it. */
  public Needs idle() {
    return new Needs(
        replicas,
        requirements == null ? null : requirements.withRequests(Resources.NONE),
        components.stream()
            .map(part -> new Component(part.name(), 0, part.requirements()))
            .toList());
  }

  /** How many units a cluster runs when its entry in the binding says {@code assigned} replicas. */
  public int unitsOf(int assigned) {
    return wholeSet() ? 1 : assigned;
  }

  /** Whether some pod of both has another node selector, node affinity or tolerations there. */
  public boolean claimsOtherNodesThan(Needs other) {
    for (Component part : unitParts()) {
      for (Component theirs : other.unitParts()) {
        if (theirs.name().equals(part.name())
            && !theirs.requirements().nodeClaim().equals(part.requirements().nodeClaim())) {
          return true;
        }
      }
    }
    return false;
  }
}
