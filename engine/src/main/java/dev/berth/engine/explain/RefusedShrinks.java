package dev.berth.engine.explain;

import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Says which changes of a plan are valid, but leave a cap exceeded that is checked on each write.
 */
final class RefusedShrinks {
  private RefusedShrinks() {}

  static List<Decision> noted(List<Decision> decisions, List<Verdict.WriteCheck> checks) {
    if (checks.isEmpty()) {
      return decisions;
    }
    List<Decision> changed =
        decisions.stream().filter(each -> each.workload().running() && each.changed()).toList();
    Map<WorkloadId, List<String>> notes = new HashMap<>();
    for (Verdict.WriteCheck check : checks) {
      List<Decision> resized =
          changed.stream()
              .filter(each -> check.workloads().contains(each.workload()) && resizes(each, check))
              .toList();
      if (resized.isEmpty()) {
        continue;
      }
      Resources used =
          decisions.stream()
              .map(Decision::workload)
              .filter(check.workloads()::contains)
              .map(each -> use(each, each.activeClusters()))
              .reduce(Resources.NONE, Resources::plus);
      // Each write is judged alone, so all are refused unless one by itself gets under the cap.
      if (resized.stream().noneMatch(each -> excess(used, each, check).isEmpty())) {
        for (Decision each : resized) {
          notes
              .computeIfAbsent(each.workload().id(), first -> new ArrayList<>())
              .add(check.reason().text() + ": it leaves " + excess(used, each, check));
        }
      }
    }
    return decisions.stream().map(each -> with(each, notes)).toList();
  }

  private static Decision with(Decision decision, Map<WorkloadId, List<String>> notes) {
    List<String> own = notes.get(decision.workload().id());
    return own == null
        ? decision
        : decision.toBuilder()
            .consequences(
                Stream.concat(decision.consequences().stream(), own.stream().sorted()).toList())
            .build();
  }

  private static boolean resizes(Decision decision, Verdict.WriteCheck check) {
    Workload workload = decision.workload();
    Resources before = use(workload, workload.clusters());
    Resources after = use(workload, decision.clusters());
    return check.caps().names().stream()
        .anyMatch(name -> before.quantity(name).compareTo(after.quantity(name)) != 0);
  }

  /** What is over once this change alone is made; empty if nothing is. */
  private static String excess(Resources used, Decision decision, Verdict.WriteCheck check) {
    Workload workload = decision.workload();
    Resources left =
        used.plus(use(workload, decision.clusters())).minus(use(workload, workload.clusters()));
    StringJoiner excess = new StringJoiner(", ");
    for (String name : left.above(check.caps()).names()) {
      Quantity cap = check.caps().asMap().get(name);
      if (cap != null) {
        excess.add(left.quantity(name).roundedUp() + " " + name + " of " + cap.roundedDown());
      }
    }
    return excess.toString();
  }

  private static Resources use(Workload workload, List<Share> shares) {
    return shares.stream()
        .map(share -> workload.size().footprint(share.replicas()))
        .reduce(Resources.NONE, Resources::plus);
  }
}
