package dev.berth.benchmarks.measure;

import dev.berth.adapters.report.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One process, from its start to its end.
 *
 * @param peakMebibytes its largest resident size; 0 on a system without {@code /proc}
 */
public record Run(double seconds, long peakMebibytes) {
  private static final int POLL_MILLIS = 10;

  /** Something to measure. */
  public interface Trial {
    Run run() throws IOException, InterruptedException;
  }

  /** Runs the command, which must succeed, with its standard output going to the file. */
  public static Run of(List<String> command, Path output) throws IOException, InterruptedException {
    Path errors = output.resolveSibling(output.getFileName() + ".err");
    long start = System.nanoTime();
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(output.toFile())
            .redirectError(errors.toFile())
            .start();
    try {
      long peak = 0;
      while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        // The kernel keeps the peak, so only growth after the last look is missed.
        peak = Math.max(peak, mebibytes(process, "VmHWM"));
      }
      double seconds = (System.nanoTime() - start) / 1e9;
      if (process.exitValue() != 0) {
        throw new IOException(
            String.join(" ", command) + " gave " + process.exitValue() + "; see " + errors);
      }
      return new Run(seconds, peak);
    } finally {
      process.destroyForcibly();
    }
  }

  /** The median time and the median size of several runs. */
  public static Run median(int repetitions, Trial trial) throws IOException, InterruptedException {
    List<Run> runs = new ArrayList<>();
    for (int repetition = 0; repetition < repetitions; repetition++) {
      runs.add(trial.run());
    }
    return new Run(
        runs.stream().mapToDouble(Run::seconds).sorted().toArray()[repetitions / 2],
        runs.stream().mapToLong(Run::peakMebibytes).sorted().toArray()[repetitions / 2]);
  }

  /**
   * A size from the kernel's status of a process; 0 once it has ended, or without {@code /proc}.
   */
  public static int mebibytes(Process process, String field) {
    Path status = Path.of("/proc", Long.toString(process.pid()), "status");
    try {
      Matcher size = Pattern.compile(field + ":\\s*(\\d+) kB").matcher(Files.readString(status));
      return size.find() ? Integer.parseInt(size.group(1)) >> 10 : 0;
    } catch (IOException gone) {
      return 0;
    }
  }

  public String time() {
    return String.format(Locale.ROOT, "%.2f s", seconds);
  }

  public String memory() {
    return peakMebibytes == 0 ? "" : Text.number(peakMebibytes) + " MiB";
  }
}
