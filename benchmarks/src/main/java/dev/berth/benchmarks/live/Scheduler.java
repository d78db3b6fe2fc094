package dev.berth.benchmarks.live;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** A running command that takes karmada-scheduler's flags. */
public final class Scheduler implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** Requests a second, and how many more after a quiet time. */
  public record Rate(int perSecond, int burst) {
    /** karmada-scheduler has no way to say "no limit". */
    public static final Rate UNTHROTTLED = new Rate(100_000, 100_000);
  }

  private final Path log;
  private final long start = System.nanoTime();
  private final Process process;

  public Scheduler(List<String> command, Stage stage, Rate rate, Path log) throws IOException {
    this.log = log;
    List<String> line = new ArrayList<>(command);
    line.addAll(
        List.of(
            "--kubeconfig=" + stage.kubeconfig(),
            "--scheduler-name=default-scheduler",
            "--kube-api-qps=" + rate.perSecond,
            "--kube-api-burst=" + rate.burst,
            "--metrics-bind-address=0",
            "--health-probe-bind-address=0"));
    process =
        new ProcessBuilder(line).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  /** Waits for the condition, and gives the seconds since the launch. */
  public double secondsUntil(Progress progress, BooleanSupplier condition)
      throws IOException, InterruptedException {
    while (!condition.getAsBoolean()) {
      if (!process.isAlive()) {
        throw new IOException("the scheduler gave " + process.exitValue() + "; see " + log);
      }
      if (progress.quietFor(PATIENCE)) {
        throw new IOException(
            "the scheduler has stalled with " + progress.scheduled() + " scheduled; see " + log);
      }
      Thread.sleep(20);
    }
    return (System.nanoTime() - start) / 1e9;
  }

  /** The processor time that it has had; 0 where the system does not say. */
  public double cpuSeconds() {
    return process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() / 1e3;
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
