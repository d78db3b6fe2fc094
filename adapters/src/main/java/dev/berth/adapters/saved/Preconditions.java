package dev.berth.adapters.saved;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Snapshot;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.waves.Move;
import dev.berth.engine.waves.Wave;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** The objects that a plan relies on, and their versions. */
final class Preconditions {
  static final String CLUSTER = "Cluster";
  static final String QUOTA = "FederatedResourceQuota";
  private static final int DIGEST_BYTES = 16;

  private Preconditions() {}

  static List<ObjectVersion> of(List<Wave> waves, Snapshot snapshot) {
    List<Move> moves = waves.stream().flatMap(wave -> wave.moves().stream()).toList();
    Set<WorkloadId> moved = moves.stream().map(Move::workload).collect(Collectors.toSet());
    Set<String> namespaces = moved.stream().map(WorkloadId::namespace).collect(Collectors.toSet());
    List<Workload> workloads = snapshot.fleet().workloads();
    Set<List<String>> groups =
        workloads.stream()
            .filter(each -> moved.contains(each.id()))
            .flatMap(Preconditions::groups)
            .collect(Collectors.toSet());
    Set<ObjectVersion.Key> keys = new HashSet<>();
    workloads.stream()
        .filter(each -> moved.contains(each.id()) || groups(each).anyMatch(groups::contains))
        .forEach(each -> keys.add(key(each.id())));
    moves.stream()
        .flatMap(move -> Stream.concat(move.from().stream(), move.to().stream()))
        .forEach(share -> keys.add(new ObjectVersion.Key(CLUSTER, "", share.cluster())));
    return versions(
        snapshot,
        moved,
        key ->
            keys.contains(key)
                || (key.kind().equals(QUOTA) && namespaces.contains(key.namespace())));
  }

  /** An object that is gone already gets a digest that none has. */
  static List<ObjectVersion> ofStored(
      List<Wave> waves, Function<ObjectKey, Optional<KubeObject>> objects) {
    return waves.stream()
        .flatMap(wave -> wave.moves().stream())
        .flatMap(
            move ->
                Stream.concat(
                    Stream.of(key(move.workload())),
                    Stream.concat(move.from().stream(), move.to().stream())
                        .map(share -> new ObjectVersion.Key(CLUSTER, "", share.cluster()))))
        .distinct()
        .map(key -> new ObjectVersion(key.kind(), key.namespace(), key.name(), "", "absent"))
        .map(
            absent ->
                objects
                    .apply(absent.object())
                    .map(each -> version(each, !absent.kind().equals(CLUSTER)))
                    .orElse(absent))
        .toList();
  }

  private static Stream<List<String>> groups(Workload workload) {
    return Stream.of(workload.affinityGroup(), workload.antiAffinityGroup())
        .filter(group -> !group.isEmpty())
        .map(group -> List.of(workload.namespace(), group));
  }

  static ObjectVersion.Key key(WorkloadId id) {
    return new ObjectVersion.Key(id.bindingKind(), id.namespace(), id.name());
  }

  static List<ObjectVersion> versions(
      Snapshot snapshot, Set<WorkloadId> moved, Predicate<ObjectVersion.Key> wanted) {
    List<ObjectVersion> versions = new ArrayList<>();
    for (JsonNode cluster : snapshot.objects("cluster.karmada.io/v1alpha1", CLUSTER)) {
      versions.add(
          version(
              new ObjectVersion.Key(CLUSTER, "", cluster.at("/metadata/name").asText()),
              cluster,
              false));
    }
    for (JsonNode quota : snapshot.objects("policy.karmada.io/v1alpha1", QUOTA)) {
      versions.add(
          version(
              new ObjectVersion.Key(
                  QUOTA,
                  quota.at("/metadata/namespace").asText("default"),
                  quota.at("/metadata/name").asText()),
              quota,
              false));
    }
    versions.removeIf(each -> !wanted.test(each.key()));
    for (Workload workload : snapshot.fleet().workloads()) {
      if (wanted.test(key(workload.id()))) {
        versions.add(
            version(
                key(workload.id()),
                snapshot.binding(workload.id()).orElseThrow(),
                moved.contains(workload.id())));
      }
    }
    return versions;
  }

  static ObjectVersion version(KubeObject object, boolean moved) {
    ObjectKey key = object.key();
    return version(
        new ObjectVersion.Key(key.kind(), key.namespace(), key.name()), object.node(), moved);
  }

  /** The copies have their keys in order, so equal objects give equal text. */
  private static ObjectVersion version(ObjectVersion.Key key, JsonNode object, boolean moved) {
    JsonNode spec = object.path("spec");
    // The template's version is copied into the spec, and moves with every change of its status.
    if (spec.path("resource") instanceof ObjectNode resource) {
      resource.remove("resourceVersion");
    }
    if (spec instanceof ObjectNode fields) {
      // Controllers change these as a plan runs.
      fields.remove(List.of("rescheduleTriggeredAt", "gracefulEvictionTasks", "requiredBy"));
      if (moved) {
        fields.remove(List.of("clusters", "suspension"));
      }
    }
    String text =
        object.at("/metadata/uid")
            + "\n"
            + object.at("/metadata/labels")
            + "\n"
            + object.at("/metadata/deletionTimestamp")
            + "\n"
            + spec;
    return new ObjectVersion(
        key.kind(),
        key.namespace(),
        key.name(),
        object.at("/metadata/resourceVersion").asText(),
        HexFormat.of().formatHex(DigestUtils.sha256(text), 0, DIGEST_BYTES));
  }
}
