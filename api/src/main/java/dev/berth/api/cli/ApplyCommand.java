package dev.berth.api.cli;

import static dev.berth.api.cli.CommandException.badInput;
import static dev.berth.api.cli.CommandException.refuseIf;

import dev.berth.adapters.apply.ControlPlaneWaves;
import dev.berth.adapters.apply.HaltException;
import dev.berth.adapters.apply.Review;
import dev.berth.adapters.apply.ServerDryRun;
import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.live.Export;
import dev.berth.adapters.report.OperationTable;
import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.engine.waves.Wave;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code berth apply}. */
@Command(
    name = "apply",
    description = "Run a saved plan on a control plane, wave by wave. Run it again to resume.")
public final class ApplyCommand extends Subcommand {
  private static final int MOST_REASONS = 50;

  @Parameters(paramLabel = "PLAN", description = "A plan that was saved with --out.")
  private Path file = Path.of("");

  @Option(
      names = "--kubeconfig",
      required = true,
      paramLabel = "FILE",
      description = "The Karmada control plane to change.")
  private Path kubeconfig = Path.of("");

  @Option(
      names = {"-y", "--yes"},
      description = "Do not ask first.")
  private boolean confirmed;

  @Option(
      names = "--dry-run",
      description = "Check the plan, and have the server try its writes without storing them.")
  private boolean dryRun;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = Durations.class,
      description = "Halt after waiting this long for one step of a wave. Default: 10m.")
  private Duration timeout = Duration.ofMinutes(10);

  @Option(
      names = "--undo-out",
      paramLabel = "FILE",
      description = "Where to save the undo plan. Default: beside PLAN, ending in .undo.json.")
  private @Nullable Path undoFile;

  @Option(
      names = "--no-surge",
      description =
          "Scale a copy down at once, and not after the replicas that replace it are healthy.")
  private boolean noSurge;

  @Option(
      names = "--scheduler-name",
      paramLabel = "NAME",
      description =
          "The name that Berth schedules under; other bindings count as karmada-scheduler's. Default: berth.")
  private String schedulerName = "berth";

  @Mixin private final RuleOptions rules = new RuleOptions();

  @Option(names = "--all", description = "List every move and every reason.")
  private boolean everything;

  @Override
  public Integer call() throws IOException {
    SavedPlan plan = read(file);
    refuseIf(
        !plan.policies().isEmpty(),
        file
            + " changes the weights of "
            + Text.some(plan.policies(), 3)
            + ", and apply changes no policy. Write each wave's patches with"
            + " `berth migrate --patches DIR`, and apply those in turn");
    rules.loadInBackground();
    try (ControlPlane plane = ControlPlane.of(kubeconfig, "")) {
      Export export = Export.of(plane, terminal()::warn);
      if (!rules.get().hash().equals(plan.rules())) {
        terminal().warn("the plan was made under other rules; give the same --rules and --library");
      }
      Review review = new Review(plan, export, rules.get(), schedulerName);
      review.deleted().forEach(id -> terminal().warn(id + " has been deleted, and is left out"));
      List<String> objections = review.objections();
      if (objections.isEmpty()) {
        return apply(review, review.remaining(), plane, "Applied.");
      }
      list(objections);
      List<Wave> unfinished = review.unfinished();
      if (unfinished.isEmpty()) {
        terminal().note("Nothing was changed. Make a new plan.");
        return ExitCode.CHECK_FAILED;
      }
      terminal().note("Only the moves that were begun can be completed.");
      return Math.max(
          ExitCode.CHECK_FAILED,
          apply(review, unfinished, plane, "Those are complete. Make a new plan for the rest."));
    }
  }

  private static SavedPlan read(Path path) throws IOException {
    if (!Files.isReadable(path) || Files.isDirectory(path)) {
      throw new BadInputException(
          new Problem(path.toString(), "", "", "is no file that can be read"));
    }
    return SavedPlan.read(path.toString(), Files.newInputStream(path));
  }

  private int apply(Review review, List<Wave> left, ControlPlane plane, String success)
      throws IOException {
    long moves = left.stream().mapToLong(wave -> wave.moves().size()).sum();
    if (moves == 0 && !review.hasNeedlessPins()) {
      return say("Nothing is left to do.");
    }
    Page page = terminal().page();
    page.line(
        Page.Tone.STRONG,
        Text.count(moves, "move")
            + " in "
            + Text.count(left.stream().filter(wave -> !wave.moves().isEmpty()).count(), "wave")
            + " to make on "
            + plane.server()
            + ".");
    OperationTable.writeWaves(left, page, everything);
    terminal().print(page);
    ControlPlaneWaves rollout =
        new ControlPlaneWaves(plane, review, timeout, !noSurge, terminal()::note);
    review.emptyClaims(left).forEach(terminal()::warn);
    List<String> refusals = new ServerDryRun(plane, review, !noSurge).refusals(left, dryRun);
    if (!refusals.isEmpty()) {
      list(refusals);
      terminal().note("Nothing was changed.");
      return ExitCode.CHECK_FAILED;
    }
    if (dryRun) {
      return ExitCode.DONE;
    }
    Path undo = undoFile();
    if (!confirmed && !agreed()) {
      terminal().note("Nothing was changed.");
      return ExitCode.CHECK_FAILED;
    }
    WholeFile.write(undo, review.undo(terminal()::warn)::write);
    terminal().note("saved the undo plan as " + undo);
    try (Interrupt interrupt = Interrupt.catchOne()) {
      rollout.run(left, interrupt::caught);
    } catch (HaltException halt) {
      terminal().note("error: " + halt.getMessage());
      list(halt.reasons());
      if (!rollout.suspended().isEmpty()) {
        terminal()
            .warn(
                "scheduling stays suspended until you resume or undo, for "
                    + Text.some(rollout.suspended(), MOST_REASONS));
      }
      notePins(rollout, "until you resume or undo");
      terminal().note("Run the same command to resume, or apply " + undo + " to go back.");
      return halt.fault() ? ExitCode.FAULT : ExitCode.CHECK_FAILED;
    }
    notePins(rollout, "for copies that still run");
    return say(success);
  }

  private void notePins(ControlPlaneWaves rollout, String why) {
    if (!rollout.pinned().isEmpty()) {
      terminal()
          .note(
              "dependencies stay pinned " + why + ": " + Text.some(rollout.pinned(), MOST_REASONS));
    }
  }

  /** An undo plan may replace an earlier one, and nothing else. */
  private Path undoFile() throws IOException {
    Path undo =
        Objects.requireNonNullElseGet(
            undoFile, () -> Path.of(file.toString().replaceFirst("\\.json$", "") + ".undo.json"));
    WholeFile.check("--undo-out", undo);
    refuseIf(
        Files.exists(undo) && (Files.isSameFile(undo, file) || !isUndo(undo)),
        "the undo plan would replace \"" + undo + "\"; name another file with --undo-out");
    return undo;
  }

  private static boolean isUndo(Path path) throws IOException {
    try {
      return read(path).command().equals(Review.UNDO);
    } catch (BadInputException somethingElse) {
      return false;
    }
  }

  private boolean agreed() throws IOException {
    terminal().err().print("\nType yes to apply: ");
    terminal().err().flush();
    String answer =
        new BufferedReader(new InputStreamReader(terminal().in(), StandardCharsets.UTF_8))
            .readLine();
    if (answer == null) {
      terminal().note("");
      throw badInput("standard input has no answer; give --yes to apply without asking");
    }
    return answer.strip().equalsIgnoreCase("yes");
  }

  private void list(List<String> reasons) {
    int shown = everything ? reasons.size() : Math.min(reasons.size(), MOST_REASONS);
    reasons.subList(0, shown).forEach(reason -> terminal().note("error: " + reason));
    if (shown < reasons.size()) {
      terminal()
          .note("error: and " + Text.number(reasons.size() - shown) + " more; --all lists them");
    }
  }

  private int say(String line) throws IOException {
    Page page = terminal().page();
    page.line(line);
    terminal().print(page);
    return ExitCode.DONE;
  }
}
