package dev.berth.benchmarks;

import dev.berth.benchmarks.measure.Run;
import dev.berth.benchmarks.measure.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** What a person waits for while editing a rule. */
@Command(name = "startup", description = "A sample, with its rules cached and after a rule edit.")
final class Startup extends Scenario {
  static final Path SAMPLE = Bench.HOME.resolve("samples/stranded-batch");

  private static final String RULE =
      """
      rule "closed-clusters"
      when
          $workload : Workload(labels["tier"] == "gold")
          $cluster : Cluster(labels["closed"] == "%s")
      then
          verdicts.deny($workload, $cluster, "the cluster is closed");
      end
      """;

  @Parameters(arity = "0..1", paramLabel = "PATH", description = "Default: samples/stranded-batch.")
  private Path sample = SAMPLE;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path rules = Files.createDirectories(bench.file("edited-rules"));
    Run edited =
        Run.median(
            bench.runs(),
            () -> {
              // A text that no cache has seen.
              Files.writeString(rules.resolve("closed.drl"), RULE.formatted(Instant.now()));
              return bench.planOnce(sample, rules);
            });
    Run cached = bench.time("plan", "-f", sample, "--rules", rules).run();
    Table table = Table.of("Start-up", "Rules | Time | Peak memory");
    table.row("Cached", cached.time(), cached.memory());
    table.row("Just edited", edited.time(), edited.memory());
    return 0;
  }
}
