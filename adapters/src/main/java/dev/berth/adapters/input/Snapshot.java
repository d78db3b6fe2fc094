package dev.berth.adapters.input;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What the input says: a fleet to plan, and the objects that it was read from. Immutable. */
public final class Snapshot {
  private final Fleet fleet;
  private final List<String> warnings;
  private final Map<WorkloadId, Binding> bindings;
  private final Inventory inventory;

  Snapshot(
      Fleet fleet, List<String> warnings, Map<WorkloadId, Binding> bindings, Inventory inventory) {
    this.fleet = fleet;
    this.warnings = warnings;
    this.bindings = bindings;
    this.inventory = inventory;
  }

  public Fleet fleet() {
    return fleet;
  }

  /** In an order that does not depend on the input's. */
  public List<String> warnings() {
    return warnings;
  }

  /** An object of the input. A binding is as before the plan, with what its manifests changed. */
  public Optional<KubeObject> find(ObjectKey key) {
    return key.role() == ObjectKey.Role.BINDING
        ? Optional.ofNullable(bindings.get(key.id()))
            .map(Binding::object)
            .filter(each -> each.key().equals(key))
        : Optional.ofNullable(inventory.find(key));
  }

  /**
   * Fresh copies of the input's objects of one type, as they were written, by namespace and name.
   * Secrets have no data, and member clusters' Nodes and Pods are not kept.
   */
  public List<JsonNode> objects(String apiVersion, String kind) {
    return inventory.all(new ResourceType(apiVersion, kind)).stream()
        .sorted(Comparator.comparing(KubeObject::namespace).thenComparing(KubeObject::name))
        .map(KubeObject::node)
        .toList();
  }

  /**
   * The snapshot once its WorkloadRebalancers have asked for their bindings to be placed afresh.
   *
   * @throws BadInputException if one is malformed
   */
  public Snapshot withRebalancers() {
    if (inventory.all(Rebalancers.TYPE).isEmpty()) {
      return this;
    }
    Findings findings = new Findings();
    Map<WorkloadId, Binding> triggered = Rebalancers.triggered(inventory, bindings, findings);
    findings.throwIfRejected();
    List<Workload> requested =
        fleet.workloads().stream()
            .filter(each -> triggered.containsKey(each.id()))
            .map(each -> each.toBuilder().rescheduleRequested(true).build())
            .toList();
    Map<WorkloadId, Binding> all = new LinkedHashMap<>(bindings);
    all.putAll(triggered);
    List<String> more = Stream.concat(warnings.stream(), findings.warnings().stream()).toList();
    return new Snapshot(fleet.replacing(requested), more, all, inventory);
  }

  /** Whether a binding was made or updated from a manifest, which the rules then had to read. */
  public boolean hasTemplates() {
    return bindings.values().stream().anyMatch(binding -> binding.template() != null);
  }

  /** The exported bindings whose templates' labels and annotations are unknown. */
  public List<Workload> withoutTemplates() {
    return MissingTemplates.among(fleet.workloads(), this::source);
  }

  /**
   * The snapshot, if it has the templates of which the rules read labels or annotations.
   *
   * @throws BadInputException that names those that it lacks
   */
  public Snapshot requireTemplates(Supplier<RuleBook> rules) {
    if (bindings.values().stream().anyMatch(TemplateMetadata::unknown)) {
      MissingTemplates.refuseIfRead(fleet.workloads(), this::source, rules);
    }
    return this;
  }

  /** A workload's binding before the plan, such that planning it alone gives the same answer. */
  public KubeObject toWrite(Workload workload) {
    return source(workload.id()).toWrite(workload);
  }

  Inventory inventory() {
    return inventory;
  }

  Binding source(WorkloadId id) {
    return Objects.requireNonNull(bindings.get(id), () -> id + " is not in this snapshot");
  }
}
