package dev.berth.api.service;

import dev.berth.adapters.apply.Rollout;
import dev.berth.adapters.failover.DrillDocument;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.OperationDocument;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.adapters.store.ConflictException;
import dev.berth.adapters.store.Row;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.app.DrillRequest;
import dev.berth.api.app.Rebalancing;
import dev.berth.engine.failover.DrillReport;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.threads.Futures;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Rebalances and drills on the service's fleet, as jobs. */
public final class Operations {
  private record Rebalanced(
      Operation operation, SavedPlan plan, RebalanceOptions wanted, String replaces)
      implements Job.Result {
    @Override
    public OperationDocument document() {
      return OperationDocument.of(operation);
    }
  }

  private final SchedulingLoop loop;
  private final ServedStore store;
  private final Jobs jobs;
  private final Rollouts rollouts;

  Operations(SchedulingLoop loop, ServedStore store, Jobs jobs, Rollouts rollouts) {
    this.rollouts = rollouts;
    this.store = store;
    this.loop = loop;
    this.jobs = jobs;
  }

  public Job rebalance(RebalanceOptions wanted) {
    return rebalance(wanted, "");
  }

  /** {@code replaces} is the rollout whose remainder it plans, or empty. */
  public Job rebalance(RebalanceOptions wanted, String replaces) {
    return jobs.start(
        "rebalance",
        progress -> {
          // Before the fleet, so that a binding which changes in between is found stale.
          Map<ObjectKey, Row> rows = new HashMap<>(store.objects());
          Fleet fleet = Futures.await(loop.fleet());
          RuleBook rules = loop.rules();
          Snapshot stored =
              KubeObjects.forRebalance(fleet, rows.values().stream().map(Row::object).toList());
          Operation operation =
              Rebalancing.run(wanted, stored, rules, loop.options().plan().withProgress(progress))
                  .operation();
          SavedPlan plan =
              SavedPlan.ofStored(
                  "rebalance",
                  operation,
                  key -> Optional.ofNullable(rows.get(key)).map(Row::object),
                  rules.hash());
          return new Rebalanced(operation, plan, wanted, replaces);
        });
  }

  public Job drill(DrillRequest request) {
    return jobs.start(
        "drill",
        progress -> {
          DrillReport report =
              request.run(
                  Futures.await(loop.fleet()),
                  loop.rules(),
                  loop.options().plan().withProgress(progress));
          return () -> DrillDocument.of(report);
        });
  }

  /** A job, or else the one that a stored rollout came from. */
  public Optional<Job> job(String id) {
    return jobs.find(id)
        .or(() -> rollouts.register().find(id).filter(each -> !each.undoes()).map(this::jobOf));
  }

  /** The last few jobs, and those that stored rollouts came from, oldest first. */
  public List<Job> jobs() {
    Map<String, Job> all = new HashMap<>();
    rollouts.register().all().stream()
        .filter(each -> !each.undoes())
        .forEach(each -> all.put(each.id(), jobOf(each)));
    jobs.all().forEach(each -> all.put(each.id(), each));
    return all.values().stream().sorted(Comparator.comparing(Job::created)).toList();
  }

  private Job jobOf(StoredRollout rollout) {
    Job job = new Job(rollout.id(), rollout.plan().command(), rollout.created());
    job.finish(() -> new JsonBytes<>(rollouts.stored(rollout).result().get()));
    job.end();
    return job;
  }

  /**
   * A stored rollout, or else the one that approving a job would begin.
   *
   * @throws ConflictException if the job has no plan
   */
  public Optional<Rollouts.Reviewed> reviewed(String id) {
    return rollouts
        .register()
        .find(id)
        .map(rollouts::stored)
        .or(() -> jobs.find(id).map(Operations::proposed));
  }

  private static Rollouts.Reviewed proposed(Job job) {
    if (!(job.result().orElse(null) instanceof Rebalanced found)) {
      throw new ConflictException("only a rebalance that is done can be applied");
    }
    return new Rollouts.Reviewed(
        new StoredRollout(
            job.id(),
            job.created(),
            found.plan,
            found.wanted,
            found.replaces,
            List.of(),
            Rollout.of(found.plan.waves())),
        () -> Json.bytes(found.document()));
  }
}
