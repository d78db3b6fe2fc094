package dev.berth.adapters.input;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads and updates objects a few at a time, for a caller that keeps the others. */
public final class KubeObjects {
  /** Objects as they were sent. */
  public record Parsed(List<KubeObject> objects, List<String> warnings) {}

  /** A binding with what its policy and template say, and the workload that it is. */
  public record Bound(KubeObject binding, Workload workload) {}

  /** What some objects say. A cluster is as it reported itself, whatever is placed on it. */
  public record Reading(
      List<Cluster> clusters, List<Quota> quotas, List<Bound> bindings, List<String> warnings) {}

  private KubeObjects() {}

  /**
   * Identifies the objects of some sources. Nodes and Pods become part of their Cluster.
   *
   * @param definitions known CustomResourceDefinitions, which say what is in no namespace
   * @throws BadInputException if something is no object
   */
  public static Parsed parse(List<Source> sources, List<KubeObject> definitions) {
    Findings findings = new Findings();
    MemberNodes nodes = new MemberNodes(findings);
    Inventory inventory = Sources.read(sources, nodes, findings);
    Map<String, Cluster> clusters = new HashMap<>();
    // The faults of the clusters themselves are found when they are read, with all others.
    ClusterReader.readAll(inventory, nodes, new Findings())
        .forEach(cluster -> clusters.put(cluster.name(), cluster));
    findings.throwIfRejected();
    Scopes scopes = new Scopes(definitions);
    List<KubeObject> objects = new ArrayList<>();
    for (KubeObject written : inventory.all().toList()) {
      KubeObject object = written.namespace().isEmpty() ? written : scopes.settle(written);
      String namespace = object.namespace();
      if (!object.at("metadata.namespace").text().equals(namespace)) {
        object = object.with(namespace.isEmpty() ? null : namespace, "metadata", "namespace");
      }
      objects.add(
          object.type().equals(Kinds.CLUSTER)
              ? FoldedNodes.fold(object, Objects.requireNonNull(clusters.get(object.name())))
              : object);
    }
    return new Parsed(objects, findings.warnings());
  }

  /**
   * Reads objects that belong together, such as a template with its binding and policies.
   *
   * @param clusterNames of every cluster, among these objects or not
   * @throws BadInputException with every problem that was found
   */
  public static Reading read(
      Collection<KubeObject> objects, SortedSet<String> clusterNames, Supplier<RuleBook> rules) {
    return read(objects, List.of(), clusterNames, rules);
  }

  /** The same, beside {@link Referrers} that only give facts, and are not placed themselves. */
  public static Reading read(
      Collection<KubeObject> objects,
      List<KubeObject> referrers,
      SortedSet<String> clusterNames,
      Supplier<RuleBook> rules) {
    Inventory referring = new Inventory();
    Stream.concat(objects.stream().filter(each -> Referrers.isOne(each.key())), referrers.stream())
        .forEach(referring::add);
    Findings findings = new Findings();
    MemberNodes nodes = new MemberNodes(findings);
    Inventory inventory = new Inventory();
    for (KubeObject object : objects) {
      List<KubeObject> manifests = object.manifests();
      inventory.add(manifests.get(0));
      manifests.stream().skip(1).forEach(nodes::addFoldedNode);
    }
    List<Cluster> clusters = ClusterReader.readAll(inventory, nodes, findings);
    Snapshot snapshot =
        new SnapshotReader(inventory, Provenance.STORE, findings, rules)
            .interpret(referring, List.of(), clusterNames);
    List<Bound> bindings =
        snapshot.fleet().workloads().stream()
            .map(each -> new Bound(noted(snapshot.source(each.id()), each), each))
            .toList();
    // Of a part of the objects, it cannot be said that a policy selects none.
    List<String> warnings =
        snapshot.warnings().stream()
            .filter(each -> !each.contains("selects nothing in the input"))
            .toList();
    return new Reading(clusters, snapshot.fleet().quotas(), bindings, warnings);
  }

  /** A fleet with the stored objects that a rebalance reads: bindings and WorkloadRebalancers. */
  public static Snapshot forRebalance(Fleet fleet, Collection<KubeObject> objects) {
    Inventory inventory = new Inventory();
    Map<WorkloadId, Binding> bindings = new HashMap<>();
    for (KubeObject each : objects) {
      if (each.key().role() == ObjectKey.Role.BINDING) {
        bindings.put(each.key().id(), Binding.exported(each));
      } else if (each.key().kind().equals(Rebalancers.TYPE.kind())) {
        inventory.add(each);
      }
    }
    return new Snapshot(fleet, List.of(), bindings, inventory);
  }

  /** With the notes, the binding and its {@link Referrers} give the same workload. */
  private static KubeObject noted(Binding binding, Workload workload) {
    if (binding.template() == null) {
      return binding.object();
    }
    // What other objects say of the template is left out, since it would outlast them.
    String facts = TemplateFactsNote.of(workload.template().withReferrers("", ""), workload.kind());
    return new TemplateSummary(
            TemplateMetadata.noteFor(binding), facts, FinishedWork.of(binding.template()))
        .describe(binding.object());
  }

  /**
   * Refuses exported bindings among those that were sent, if the rules read what only their missing
   * templates could say.
   *
   * @throws BadInputException that names the templates
   */
  public static void requireTemplates(
      List<KubeObject> sent, Reading reading, Supplier<RuleBook> rules) {
    Set<ObjectKey> keys = sent.stream().map(KubeObject::key).collect(Collectors.toSet());
    Map<WorkloadId, Binding> bindings = new HashMap<>();
    List<Workload> workloads = new ArrayList<>();
    for (Bound each : reading.bindings()) {
      if (keys.contains(each.binding().key())) {
        bindings.put(each.workload().id(), Binding.exported(each.binding()));
        workloads.add(each.workload());
      }
    }
    MissingTemplates.refuseIfRead(workloads, id -> Objects.requireNonNull(bindings.get(id)), rules);
  }

  /** The binding with that time of scheduling, by which a cooldown knows when it moved. */
  public static KubeObject scheduledAt(KubeObject binding, Instant time) {
    Instant last = Times.read(binding.at("status.lastScheduledTime"));
    return last != null && last.isAfter(time)
        ? binding
        : binding.with(
            time.truncatedTo(ChronoUnit.MILLIS).toString(), "status", "lastScheduledTime");
  }
}
