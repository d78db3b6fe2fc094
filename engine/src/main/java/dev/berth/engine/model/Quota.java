package dev.berth.engine.model;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A FederatedResourceQuota, with resource names as they were written. */
public record Quota(
    String namespace, String name, Resources overall, List<Assignment> staticAssignments) {
  /** The part of a quota that one cluster may use. */
  public record Assignment(String cluster, Resources hard) {}

  /** Begins the name of a cap on limits, as opposed to requests. */
  public static final String LIMITS = "limits.";

  public Quota {
    staticAssignments = List.copyOf(staticAssignments);
  }

  /**
   * The caps under the names that workloads request: {@code requests.cpu} becomes {@code cpu}.
   * Where both spellings are present, the lower cap holds.
   */
  public static Resources asRequested(Resources caps) {
    Map<String, Quantity> renamed = new TreeMap<>();
    caps.asMap()
        .forEach(
            (name, cap) ->
                renamed.merge(
                    name.startsWith("requests.") ? name.substring("requests.".length()) : name,
                    cap,
                    (one, other) -> one.compareTo(other) <= 0 ? one : other));
    return Resources.of(renamed);
  }

  /** The caps that Karmada's webhook checks. It counts no pods, and renames nothing. */
  public Resources enforced() {
    Map<String, Quantity> caps = new TreeMap<>(overall.asMap());
    caps.remove(Resources.PODS);
    return Resources.of(caps);
  }

  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
