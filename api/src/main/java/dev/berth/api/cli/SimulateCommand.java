package dev.berth.api.cli;

import static dev.berth.api.cli.CommandException.badInput;
import static dev.berth.api.cli.CommandException.refuseIf;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.loop.LoopOptions;
import dev.berth.adapters.replay.PurchaseSearch;
import dev.berth.adapters.replay.ReplayDocument;
import dev.berth.adapters.replay.ReplayTable;
import dev.berth.adapters.replay.Scenario;
import dev.berth.adapters.replay.WaitStatistic;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.adapters.trace.Outage;
import dev.berth.adapters.trace.Trace;
import dev.berth.api.app.FleetChecks;
import dev.berth.api.app.SimulateRequest;
import dev.berth.api.ui.Provenance;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth simulate}. */
@Command(
    name = "simulate",
    description =
        "Replay a trace of jobs, and show the waits, the use and the bill. Changes nothing.")
public final class SimulateCommand extends Subcommand {
  private static final int LARGEST_CSV = 256 << 20;

  /** A replay repeats only if no search is cut short by the wall clock. */
  private static final Duration UNHURRIED = Duration.ofDays(365);

  enum SimulateFormat {
    TABLE,
    MARKDOWN,
    JSON,
    YAML,
    HTML
  }

  @Mixin private final InputOptions input = new InputOptions();

  @Option(
      names = "--trace",
      required = true,
      paramLabel = "FILE",
      description =
          "The jobs as CSV, or - for standard input: name, submitted, seconds, and a column for each resource.")
  private String trace = "";

  @Option(
      names = "--outages",
      paramLabel = "FILE",
      description = "When clusters are down, as CSV: cluster, from, until.")
  private @Nullable String outages;

  @Option(
      names = "--empty",
      description = "Leave out the work that runs on the fleet, and its use.")
  private boolean empty;

  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();

  @Option(
      names = "--set-aside-after",
      paramLabel = "TIME",
      converter = Durations.class,
      description = "Set room aside for a job that has waited this long. Default: 5m.")
  private Duration setAsideAfter = LoopOptions.DEFAULT_WAIT;

  @Option(
      names = "--against-solver",
      paramLabel = "NAME|FILE",
      description = "Compare with a replay under this solver, such as karmada or default.")
  private @Nullable String againstSolver;

  @Option(
      names = "--against-rules",
      paramLabel = "DIR",
      description = "Compare with a replay under these rules instead.")
  private List<Path> againstRules = new ArrayList<>();

  @Option(
      names = "--against-library",
      split = ",",
      paramLabel = "NAME",
      description = "Compare with a replay under these ready-made policies instead.")
  private List<String> againstLibrary = new ArrayList<>();

  @Option(
      names = "--target-wait",
      paramLabel = "TIME",
      converter = Durations.OrZero.class,
      description = "Find the fewest nodes to add for a wait of at most this.")
  private @Nullable Duration targetWait;

  @Option(
      names = "--target-of",
      paramLabel = "FIGURE",
      description = "Which wait that is: mean, p50, p95 (the default) or worst.")
  private @Nullable WaitStatistic targetOf;

  @Option(
      names = "--node",
      paramLabel = "AMOUNTS",
      description = "One node to add, such as cpu=64,memory=512Gi,nvidia.com/gpu=8.")
  private @Nullable String node;

