package dev.berth.api.service;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.adapters.failover.DrillDocument;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.report.OperationDocument;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.store.ConflictException;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.cli.FleetChecks;
import dev.berth.engine.failover.Drill;
import dev.berth.engine.failover.DrillReport;
import dev.berth.engine.failover.Loss;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rebalance.Enactment;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.rebalance.Rebalancer;
import dev.berth.engine.rebalance.Wave;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Rebalances and drills on the service's fleet, and carrying out a rebalance once it is reviewed.
 */
public final class Operations {
  private static final int OBJECTIONS_NAMED = 10;

  private record Rebalanced(Operation operation, String rules) implements Job.Result {
    @Override
    public void writeTo(JsonGenerator out) throws IOException {
      Json.object(fields -> OperationDocument.writeFields(operation, fields)).writeTo(out);
    }
  }

  private final SchedulingLoop loop;
  private final ServedStore store;
  private final Jobs jobs;

  Operations(SchedulingLoop loop, ServedStore store, Jobs jobs) {
    this.store = store;
    this.loop = loop;
    this.jobs = jobs;
  }

  public Job rebalance(RebalanceOptions wanted) {
    return jobs.start(
        "rebalance",
        progress -> {
          Fleet fleet = FleetChecks.requireCluster(Futures.await(loop.fleet()));
          RuleBook rules = loop.rules();
          return new Rebalanced(
              Rebalancer.rebalance(
                  fleet,
                  rules.evaluate(fleet),
                  wanted,
                  loop.options().plan().withProgress(progress)),
              rules.hash());
        });
  }

  /** Takes the losses as {@code berth drill --lose} does. */
  public Job drill(List<String> lose, boolean adviseQuotas) {
    return jobs.start(
        "drill",
        progress -> {
          Fleet fleet = whoeverSchedules(FleetChecks.requireCluster(Futures.await(loop.fleet())));
          DrillReport report =
              Drill.run(
                  fleet,
                  loop.rules(),
                  Loss.parse(lose, fleet),
                  adviseQuotas,
                  loop.options().plan().withProgress(progress));
          return Json.object(fields -> DrillDocument.writeFields(report, fields))::writeTo;
        });
  }

  /** A lost cluster displaces other schedulers' work too. */
  private static Fleet whoeverSchedules(Fleet fleet) {
    return Fleet.of(
        fleet.clusters(),
        fleet.workloads().stream()
            .map(each -> each.offLimits().isEmpty() ? each : each.toBuilder().offLimits("").build())
            .toList(),
        fleet.quotas());
  }

  /**
   * Commits the moves of a finished rebalance, after verifying them on the fleet as it is now.
   *
   * @param wave from 1; empty for all
   * @return the decisions, or a {@link ConflictException} if the plan is stale
   */
  public CompletableFuture<List<Decision>> apply(Job job, OptionalInt wave) {
    if (!(job.result().orElse(null) instanceof Rebalanced reviewed)) {
      throw new ConflictException("only a rebalance that is done can be applied");
    }
    List<Wave> all = reviewed.operation.waves();
    if (wave.orElse(0) > all.size()) {
      throw new BadOperationException("the plan has " + Text.count(all.size(), "wave"));
    }
    List<Wave> waves = wave.isPresent() ? List.of(all.get(wave.getAsInt() - 1)) : all;
    store.checkMayMove(waves.size());
    AtomicInteger due = new AtomicInteger();
    return loop.enact(
            (fleet, rules) -> {
              if (!rules.hash().equals(reviewed.rules)) {
                throw new ConflictException("the rules have changed since the plan was made");
              }
              Enactment enactment =
                  Enactment.of(reviewed.operation, waves, fleet, rules.evaluate(fleet));
              if (!enactment.objections().isEmpty()) {
                throw new ConflictException(
                    "the plan is stale: " + Text.some(enactment.objections(), OBJECTIONS_NAMED));
              }
              due.set(enactment.decisions().size());
              return enactment.decisions();
            })
        .thenApply(
            written -> {
              if (written.size() < due.get()) {
                throw new ConflictException(
                    "a binding changed while the plan was applied, so not every move was made");
              }
              IntStream.rangeClosed(wave.orElse(1), wave.orElse(all.size())).forEach(job::applied);
              return written;
            });
  }
}
