package dev.berth.api.http;

import static dev.berth.api.cli.CommandException.badInput;
import static dev.berth.api.cli.CommandException.refuseIf;

import dev.berth.adapters.loop.LoopOptions;
import dev.berth.adapters.loop.StoreException;
import dev.berth.adapters.store.ObjectStore;
import dev.berth.api.cli.CommandException;
import dev.berth.api.cli.Durations;
import dev.berth.api.cli.ExitCode;
import dev.berth.api.cli.InputOptions;
import dev.berth.api.cli.RuleOptions;
import dev.berth.api.cli.SolverOptions;
import dev.berth.api.cli.Subcommand;
import dev.berth.api.live.SchedulerFlags;
import dev.berth.api.service.RuleWatch;
import dev.berth.api.service.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth serve}. Every command loads this class, so it names no class of Micronaut's. */
@Command(name = "serve", description = "Schedule over HTTP, or on a Karmada control plane.")
public final class ServeCommand extends Subcommand {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The folder for the service's state. Default: berth-data.")
  private Path data = Path.of("berth-data");

  @Mixin private final InputOptions seed = new InputOptions();
  @Mixin private final ListenOptions listen = new ListenOptions();
  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();
  @Mixin private final SchedulerFlags live = new SchedulerFlags();

  @Option(
      names = "--set-aside-after",
      paramLabel = "TIME",
      converter = Durations.class,
      description = "Set room aside for a binding that has waited this long. Default: 5m.")
  private Duration setAsideAfter = LoopOptions.DEFAULT_WAIT;

  @Option(
      names = "--report-within",
      paramLabel = "TIME",
      converter = Durations.class,
      description = "A cluster's report this long after a placement includes it. Default: 5m.")
  private Duration reportWithin = LoopOptions.DEFAULT_WAIT;

  @Override
  public Integer call() throws InterruptedException {
    refuseIf(rules.now() != null, "--now does not go with serve, which follows the clock");
    // Before any thread starts, since what is logged meanwhile would be replayed with a warning.
    LoggerFactory.getILoggerFactory();
    LoopOptions options =
        new LoopOptions(solver.options(), setAsideAfter, reportWithin, Clock.systemUTC());
    refuseIf(
        options.plan().solver().baseline(),
        "--solver karmada breaks constraints, so it cannot schedule; ask for it with POST /v1/plan?solver=karmada");
    if (seed.kubeconfig().isPresent()) {
      refuseIf(
          seed.hasFiles(),
          "with --kubeconfig the objects are the control plane's, so -f has no use");
      LiveServing.run(seed.kubeconfig().get(), live, listen, rules, options);
      return ExitCode.DONE;
    }
    if (!live.given().isEmpty()) {
      throw badInput(live.given().get(0) + " needs --kubeconfig");
    }
    Settings settings = listen.settings();
    try {
      Serving.run(settings, open(options), seed.sources());
    } catch (StoreException unusable) {
      throw new CommandException(ExitCode.FAULT, String.valueOf(unusable.getMessage()));
    }
    return ExitCode.DONE;
  }

  private Service open(LoopOptions options) {
    try {
      Files.createDirectories(data);
    } catch (IOException refused) {
      throw badInput("--data \"" + data + "\" is no folder, and none can be made there");
    }
    RuleWatch.Sources sources =
        RuleWatch.Sources.of(rules.folders(), rules.library(), rules.modes());
    rules.loadInBackground();
    ObjectStore store = ObjectStore.open(data);
    try {
      return new Service(store, rules.get(), sources, options);
    } catch (RuntimeException refused) {
      store.close();
      throw refused;
    }
  }
}
