package dev.berth.api.http;

import dev.berth.api.cli.CommandException;
import dev.berth.api.cli.ExitCode;
import dev.berth.api.cli.RuleOptions;
import dev.berth.api.cli.SolverOptions;
import dev.berth.api.cli.Terminal;
import dev.berth.engine.plan.PlanOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code berth serve}. Every command loads this class, so it names no class of Micronaut's. */
@Command(name = "serve", description = "Answer placement requests over HTTP, on loopback.")
public final class ServeCommand implements Callable<Integer> {
  private static final int HIGHEST_PORT = 65_535;

  private final Terminal terminal;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port to listen on, or 0 for any free one. Default: 8080.")
  private int port = 8080;

  @Option(names = "--data", paramLabel = "DIR", description = "The folder for the service's state.")
  private @Nullable Path data;

  @Mixin private final RuleOptions rules = new RuleOptions();
  @Mixin private final SolverOptions solver = new SolverOptions();

  public ServeCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (port < 0 || port > HIGHEST_PORT) {
      throw new CommandException(
          ExitCode.BAD_INPUT, "--port " + port + " is not between 0 and " + HIGHEST_PORT);
    }
    if (data != null) {
      makeFolder(data);
    }
    PlanOptions options = solver.options();
    PlanService service = new PlanService(rules.load(), rules.given(), options);
    service.warmUp();
    try (Server server = Server.start(port, Server.LARGEST_BODY, service)) {
      terminal.note("berth: listening on " + server.uri());
      server.awaitShutdown();
    }
    return ExitCode.DONE;
  }

  private static void makeFolder(Path folder) {
    try {
      Files.createDirectories(folder);
    } catch (IOException refused) {
      throw new CommandException(
          ExitCode.BAD_INPUT, "--data \"" + folder + "\" is no folder, and none can be made there");
    }
  }
}
