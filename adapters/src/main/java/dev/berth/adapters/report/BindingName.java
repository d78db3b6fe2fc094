package dev.berth.adapters.report;

import dev.berth.engine.model.WorkloadId;

/** The fields by which documents name a binding. */
public record BindingName(
    @Choices({"ResourceBinding", "ClusterResourceBinding"}) String kind,
    String namespace,
    String name) {
  public static BindingName of(WorkloadId id) {
    return new BindingName(id.bindingKind(), id.namespace(), id.name());
  }
}
