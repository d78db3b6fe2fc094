package dev.berth.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.benchmarks.measure.Run;
import dev.berth.benchmarks.measure.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/**
 * How the time of a replay grows with its jobs, when the queue stays short and when it does not.
 */
@Command(
    name = "simulate",
    description =
        "Replays a trace, and one of ten times the jobs. Exit 1 if that takes over twelve times as long.")
final class Replays extends Scenario {
  private static final int MOST_TIMES = 12;
  private static final Path FLEET = Bench.HOME.resolve("samples/last-month/clusters.yaml");
  private static final String LIBRARY = "--library=pack-gpus";
  private static final int FLEET_GPUS = 24;
  private static final int MEAN_SECONDS = 3600;

  /** Drawn evenly. */
  private static final int[] GPUS = {1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 4, 8};

  @Parameters(
      arity = "0..1",
      paramLabel = "JOBS",
      description = "Of the shorter trace. Default: 500.")
  private int jobs = 500;

  @Override
  public Integer call() throws IOException, InterruptedException {
    // No measurement should include the library's compilation.
    bench.once(bench.file("plan.json"), "json", "plan", "-f", FLEET, LIBRARY);
    Table table =
        Table.of("Replays", "Load | Jobs | Longest queue | Time | Times as long | Peak memory");
    boolean linear = true;
    for (double load : new double[] {0.5, 2}) {
      double shorter = 0;
      for (int count : new int[] {jobs, 10 * jobs}) {
        Bench.Result result =
            bench.time("simulate", "-f", FLEET, "--trace", trace(count, load), LIBRARY);
        Run run = result.run();
        int longest = 0;
        for (JsonNode waiting : result.output().at("/use/waiting")) {
          longest = Math.max(longest, waiting.asInt());
        }
        shorter = count == jobs ? run.seconds() : shorter;
        linear &= run.seconds() <= MOST_TIMES * shorter;
        table.row(
            Math.round(100 * load) + "%",
            count,
            longest,
            run.time(),
            count == jobs ? "" : String.format(Locale.ROOT, "%.1f", run.seconds() / shorter),
            run.memory());
      }
    }
    return linear ? 0 : 1;
  }

  /** Jobs that arrive at random, and on average ask for this share of the fleet's GPUs. */
  private Path trace(int count, double load) throws IOException {
    Random random = new Random(bench.seed());
    double gap = Arrays.stream(GPUS).average().orElseThrow() * MEAN_SECONDS / (load * FLEET_GPUS);
    StringBuilder csv = new StringBuilder("name,submitted,seconds,cpu,memory,nvidia.com/gpu\n");
    double time = 0;
    for (int i = 0; i < count; i++) {
      time += gap * random.nextExponential();
      int gpus = GPUS[random.nextInt(GPUS.length)];
      long seconds = Math.round(1 + MEAN_SECONDS * random.nextExponential());
      int cores = gpus * (4 << random.nextInt(3));
      csv.append(
          "job-%s,%s,%s,%s,%sGi,%s\n"
              .formatted(i, Math.round(time), seconds, cores, gpus * 64, gpus));
    }
    return Files.writeString(bench.file("trace.csv"), csv);
  }
}
