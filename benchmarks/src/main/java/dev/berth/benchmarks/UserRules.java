package dev.berth.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What a team's own rules add to a large plan. */
@Command(name = "rules", description = "A large fleet, without and with 20 user rules.")
final class UserRules extends Scenario {

  @Parameters(
      arity = "0..1",
      paramLabel = "FLEET",
      description = "A snapshot or a size. Default: 30000x100.")
  private String fleet = "30000x100";

  @Option(names = "--rules", paramLabel = "DIR", description = "Default: benchmarks/rules.")
  private Path rules = Bench.HOME.resolve("benchmarks/rules");

  @Override
  public Integer call() throws IOException, InterruptedException {
    // Compiling them is the start-up scenario's to measure.
    bench.planOnce(Startup.SAMPLE, rules);
    Bench.Input input = bench.input(fleet);
    bench.compare("User rules on " + input.name(), input.path(), "the rules", "--rules", rules);
    return 0;
  }
}
