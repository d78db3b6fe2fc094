package dev.berth.api.cli;

import static dev.berth.api.cli.CommandException.refuseIf;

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
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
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
public final class MigrateCommand extends Subcommand {
  @Mixin private final InputOptions input = new InputOptions();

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
  @Mixin private final OperationOutput output = new OperationOutput();
  @Mixin private final SaveOption save = new SaveOption();

  @Mixin private final DetailedExitCode detailed = new DetailedExitCode();

  @Override
  public Integer call() throws IOException {
    refuseIf(
        output.bindings(), "a migration changes policies, so it has no -o bindings; use --patches");
    checkFolder();
    save.check();
    Snapshot snapshot = input.read(rules.loadInBackground());
    MigrateRequest.PatchedMigration migration =
        watching(
            PlanOptions.defaults().withTimeLimit(timeLimit),
            watched -> new MigrateRequest(from, to, step).run(snapshot, rules.get(), watched));
    List<List<PolicyPatch>> patches = migration.patches();
    List<PolicyPatch> each = migration.policies();
    Operation operation = migration.operation();
    save.write(
        () ->
            SavedPlan.of("migrate", operation, snapshot, rules.get().hash())
                .withPolicies(each.stream().map(patch -> patch.target().toString()).toList()));
    List<MigrationStage> stages =
        IntStream.range(0, patches.size())
            .mapToObj(
                wave ->
                    new MigrationStage(migration.stages().get(wave).percent(), patches.get(wave)))
            .toList();
    output.write(
        operation,
        snapshot,
        input.provenance(rules),
        new MigrationDocument(OperationDocument.of(operation), stages));
    if (folder != null && !each.isEmpty()) {
      writeFiles(patches, folder);
      terminal()
          .note("wrote the patches of " + Text.count(patches.size(), "wave") + " to " + folder);
    } else if (folder != null) {
      terminal().note("no weights change, so there is no patch to write");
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
      refuseIf(
          entries.findAny().isPresent(),
          "--patches \"" + folder + "\" must be a new or empty folder");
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
