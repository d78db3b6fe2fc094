package dev.berth.benchmarks;

import dev.berth.benchmarks.exact.ExactModel;
import dev.berth.benchmarks.measure.Run;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** CP-SAT as a process of its own, with Berth's reader and rules, so that both are timed alike. */
final class ExactProcess {
  /** A better plan, and when it was found. */
  record Step(double seconds, int placed) {}

  record Result(Run run, List<Step> steps, boolean proved) {
    int placed() {
      return steps.isEmpty() ? 0 : steps.get(steps.size() - 1).placed();
    }
  }

  private static final String PROVED = "proved";

  /** With fewer, CP-SAT leaves out most of its strategies, however many cores there are. */
  private static final int FEWEST_WORKERS = 8;

  private ExactProcess() {}

  /** Takes a snapshot and a limit in seconds. */
  public static void main(String[] args) {
    RuleBook rules = Bench.builtInRules();
    Fleet fleet = Bench.read(rules, Path.of(args[0])).fleet();
    ExactModel.Solution best =
        new ExactModel(fleet, rules.evaluate(fleet))
            .solve(
                Duration.ofSeconds(Long.parseLong(args[1])),
                Math.max(FEWEST_WORKERS, Runtime.getRuntime().availableProcessors()),
                placed ->
                    System.out.println(
                        ManagementFactory.getRuntimeMXBean().getUptime() + " " + placed));
    if (best.proved()) {
      System.out.println(PROVED);
    }
    System.exit(0);
  }

  static Result run(Path input, int seconds, Path output) throws IOException, InterruptedException {
    Run run =
        Run.of(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Dberth.home=" + Bench.HOME,
                "-cp",
                System.getProperty("java.class.path"),
                ExactProcess.class.getName(),
                input.toString(),
                Integer.toString(seconds)),
            output);
    List<String> lines = Files.readAllLines(output);
    List<Step> steps =
        lines.stream()
            .filter(line -> !line.equals(PROVED))
            .map(line -> line.split(" ", -1))
            .map(parts -> new Step(Long.parseLong(parts[0]) / 1000.0, Integer.parseInt(parts[1])))
            .toList();
    return new Result(run, steps, lines.contains(PROVED));
  }
}
