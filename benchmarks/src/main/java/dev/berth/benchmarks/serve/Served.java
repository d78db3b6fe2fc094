package dev.berth.benchmarks.serve;

import dev.berth.benchmarks.measure.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code ./berth serve}, from when it says that it is ready. */
public final class Served implements AutoCloseable {
  private static final Pattern LISTENING = Pattern.compile("listening on http://[\\d.]+:(\\d+)");
  private static final Pattern HEAP =
      Pattern.compile("jvm_memory_used_bytes\\{area=\"heap\".*} (\\S+)");

  private final Process process;
  private final int port;
  private final double secondsToReady;

  public Served(String berth, Path data, Path log, String... options)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(List.of(berth, "serve", "--port", "0", "--data", data.toString()));
    command.addAll(List.of(options));
    long start = System.nanoTime();
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
    Matcher listening = LISTENING.matcher("");
    while (!listening.reset(Files.readString(log)).find()) {
      if (process.waitFor(20, TimeUnit.MILLISECONDS)) {
        throw new IOException("berth serve gave " + process.exitValue() + "; see " + log);
      }
    }
    secondsToReady = (System.nanoTime() - start) / 1e9;
    port = Integer.parseInt(listening.group(1));
  }

  public double secondsToReady() {
    return secondsToReady;
  }

  public Client connect() throws IOException {
    return new Client(port);
  }

  /** Waits until it has looked at every binding. */
  public void awaitIdle() throws IOException, InterruptedException {
    try (Client client = connect()) {
      while (!client.send("GET", "/v1/status", "").contains("\"backlog\":0")) {
        Thread.sleep(200);
      }
    }
  }

  /** What is left on the heap after a full collection. */
  public int liveMebibytes() throws IOException, InterruptedException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process collection =
        new ProcessBuilder(jcmd, Long.toString(process.pid()), "GC.run")
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .start();
    if (collection.waitFor() != 0) {
      throw new IOException("jcmd could not reach the server");
    }
    try (Client client = connect()) {
      return (int) (client.total(HEAP) >> 20);
    }
  }

  /** 0 on a system without {@code /proc}. */
  public int residentMebibytes() {
    return Run.mebibytes(process, "VmRSS");
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
