package dev.berth.adapters.input;

import dev.berth.engine.model.Component;
import dev.berth.engine.model.Needs;
import dev.berth.engine.model.Requirements;
import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.Scheduling;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Reads a binding's replicas, requirements and components. Equal needs are one object. */
final class NeedsReader {
  private static final int MAX_NAME = 32;

  private final Memo<Requirements> requirements = new Memo<>(NeedsReader::requirements);
  private final Memo<List<Component>> components = new Memo<>(NeedsReader::components);
  private final Map<Needs, Needs> known = new ConcurrentHashMap<>();

  Needs read(Field spec, Consumer<Fault> faults) {
    Field each = spec.key("replicaRequirements");
    Needs needs =
        new Needs(
            spec.key("replicas").count(0),
            each.present() ? requirements.read(each, faults) : null,
            components.read(spec.key("components"), faults));
    return known.computeIfAbsent(needs, first -> first);
  }

  private static List<Component> components(Field list) {
    List<Component> components = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (Field written : list.items()) {
      Field each = Shapes.COMPONENT.checked(written);
      String name = each.key("name").text();
      if (name.length() > MAX_NAME) {
        each.key("name")
            .doubt("is longer than the " + MAX_NAME + " characters that Karmada admits");
      }
      if (!names.add(name)) {
        each.key("name").doubt("is also the name of an earlier component");
      }
      components.add(
          new Component(
              name, each.key("replicas").count(0), requirements(each.key("replicaRequirements"))));
    }
    return List.copyOf(components);
  }

  static Requirements requirements(Field written) {
    Field field = Shapes.REQUIREMENTS.checked(written);
    Field claim = field.key("nodeClaim");
    return new Requirements(
        field.key("resourceRequest").resources(),
        Scheduling.nodeClaim(
            claim.key("nodeSelector"), claim.key("hardNodeAffinity"), claim.key("tolerations")),
        field.key("priorityClassName").text());
  }
}
