package dev.berth.adapters.saved;

import dev.berth.adapters.input.ObjectKey;

/**
 * One object as a plan saw it. Its components are fields of the saved plan.
 *
 * @param resourceVersion empty if the input had none
 * @param digest of its UID, labels and spec, which a change of status leaves alone. For a binding
 *     that the plan moves, it leaves out what moving it changes
 */
public record ObjectVersion(
    String kind, String namespace, String name, String resourceVersion, String digest) {

  public ObjectKey object() {
    String group =
        switch (kind) {
          case Preconditions.CLUSTER -> "cluster.karmada.io";
          case Preconditions.QUOTA -> "policy.karmada.io";
          default -> "work.karmada.io";
        };
    return new ObjectKey(kind, group, namespace, name);
  }

  @Override
  public String toString() {
    return object().toString();
  }
}