  @Option(
      names = "--add-to",
      split = ",",
      paramLabel = "CLUSTER",
      description = "The clusters that may get nodes. Default: all.")
  private List<String> addTo = new ArrayList<>();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "table (the default), markdown, json, yaml or html.")
  private SimulateFormat output = SimulateFormat.TABLE;

  @Option(
      names = "--all",
      description = "List every team, job that never ran and warning in the table.")
  private boolean everything;

  @Override
  public Integer call() throws IOException {
    boolean limited = command().commandLine().getParseResult().hasMatchedOption("--time-limit");
    PlanOptions options = limited ? solver.options() : solver.options().withTimeLimit(UNHURRIED);
    PurchaseSearch.WaitTarget target = target();
    refuseIf(
        Stream.of(input.readsStandardInput(), trace.equals("-"), "-".equals(outages))
                .filter(reads -> reads)
                .count()
            > 1,
        "only one input can be standard input");
    Snapshot snapshot = input.read(rules.loadInBackground());
    Scenario scenario = scenario(snapshot);
    SimulateRequest request =
        new SimulateRequest(
            scheduler(rules.get(), rules.folders(), rules.library(), options),
            against(options),
            target,
            setAsideAfter);
    terminal()
        .warn(
            snapshot.warnings().stream()
                .filter(each -> !each.contains("selects nothing in the input"))
                .toList(),
            everything);
    ReplayDocument result = watching("jobs replayed", progress -> request.run(scenario, progress));
    terminal().warn(result.warnings(), everything);
    new CommandReport(
            "simulate",
            (page, all) -> ReplayTable.write(result, page, all),
            result,
            () -> provenance(request))
        .print(output, everything, terminal());
    return ExitCode.DONE;
  }

  private Provenance provenance(SimulateRequest request) {
    List<String> traces =
        Stream.of(trace, outages).filter(Objects::nonNull).map(InputOptions::identified).toList();
    Provenance first =
        input.provenance().with("Trace", traces).with("Rules", request.scheduler().rules());
    SimulateRequest.Scheduler against = request.against();
    return against == null ? first : first.with("Against", against.rules());
  }

  private Scenario scenario(Snapshot snapshot) throws IOException {
    List<Cluster> clusters = FleetChecks.requireCluster(snapshot.fleet()).clusters();
    Trace jobs =
        Trace.read(
            nameOf(trace),
            bytes("--trace", trace),
            Objects.requireNonNullElse(rules.now(), Instant.EPOCH),
            clusters.stream()
                .flatMap(each -> each.allocatable().names().stream())
                .collect(Collectors.toSet()));
    List<Outage> down =
        outages == null
            ? List.of()
            : Outage.read(
                nameOf(outages),
                bytes("--outages", outages),
                jobs,
                clusters.stream().map(Cluster::name).collect(Collectors.toSet()));
    return Scenario.of(snapshot, jobs, down, empty, rules);
  }

  private static String nameOf(String path) {
    return path.equals("-") ? "standard input" : path;
  }

  private byte[] bytes(String option, String path) throws IOException {
    refuseIf(
        !path.equals("-") && (!Files.isReadable(Path.of(path)) || Files.isDirectory(Path.of(path))),
        option + " \"" + path + "\" is no file that can be read");
    try (InputStream in =
        path.equals("-") ? terminal().in() : Files.newInputStream(Path.of(path))) {
      byte[] bytes = in.readNBytes(LARGEST_CSV + 1);
      refuseIf(
          bytes.length > LARGEST_CSV,
          option + " \"" + path + "\" is larger than the limit of 256 MiB");
      return bytes;
    }
  }

  private SimulateRequest.@Nullable Scheduler against(PlanOptions options) {
    if (againstSolver == null && againstRules.isEmpty() && againstLibrary.isEmpty()) {
      return null;
    }
    SolverChoice choice =
        SolverOptions.choice(
            "--against-solver", Objects.requireNonNullElse(againstSolver, "default"));
    return scheduler(
        RuleLoader.load(againstRules, againstLibrary),
        againstRules,
        againstLibrary,
        options.withSolver(choice));
  }

  private static SimulateRequest.Scheduler scheduler(
      RuleBook book, List<Path> folders, List<String> library, PlanOptions options) {
    String solver = options.solver().name();
    String label =
        Stream.of(
                Stream.of(solver).filter(name -> !name.equals("default")),
                folders.stream().map(Path::toString),
                library.stream())
            .flatMap(names -> names)
            .collect(Collectors.joining(", "));
    return new SimulateRequest.Scheduler(
        options.solver().baseline() ? solver : label.isEmpty() ? "built-in rules" : label,
        book,
        options);
  }

  private PurchaseSearch.@Nullable WaitTarget target() {
    if (targetWait == null && node == null && targetOf == null && addTo.isEmpty()) {
      return null;
    }
    if (targetWait == null || node == null) {
      throw badInput("to find what to buy, give both --target-wait and --node");
    }
    try {
      return new PurchaseSearch.WaitTarget(
          Objects.requireNonNullElse(targetOf, WaitStatistic.P95),
          targetWait,
          Resources.parse(node),
          addTo);
    } catch (IllegalArgumentException malformed) {
      throw badInput("--node: " + malformed.getMessage());
    }
  }
}
