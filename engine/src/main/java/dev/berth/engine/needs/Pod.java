package dev.berth.engine.needs;

import dev.berth.engine.model.NodeClaim;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.model.Resources;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What one pod asks of a node. It is immutable: each step gives a new pod. */
public final class Pod {
  private static final String REQUIRED_AFFINITY =
      "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution";

  private final Map<String, Quantity> requests;
  private final NodeClaim claim;
  private final String priorityClassName;

  private Pod(Map<String, Quantity> requests, NodeClaim claim, String priorityClassName) {
    this.requests = requests;
    this.claim = claim;
    this.priorityClassName = priorityClassName;
  }

  /** A pod that requests nothing and may run on any node. */
  public static Pod empty() {
    return new Pod(Map.of(), NodeClaim.NONE, "");
  }

  /** The pod of a pod spec, with its requests counted as Kubernetes counts them. */
  public static Pod of(Field podSpec) {
    Pod placed = placedLike(podSpec);
    return new Pod(PodRequests.of(podSpec), placed.claim, placed.priorityClassName);
  }

  /**
   * A pod with only the node selector, node affinity, tolerations and priority class found here.
   */
  public static Pod placedLike(Field podSpec) {
    NodeClaim claim =
        Scheduling.nodeClaim(
            podSpec.key("nodeSelector").spellChecked(),
            podSpec.at(REQUIRED_AFFINITY),
            podSpec.key("tolerations").spellChecked());
    return new Pod(Map.of(), claim, podSpec.key("priorityClassName").text());
  }

  /** The ConfigMaps, Secrets, ServiceAccount and volume claims that a pod spec names. */
  public static List<Dependency> references(Field podSpec) {
    return PodReferences.of(podSpec);
  }

  /** Sets a request from a Kubernetes quantity. A missing field or an empty name sets none. */
  public Pod request(String resource, Field quantity) {
    return quantity.present() ? request(resource, quantity.quantity()) : this;
  }

  /** Sets a request from text such as {@code 500m}. */
  public Pod request(String resource, String quantity) {
    return request(resource, Quantity.parse(quantity));
  }

  public Pod request(String resource, Quantity quantity) {
    if (resource.isEmpty() || quantity.value().signum() <= 0) {
      return this;
    }
    Map<String, Quantity> changed = new TreeMap<>(requests);
    changed.put(resource, quantity);
    return new Pod(changed, claim, priorityClassName);
  }

  /** Raises each of its requests to the other pod's, where that is larger. */
  public Pod atLeast(Pod other) {
    return atLeast(other, other.requests.keySet().toArray(String[]::new));
  }

  /** Raises its request for each named resource to the other pod's, where that is larger. */
  public Pod atLeast(Pod other, String... resources) {
    Pod raised = this;
    for (String resource : resources) {
      Quantity theirs = other.requests.getOrDefault(resource, Quantity.ZERO);
      if (theirs.compareTo(requests.getOrDefault(resource, Quantity.ZERO)) > 0) {
        raised = raised.request(resource, theirs);
      }
    }
    return raised;
  }

  /** As a binding states them: none at all for a pod with no request and no node claim. */
  public Requirements requirements() {
    return requests.isEmpty() && claim.equals(NodeClaim.NONE)
        ? Requirements.NONE
        : new Requirements(Resources.of(requests), claim, priorityClassName);
  }
}
