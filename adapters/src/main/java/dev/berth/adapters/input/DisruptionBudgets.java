package dev.berth.adapters.input;

import dev.berth.engine.model.LabelSelector;
import dev.berth.engine.needs.Fault;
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
    for (KubeObject each :
        inventory
            .ofKinds(DisruptionBudgets::isOne)
            .sorted(Comparator.comparing(KubeObject::name))
            .toList()) {
      // With no selector a budget covers no pod, and with an empty one all of them.
      if (each.at("spec.selector").present()) {
        Budget budget = read(each, findings.read(each).key("spec"), bindings.of(each.key()));
        byNamespace.computeIfAbsent(each.namespace(), first -> new ArrayList<>()).add(budget);
      }
    }
  }

  static boolean isOne(ObjectKey key) {
    return key.group().equals("policy") && key.kind().equals("PodDisruptionBudget");
  }

  /** An earlier release stored budgets unread. A malformed one must not stop its workloads. */
  static boolean readable(KubeObject budget) {
    List<Fault> faults = new ArrayList<>();
    var unused = read(budget, Field.root(budget.tree(), faults::add).key("spec"), null);
    return faults.stream().noneMatch(Fault::fatal);
  }

  static boolean sparesNone(Field status) {
    return status.key("disruptionsAllowed").count(1) == 0;
  }

  /** The template's status is a sum over the members, which hides one that has nothing to spare. */
  static boolean memberSparesNone(KubeObject binding) {
    return binding.at("status.aggregatedStatus").items().stream()
        .anyMatch(each -> sparesNone(each.key("status")));
  }

  private static Budget read(KubeObject budget, Field spec, @Nullable Binding binding) {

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
    String number = percent ? minAvailable.substring(0, minAvailable.length() - 1) : minAvailable;
    long least = Trees.ignoringFaults(number).count(0);
    return least > 0 && (percent ? (least * pods + 99) / 100 : least) >= pods;
  }
}
