package dev.berth.adapters.live;

import dev.berth.adapters.loop.Observer;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.report.Names;
import dev.berth.adapters.store.HistoryFilter;
import dev.berth.adapters.store.PastDecision;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The latest decisions. On a control plane the lasting record is the Events. */
final class History implements Observer {
  private static final int KEPT = 10_000;

  private record Recorded(long sequence, Instant time, String rules, Decision decision) {
    /** A control plane's bindings come from no caller of Berth's. */
    boolean matches(HistoryFilter filter) {
      WorkloadId id = decision.workload().id();
      return (filter.namespaces().isEmpty() || filter.namespaces().contains(id.namespace()))
          && (filter.name().isEmpty() || filter.name().equals(id.name()))
          && (filter.result().isEmpty() || filter.result().equals(Names.of(decision.status())))
          && filter.caller().isEmpty()
          && (filter.since() == null || !time.isBefore(filter.since()));
    }
  }

  private final SchedulingLoop loop;
  private final Deque<Recorded> newestFirst = new ArrayDeque<>();
  private long count;

  History(SchedulingLoop loop) {
    this.loop = loop;
  }

  @Override
  public synchronized void committed(
      List<Decision> news, int batch, Duration planning, Duration committing) {
    Instant now = loop.options().clock().instant();
    String rules = news.isEmpty() ? "" : loop.rules().hash();
    for (Decision decision : news) {
      newestFirst.addFirst(new Recorded(++count, now, rules, decision));
      if (newestFirst.size() > KEPT) {
        newestFirst.removeLast();
      }
    }
  }

  synchronized List<PastDecision> before(HistoryFilter filter, long sequence, int limit) {
    return newestFirst.stream()
        .filter(each -> each.sequence < sequence)
        .filter(each -> each.matches(filter))
        .limit(limit)
        .map(
            each ->
                new PastDecision(
                    each.sequence,
                    each.time,
                    each.decision.workload().id(),
                    each.rules,
                    PastDecision.json(each.decision),
                    ""))
        .toList();
  }
}
