package dev.berth.adapters.input;

import dev.berth.engine.model.LabelSelector;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the PodDisruptionBudget that allows a workload no disruption. */
final class DisruptionBudgets {
  /**
   * @param exhausted whether it allows none, however many pods there are
   */
  private record Budget(
      String name, LabelSelector selector, boolean exhausted, String minAvailable) {}

  private final Map<String, List<Budget>> byNamespace = new HashMap<>();

  DisruptionBudgets(Inventory inventory, Bindings bindings, Findings findings) {
    inventory.types().stream()
        .filter(type -> isOne(Kinds.group(type.apiVersion()), type.kind()))
        .flatMap(type -> inventory.all(type).stream())
        // With no selector a budget covers no pod, and with an empty one all of them.
        .filter(each -> each.at("spec.selector").present())
        .sorted(Comparator.comparing(Manifest::name))
        .forEach(
            each ->
                byNamespace
                    .computeIfAbsent(each.namespace(), first -> new ArrayList<>())
                    .add(read(each, bindings.of(each.identity()), findings)));
  }

  static boolean isOne(String group, String kind) {
    return group.equals("policy") && kind.equals("PodDisruptionBudget");
  }

  static boolean sparesNone(Field status) {
    return status.key("disruptionsAllowed").count(1) == 0;
  }

  /** The template's status is a sum over the members, which hides one that has nothing to spare. */
  static boolean memberSparesNone(Manifest binding) {
    return binding.at("status.aggregatedStatus").items().stream()
        .anyMatch(each -> sparesNone(each.key("status")));
  }

  private static Budget read(Manifest budget, @Nullable Binding binding, Findings findings) {
    Field spec = findings.read(budget).key("spec");

    boolean exhausted =
        Set.of("0", "0%").contains(spec.key("maxUnavailable").text())
            || sparesNone(budget.at("status"))
            || (binding != null && memberSparesNone(binding.object()));
    return new Budget(
        budget.name(),
        Selectors.labels(spec.key("selector")),
        exhausted,
        spec.key("minAvailable").text());
  }

  /**
   * The budget's name; empty if there is none.
   *
   * @param fewest the workload's replicas on the cluster where it has the fewest
   */
  String forbidding(String namespace, List<Map<String, String>> podLabels, int fewest) {
    return byNamespace.getOrDefault(namespace, List.of()).stream()
        .filter(budget -> podLabels.stream().anyMatch(budget.selector()::matches))
        .filter(budget -> budget.exhausted() || needsAll(budget.minAvailable(), fewest))
        .map(Budget::name)
        .findFirst()
        .orElse("");
  }

  /** Kubernetes rounds a percentage up. */
  private static boolean needsAll(String minAvailable, int pods) {
    boolean percent = minAvailable.endsWith("%");
    long least =
        Trees.ignoringFaults(
                percent ? minAvailable.substring(0, minAvailable.length() - 1) : minAvailable)
            .count(0);
    return least > 0 && (percent ? (least * pods + 99) / 100 : least) >= pods;
  }
}
