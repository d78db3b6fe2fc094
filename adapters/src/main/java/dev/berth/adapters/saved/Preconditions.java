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
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** The objects that a plan relies on, and their versions. */
final class Preconditions {
  static final String CLUSTER = "Cluster";
  static final String QUOTA = "FederatedResourceQuota";
  private static final int DIGEST_BYTES = 16;

  private Preconditions() {}

  /** The clusters, the quotas and then the bindings, each in name order. */
  static List<ObjectVersion> of(List<Wave> waves, Snapshot snapshot) {
    Set<WorkloadId> moved = SavedPlan.moved(waves);
    Set<String> namespaces = moved.stream().map(WorkloadId::namespace).collect(Collectors.toSet());
    List<Workload> workloads = snapshot.fleet().workloads();
    Set<List<String>> groups =
        workloads.stream()
            .filter(each -> moved.contains(each.id()))
            .flatMap(Preconditions::groups)
            .collect(Collectors.toSet());
    List<ObjectKey> keys = new ArrayList<>();
    touched(waves).filter(key -> key.role() == ObjectKey.Role.CLUSTER).sorted().forEach(keys::add);
    snapshot.fleet().quotas().stream()
        .filter(quota -> namespaces.contains(quota.namespace()))
        .map(quota -> new ObjectKey(QUOTA, "policy.karmada.io", quota.namespace(), quota.name()))
        .sorted()
        .forEach(keys::add);
    workloads.stream()
        .filter(each -> moved.contains(each.id()) || groups(each).anyMatch(groups::contains))
        .forEach(each -> keys.add(ObjectKey.of(each.id())));
    return keys.stream().flatMap(key -> current(key, snapshot, moved).stream()).toList();
  }

  /** An object that is gone already gets a digest that none has. */
  static List<ObjectVersion> ofStored(
      List<Wave> waves, Function<ObjectKey, Optional<KubeObject>> objects) {
    List<ObjectVersion> versions = new ArrayList<>();
    for (ObjectKey key : touched(waves).toList()) {
      ObjectVersion absent =
          new ObjectVersion(key.kind(), key.namespace(), key.name(), "", "absent");
      boolean moved = key.role() == ObjectKey.Role.BINDING;
      versions.add(objects.apply(key).map(each -> version(each, moved)).orElse(absent));
    }
    return versions;
  }

  /** The bindings that move, each before its clusters. */
  private static Stream<ObjectKey> touched(List<Wave> waves) {
    List<ObjectKey> keys = new ArrayList<>();
    for (Move move : waves.stream().flatMap(wave -> wave.moves().stream()).toList()) {
      keys.add(ObjectKey.of(move.workload()));
      Stream.concat(move.from().stream(), move.to().stream())
          .forEach(share -> keys.add(ObjectKey.ofCluster(share.cluster())));
    }
    return keys.stream().distinct();
  }

  private static Stream<List<String>> groups(Workload workload) {
    return Stream.of(workload.affinityGroup(), workload.antiAffinityGroup())
        .filter(group -> !group.isEmpty())
        .map(group -> List.of(workload.namespace(), group));
  }

  /** Empty if the snapshot has no such object. */
  static Optional<ObjectVersion> current(ObjectKey key, Snapshot snapshot, Set<WorkloadId> moved) {
    boolean moves = key.role() == ObjectKey.Role.BINDING && moved.contains(key.id());
    return snapshot.find(key).map(object -> version(object, moves));
  }

  /** The copies have their keys in order, so equal objects give equal text. */
  static ObjectVersion version(KubeObject stored, boolean moved) {
    JsonNode object = stored.node();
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
    JsonNode metadata = object.path("metadata");
    String text =
        Stream.of(
                metadata.path("uid"),
                metadata.path("labels"),
                metadata.path("deletionTimestamp"),
                spec)
            .map(JsonNode::toString)
            .collect(Collectors.joining("\n"));
    String digest = HexFormat.of().formatHex(DigestUtils.sha256(text), 0, DIGEST_BYTES);
    String version = metadata.path("resourceVersion").asText();
    ObjectKey key = stored.key();
    return new ObjectVersion(key.kind(), key.namespace(), key.name(), version, digest);
  }
}
