package dev.berth.adapters.input;

import java.util.Set;
import java.util.stream.Collectors;

/**
 * Tells what a control plane holds from what a user proposes. Karmada's detector has had its say on
 * the former, under gates that Berth cannot see, so only a proposal changes a binding.
 *
 * @param snapshots the files that were exported from a control plane
 * @param everyPolicy whether a policy that is absent has been deleted
 */
record Provenance(Set<String> snapshots, boolean everyPolicy) {
  static final Provenance STORE = new Provenance(Set.of(), true);

  /** An export marks its clusters. */
  static Provenance of(Inventory inventory) {
    return new Provenance(
        inventory.all(Kinds.CLUSTER).stream()
            .filter(cluster -> !cluster.annotation(ClusterReader.LIVE).isEmpty())
            .map(KubeObject::file)
            .collect(Collectors.toSet()),
        false);
  }

  boolean stored(KubeObject object) {
    return object.file().equals(Source.CONTROL_PLANE)
        || (snapshots.contains(object.file()) && object.at("metadata.resourceVersion").present());
  }
}
