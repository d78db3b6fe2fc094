package dev.berth.adapters.input;

import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.needs.Field;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A binding as it will be planned, with what it was made or updated from.
 *
 * @param exported the binding as the input has it; null if it is new
 */
record Binding(
    Manifest object,
    @Nullable Manifest exported,
    @Nullable Manifest template,
    @Nullable Manifest policy) {
  static Binding exported(Manifest object) {
    return new Binding(object, object, null, null);
  }

  /** Karmada's name for a template's binding. It leaves out the API group, so two can collide. */
  static WorkloadId idFor(String namespace, String name, String kind) {
    return new WorkloadId(
        namespace, (name.replace(':', '.') + "-" + kind).toLowerCase(Locale.ROOT));
  }

  WorkloadId id() {
    return new WorkloadId(object.namespace(), object.name());
  }

  /** The object that it places. */
  Manifest.Identity resource() {
    Field resource = object.at("spec.resource");
    return new Manifest.Identity(
        Kinds.group(resource.key("apiVersion").text()),
        resource.key("kind").text(),
        object.namespace(),
        resource.key("name").text());
  }

  Binding with(Map<String, ?> tree) {
    return new Binding(object.with(tree), exported, template, policy);
  }
}
