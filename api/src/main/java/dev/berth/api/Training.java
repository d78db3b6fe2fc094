package dev.berth.api;

import ch.qos.logback.classic.spi.LogbackServiceProvider;
import dev.berth.adapters.store.ObjectStore;
import dev.berth.api.app.WarmUp;
import dev.berth.api.cli.ExitCode;
import dev.berth.api.cli.Terminal;
import dev.berth.api.http.Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs what commands usually run, so that the launcher can archive the classes that they load. */
final class Training {
  private static final String RULE =
      """
      rule "training-NUMBER"
      when
          $workload : Workload(labels["tier"] == "gold", replicas > 1)
          $cluster : Cluster(labels["tier"] != "gold")
      then
          verdicts.deny($workload, $cluster, "needs a gold cluster");
      end
      """;

  private Training() {}

  /** Takes an empty folder to work in. */
  public static void main(String[] args) throws IOException {
    Berth.silenceLogging();
    run(Path.of(args[0]));
    System.exit(0);
  }

  static void run(Path scratch) throws IOException {
    Path rules = Files.createDirectories(scratch.resolve("rules"));
    // A new name each time, so that the rule is compiled whatever the cache holds.
    Files.writeString(
        rules.resolve("training.drl"), RULE.replace("NUMBER", Long.toHexString(System.nanoTime())));
    Path fleet = scratch.resolve("fleet.yaml");
    try (InputStream packaged = WarmUp.fleet()) {
      Files.copy(packaged, fleet);
    }
    // The first run compiles the rules, and the others find them in the cache.
    for (String output : List.of("table", "json", "yaml")) {
      berth("plan", "-f", fleet.toString(), "--rules", rules.toString(), "-o", output);
    }
    Path bindings = scratch.resolve("bindings.json");
    Files.write(
        bindings, berth("plan", "-f", fleet.toString(), "--solver", "karmada", "-o", "bindings"));
    berth("plan", "-f", bindings.toString());
    berth("rebalance", "-f", fleet.toString(), "--goal", "level");
    new LogbackServiceProvider().initialize();
    ObjectStore.open(scratch).close();
    Server.loadClasses();
  }

  private static byte[] berth(String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    PrintWriter err = new PrintWriter(System.err, true, StandardCharsets.UTF_8);
    int exitCode =
        Berth.run(new Terminal(InputStream.nullInputStream(), out, err, false, false), args);
    if (exitCode != ExitCode.DONE) {
      throw new IllegalStateException("berth " + String.join(" ", args) + " gave " + exitCode);
    }
    return out.toByteArray();
  }
}
