package dev.berth.api.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.input.PolicyPatch;
import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.report.OperationDocument;
import dev.berth.adapters.report.Syntax;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.api.app.MigrateRequest;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.rebalance.Operation;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth migrate}. */
@Command(
    name = "migrate",
    description =
        "Shift replicas from one cluster to another in waves, with policy patches. Changes nothing.")
public final class MigrateCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Mixin private final InputOptions input;

  @Option(
      names = "--from",
      required = true,
      paramLabel = "CLUSTER",
      description = "The cluster to leave.")
  private String from = "";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "CLUSTER",
      description = "The cluster that takes its place.")
  private String to = "";

  @Option(
      names = "--step",
      paramLabel = "PERCENT",
      converter = Percentages.class,
      description = "How much moves in each wave. Default: 10%%.")
  private double step = MigrateRequest.DEFAULT_STEP_PERCENT;

  @Option(
      names = "--patches",
      paramLabel = "DIR",
      description =
          "Write each wave's policy patches into this folder, which must be new or empty.")
  private @Nullable Path folder;

  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      converter = Durations.class,
      description = "Add no wave after this long, such as 10s. Default: no limit.")
  private Duration timeLimit = ChronoUnit.YEARS.getDuration();

  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final OperationOutput output;
  @Mixin private final SaveOption save = new SaveOption();

  @Mixin private final DetailedExitCode detailed = new DetailedExitCode();

  public MigrateCommand(Terminal terminal) {
    this.terminal = terminal;
    this.input = new InputOptions(terminal);
    this.output = new OperationOutput(terminal);
  }

  @Override
  public Integer call() throws IOException {
    if (output.bindings()) {
      throw new CommandException(
          ExitCode.BAD_INPUT,
          "a migration changes policies, so it has no -o bindings; use --patches");
    }
    checkFolder();
    save.check();
    Supplier<RuleBook> book = rules.loadInBackground();
    Snapshot snapshot = input.read(book);
    MigrateRequest.PatchedMigration migration;
    try (SearchProgress watch = new SearchProgress(terminal)) {
      migration =
          new MigrateRequest(from, to, step)
              .run(
                  snapshot,
                  book.get(),
                  PlanOptions.defaults().withTimeLimit(timeLimit).withProgress(watch));
    }
    List<List<PolicyPatch>> patches = migration.patches();
    List<PolicyPatch> each = migration.policies();
    Operation operation = migration.operation();
    save.write(
        () ->
            SavedPlan.of("migrate", operation, snapshot, book.get().hash())
                .withPolicies(each.stream().map(PolicyPatch::target).toList()));
    List<MigrationStage> stages =
        IntStream.range(0, migration.patches().size())
            .mapToObj(
                wave ->
                    new MigrationStage(
                        migration.stages().get(wave).percent(), migration.patches().get(wave)))
            .toList();
    output.write(
        operation,
        snapshot,
        () -> input.provenance().with("Rules", book.get()),
        new MigrationDocument(OperationDocument.of(operation), stages));
    if (folder != null && !each.isEmpty()) {
      writeFiles(patches, folder);
      terminal.note("wrote the patches of " + Text.count(patches.size(), "wave") + " to " + folder);
    } else if (folder != null) {
      terminal.note("no weights change, so there is no patch to write");
    }
    return detailed.of(operation);
  }

  /** Patches of an earlier run, left among the new ones, would be applied by mistake. */
  private void checkFolder() throws IOException {
    if (folder == null || !Files.exists(folder)) {
      return;
    }
    try (Stream<Path> entries =
        Files.isDirectory(folder) ? Files.list(folder) : Stream.of(folder)) {
      if (entries.findAny().isPresent()) {
        throw new CommandException(
            ExitCode.BAD_INPUT, "--patches \"" + folder + "\" must be a new or empty folder");
      }
    }
  }

  private static void writeFiles(List<List<PolicyPatch>> patches, Path root) throws IOException {
    for (int wave = 0; wave < patches.size(); wave++) {
      Path own =
          Files.createDirectories(
              root.resolve(
                  String.format(
                      Locale.ROOT, patches.size() < 100 ? "wave-%02d" : "wave-%03d", wave + 1)));
      for (PolicyPatch patch : patches.get(wave)) {
        try (OutputStream out = Files.newOutputStream(own.resolve(patch.fileName()))) {
          Syntax.YAML.write(patch, out);
        }
      }
    }
  }

  private record MigrationDocument(
      @JsonUnwrapped OperationDocument operation, List<MigrationStage> stages) {}

  private record MigrationStage(double percent, List<PolicyPatch> patches) {}
}
