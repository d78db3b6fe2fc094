package dev.berth.adapters.rules;

import dev.berth.adapters.report.Text;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.rebalance.BadOperationException;
import java.util.List;
import java.util.function.Predicate;

/** Finds a workload by any of the names that a person has for it. */
public final class WorkloadNames {
  private static final int MOST_SHOWN = 5;

  private WorkloadNames() {}

  /**
   * The workload whose binding or template is called {@code [namespace/][kind/]name}.
   *
   * @throws BadOperationException if there is none, or more than one
   */
  public static Workload find(Fleet fleet, String written) {
    List<Workload> found = matching(fleet, workload -> workload.id().toString().equals(written));
    if (found.isEmpty()) {
      found =
          matching(
              fleet, workload -> namesOf(workload).stream().anyMatch(written::equalsIgnoreCase));
    }
    if (found.size() == 1) {
      return found.get(0);
    }
    if (!found.isEmpty()) {
      throw new BadOperationException(
          "\"" + written + "\" could be " + Text.some(found, MOST_SHOWN));
    }
    String hint =
        NearMiss.hint(
            written, fleet.workloads().stream().flatMap(each -> namesOf(each).stream()).toList());
    String known =
        fleet.workloads().isEmpty()
            ? "; it has none"
            : "; it has " + Text.some(fleet.workloads(), MOST_SHOWN);
    throw new BadOperationException(
        "the fleet has no workload \"" + written + "\"" + (hint.isEmpty() ? known : hint));
  }

  private static List<Workload> matching(Fleet fleet, Predicate<Workload> wanted) {
    return fleet.workloads().stream().filter(wanted).toList();
  }

  private static List<String> namesOf(Workload workload) {
    String within = workload.namespace() + "/";
    String typed = workload.kind() + "/" + workload.name();
    return List.of(
        workload.id().toString(),
        within + workload.name(),
        workload.id().name(),
        workload.name(),
        typed,
        within + typed);
  }
}
