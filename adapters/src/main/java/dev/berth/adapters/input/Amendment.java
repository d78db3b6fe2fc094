package dev.berth.adapters.input;

import dev.berth.engine.model.Workload;
import dev.berth.engine.rules.RuleBook;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A snapshot with further objects, each in place of any that has its kind, namespace and name.
 *
 * @param workloads those that the objects are, make or change
 * @param warnings those that the snapshot did not have before
 */
public record Amendment(Snapshot snapshot, List<Workload> workloads, List<String> warnings) {
  /**
   * Reads the objects on top of a snapshot. A binding keeps what the scheduler wrote on it.
   *
   * @throws BadInputException with every problem in them, or if one is a Cluster
   */
  public static Amendment of(Snapshot before, Source source, Supplier<RuleBook> rules) {
    KubeObjects.Parsed parsed =
        KubeObjects.parse(List.of(source), before.inventory().all(Kinds.DEFINITION));
    Findings findings = new Findings();
    Inventory inventory = new Inventory();
    for (KubeObject object : parsed.objects()) {
      ObjectKey key = object.key();
      if (key.role() == ObjectKey.Role.CLUSTER) {
        findings.reject(object, "kind", "cannot be tried: the clusters stay as they are");
      }
      KubeObject earlier =
          key.role() == ObjectKey.Role.BINDING ? before.inventory().find(key) : null;
      inventory.add(earlier == null ? object : object.inPlaceOf(earlier));
    }
    before.inventory().all().forEach(inventory::add);

    Snapshot after =
        new SnapshotReader(inventory, Provenance.of(before.inventory()), findings, rules)
            .whole(before.fleet().clusters());
    Set<ObjectKey> sent =
        parsed.objects().stream().map(KubeObject::key).collect(Collectors.toSet());
    Set<Workload> unchanged = new HashSet<>(before.fleet().workloads());
    Set<String> known = new HashSet<>(before.warnings());
    return new Amendment(
        after,
        after.fleet().workloads().stream()
            .filter(each -> !unchanged.contains(each) || isAmong(sent, each))
            .toList(),
        Stream.concat(parsed.warnings().stream(), after.warnings().stream())
            .filter(each -> !known.contains(each))
            .distinct()
            .toList());
  }

  private static boolean isAmong(Set<ObjectKey> keys, Workload workload) {
    return keys.contains(ObjectKey.of(workload.id()))
        || keys.contains(ObjectKey.of(workload.type(), workload.namespace(), workload.name()));
  }
}
