package dev.berth.engine.waves;

import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import dev.berth.engine.problem.Item;
import dev.berth.engine.problem.Layout;
import dev.berth.engine.problem.Ledger;
import dev.berth.engine.problem.Problem;
import dev.berth.engine.verify.Proposal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Decisions that were made on another state of the fleet, booked on this one. The ledger only finds
 * nodes for the pods. The verifier judges the proposals.
 */
public record BookedDecisions(Ledger ledger, List<Proposal> proposals) {
  /** A workload with no decision stays as it is. */
  public static BookedDecisions of(Problem problem, Map<WorkloadId, Decision> due) {
    Ledger ledger = new Ledger(problem);
    problem.items().stream()
        .filter(item -> due.containsKey(item.workload().id()))
        .forEach(ledger::lift);
    List<Proposal> proposals = new ArrayList<>();
    for (Item item : problem.items()) {
      Decision decision = due.get(item.workload().id());
      if (decision == null) {
        proposals.add(new Proposal(item.workload(), item.workload().clusters(), false, List.of()));
        continue;
      }
      Layout bare = problem.layoutOf(item.workload(), decision.clusters()).under(0);
      Layout seated = Objects.requireNonNullElse(ledger.seat(item, bare), bare);
      ledger.land(item, seated);
      proposals.add(
          new Proposal(
              item.workload(),
              decision.clusters(),
              decision.status() != Status.PENDING,
              problem.seatingsOf(seated)));
    }
    return new BookedDecisions(ledger, proposals);
  }
}
