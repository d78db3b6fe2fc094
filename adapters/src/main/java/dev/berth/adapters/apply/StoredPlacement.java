package dev.berth.adapters.apply;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.Placement;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds a move against its binding's own {@code spec.placement}, whatever a policy now says. */
final class StoredPlacement {
  private StoredPlacement() {}

  /** Why a binding may not end where a plan takes it. What it keeps may have drifted. */
  static Optional<String> against(
      LayoutDifference whole, LiveBinding live, List<Cluster> clusters) {
    Placement placement = live.object().placement();
    List<Cluster> outside =
        clusters.stream()
            .filter(each -> whole.gaining().contains(each.name()))
            .filter(each -> affinities(placement).noneMatch(own -> own.matches(each)))
            // A copy that has drifted still scales with its template.
            .filter(
                each ->
                    LayoutDifference.count(whole.from(), each.name()) < 0
                        || whole.replicasAdded() <= 0)
            .toList();
    if (!outside.isEmpty()) {
      return Optional.of("its stored placement does not allow " + outside.get(0).name());
    }
    if (whole.to().size() > Math.max(placement.maxClusters(), whole.from().size())) {
      return Optional.of(
          "its stored placement allows at most %s of its %s clusters"
              .formatted(placement.maxClusters(), whole.to().size()));
    }
    int replicas = live.object().at("spec.replicas").count(0);
    return whole.to().stream()
        .filter(share -> share.replicas() > replicas && whole.gaining().contains(share.cluster()))
        .findFirst()
        .map(share -> share + " is more than its stored " + replicas + " replicas");
  }

  private static Stream<ClusterAffinity> affinities(Placement placement) {
    return placement.terms().isEmpty()
        ? Stream.of(placement.affinity())
        : placement.terms().stream()
            .flatMap(
                term ->
                    Stream.concat(
                        Stream.of(term.affinity()),
                        term.overflow().stream().map(Placement.Overflow::affinity)));
  }
}
