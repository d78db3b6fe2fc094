package dev.berth.api.cli;

import dev.berth.adapters.binding.EvictionTasks;
import dev.berth.adapters.failover.FailoverReport;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.api.app.FailoverRequest;
import dev.berth.engine.failover.FailoverPlan;
import dev.berth.engine.plan.PlanOptions;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth failover}. */
@Command(
    name = "failover",
    description =
        "Show who is evicted by taints or ill health, and where they go. Changes nothing.")
public final class FailoverCommand extends Subcommand {
  enum FailoverFormat {
    TABLE,
    MARKDOWN,
    JSON,
    YAML,
    BINDINGS
  }

  @Mixin private final InputOptions input = new InputOptions();

  @Option(
      names = "--unhealthy-since",
      paramLabel = "TIME",
      converter = Timestamps.class,
      description =
          "When the copies that report Unhealthy turned so, which no binding records. Default: now.")
  private @Nullable Instant unhealthySince;

  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description =
          "table (the default), markdown, json, yaml, or bindings with their eviction tasks.")
  private FailoverFormat output = FailoverFormat.TABLE;

  @Option(names = "--all", description = "List every move and warning in the table.")
  private boolean everything;

  @Mixin private final SaveOption save = new SaveOption();

  @Mixin private final DetailedExitCode detailed = new DetailedExitCode();

  @Override
  public Integer call() throws IOException {
    Instant now =
        Objects.requireNonNullElse(rules.now(), Instant.now().truncatedTo(ChronoUnit.SECONDS));
    FailoverRequest request = new FailoverRequest(now, unhealthySince);
    PlanOptions options = solver.options();
    save.check();
    Snapshot snapshot = input.read(rules.loadInBackground());
    FailoverPlan failover =
        watching(options, watched -> request.run(snapshot, rules.get(), watched));
    terminal().warn(failover.operation().plan().warnings(), everything);
    terminal().warnOfCaveats(failover.operation().plan());
    save.write(
        () ->
            SavedPlan.of("failover", failover.operation(), snapshot, rules.get().hash())
                .withEvictions(EvictionTasks.of(failover)));
    if (output == FailoverFormat.BINDINGS) {
      terminal().warn(FailoverReport.strandedOrLost(failover), everything);
      EvictionTasks.write(snapshot, failover, terminal().out());
      terminal().out().flush();
    } else {
      new CommandReport(
              "failover",
              (page, all) -> FailoverReport.write(failover, page, all),
              FailoverReport.document(failover),
              input.provenance(rules))
          .print(output, everything, terminal());
    }
    return detailed.of(failover.operation());
  }
}
