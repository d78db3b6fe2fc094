package dev.berth.api.cli;

import static dev.berth.api.cli.CommandException.refuseIf;

import dev.berth.adapters.failover.OnboardingReport;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.api.app.FleetChecks;
import dev.berth.api.app.OnboardRequest;
import dev.berth.engine.failover.OnboardingPlan;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.plan.PlanOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth onboard}. */
@Command(
    name = "onboard",
    description = "Show what would land on a new cluster, wave by wave. Changes nothing.")
public final class OnboardCommand extends Subcommand {
  enum OnboardFormat {
    TABLE,
    MARKDOWN,
    JSON,
    YAML
  }

  @Mixin private final InputOptions input = new InputOptions();

  @Option(
      names = "--cluster",
      required = true,
      paramLabel = "FILE|NAME",
      description = "A file with the new Cluster, or the name of one that is in the input already.")
  private String cluster = "";

  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "table (the default), markdown, json or yaml.")
  private OnboardFormat output = OnboardFormat.TABLE;

  @Option(names = "--all", description = "List every object and warning in the table.")
  private boolean everything;

  @Mixin private final SaveOption save = new SaveOption();

  @Mixin private final DetailedExitCode detailed = new DetailedExitCode();

  @Override
  public Integer call() throws IOException {
    PlanOptions options = solver.options();
    save.check();
    rules.loadInBackground();
    List<Source> file =
        Files.isRegularFile(Path.of(cluster)) ? List.of(Source.of(Path.of(cluster))) : List.of();
    List<String> names =
        file.isEmpty()
            ? List.of(cluster)
            : SnapshotReader.read(file, rules).fleet().clusters().stream()
                .map(Cluster::name)
                .toList();
    refuseIf(names.isEmpty(), "--cluster \"" + cluster + "\" has no Cluster in it");
    Snapshot snapshot = input.read(rules, file);
    // The first cluster of a fleet may be onboarded, but then the input has work for it.
    refuseIf(
        !file.isEmpty()
            && snapshot.fleet().workloads().isEmpty()
            && snapshot.fleet().clusters().size() == names.size(),
        "the input has no Cluster and no binding; check that it is not empty or cut short");
    FleetChecks.requireCluster(snapshot.fleet());
    refuseIf(
        snapshot.fleet().clusters().stream().map(Cluster::name).noneMatch(names::contains),
        "--cluster \"" + cluster + "\" is no regular file, and no cluster of the input");
    OnboardingPlan plan =
        watching(options, watched -> new OnboardRequest(names).run(snapshot, rules.get(), watched));
    terminal().warn(plan.operation().plan().warnings(), everything);
    terminal().warnOfCaveats(plan.operation().plan());
    save.write(() -> SavedPlan.of("onboard", plan.operation(), snapshot, rules.get().hash()));
    new CommandReport(
            "onboard",
            (page, all) -> OnboardingReport.write(plan, page, all),
            OnboardingReport.document(plan),
            input.provenance(rules))
        .print(output, everything, terminal());
    return detailed.of(plan.operation());
  }
}
