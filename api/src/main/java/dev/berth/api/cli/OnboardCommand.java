package dev.berth.api.cli;

import dev.berth.adapters.failover.OnboardingReport;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.api.app.FleetChecks;
import dev.berth.api.app.OnboardRequest;
import dev.berth.engine.failover.OnboardingPlan;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth onboard}. */
@Command(
    name = "onboard",
    description = "Show what would land on a new cluster, wave by wave. Changes nothing.")
public final class OnboardCommand implements Callable<Integer> {
  enum OnboardFormat {
    TABLE,
    MARKDOWN,
    JSON,
    YAML
  }

  private final Terminal terminal;

  @Mixin private final InputOptions input;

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

  public OnboardCommand(Terminal terminal) {
    this.terminal = terminal;
    this.input = new InputOptions(terminal);
  }

  @Override
  public Integer call() throws IOException {
    PlanOptions options = solver.options();
    save.check();
    Supplier<RuleBook> book = rules.loadInBackground();
    List<Source> file =
        Files.isRegularFile(Path.of(cluster)) ? List.of(Source.of(Path.of(cluster))) : List.of();
    List<String> names =
        file.isEmpty()
            ? List.of(cluster)
            : SnapshotReader.read(file, book).fleet().clusters().stream()
                .map(Cluster::name)
                .toList();
    if (names.isEmpty()) {
      throw new CommandException(
          ExitCode.BAD_INPUT, "--cluster \"" + cluster + "\" has no Cluster in it");
    }
    Snapshot snapshot = input.read(book, file);
    // The first cluster of a fleet may be onboarded, but then the input has work for it.
    if (!file.isEmpty()
        && snapshot.fleet().workloads().isEmpty()
        && snapshot.fleet().clusters().size() == names.size()) {
      throw new CommandException(
          ExitCode.BAD_INPUT,
          "the input has no Cluster and no binding; check that it is not empty or cut short");
    }
    FleetChecks.requireCluster(snapshot.fleet());
    if (snapshot.fleet().clusters().stream().map(Cluster::name).noneMatch(names::contains)) {
      throw new CommandException(
          ExitCode.BAD_INPUT,
          "--cluster \"" + cluster + "\" is no regular file, and no cluster of the input");
    }
    OnboardingPlan plan;
    try (SearchProgress watch = new SearchProgress(terminal)) {
      plan = new OnboardRequest(names).run(snapshot, book.get(), options.withProgress(watch));
    }
    terminal.warn(plan.operation().plan().warnings(), everything);
    terminal.warnOfCaveats(plan.operation().plan());
    save.write("onboard", plan.operation(), snapshot, book.get().hash());
    new CommandReport(
            "onboard",
            (page, all) -> OnboardingReport.write(plan, page, all),
            OnboardingReport.document(plan),
            () -> input.provenance().with("Rules", book.get()))
        .print(output, everything, terminal);
    return detailed.of(plan.operation());
  }
}
