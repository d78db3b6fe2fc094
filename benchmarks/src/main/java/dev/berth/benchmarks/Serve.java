package dev.berth.benchmarks;

import dev.berth.benchmarks.fleet.PlantedFleet;
import dev.berth.benchmarks.fleet.Recipe;
import dev.berth.benchmarks.measure.Table;
import dev.berth.benchmarks.serve.Client;
import dev.berth.benchmarks.serve.Served;
import dev.berth.benchmarks.serve.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The HTTP service under load, on a store of settled bindings. */
@Command(
    name = "serve",
    description = "berth serve on loopback: restart, latency and throughput, or churn.")
final class Serve extends Scenario {
  private static final int CLUSTERS = 100;
  private static final int CLIENTS = 64;
  private static final int WARM_UP = 15_000;
  private static final int LONE = 2_000;
  private static final int CONCURRENT = 20_000;

  /** How many bindings the churn keeps alive beside the settled ones. */
  private static final int WINDOW = 1_000;

  /** Leaves room for all that the clients ask for. */
  private static final double FILL = 0.35;

  @Option(
      names = "--settled",
      paramLabel = "N",
      description = "Bindings in the store. Default: 30000.")
  private int settled = 30_000;

  @Option(
      names = "--churn",
      paramLabel = "MINUTES",
      description = "Instead, create and delete bindings for this long.")
  private int minutes;

  @Option(
      names = "--rate",
      paramLabel = "N",
      description = "With --churn: bindings created, and deleted, a second. Default: 50.")
  private int rate = 50;

  @Override
  public Integer call() throws IOException, InterruptedException, ExecutionException {
    Path seeded = seededStore();
    Path data = Files.createDirectories(bench.file(minutes > 0 ? "serve-churn" : "serve-load"));
    Files.deleteIfExists(data.resolve("berth.db-wal"));
    Files.copy(seeded, data.resolve("berth.db"), StandardCopyOption.REPLACE_EXISTING);
    Traffic traffic = new Traffic(fleet().bindings());
    try (Served server = new Served(Bench.BERTH, data, data.resolve("log"))) {
      server.awaitIdle();
      if (minutes > 0) {
        churn(server, traffic, data);
      } else {
        load(server, traffic);
      }
    }
    return 0;
  }

  private PlantedFleet fleet() {
    return new PlantedFleet(
        new Recipe(
            "serve", CLUSTERS, settled, FILL, Recipe.mixed(CLUSTERS, settled).kinds(), false),
        bench.seed());
  }

  /** Made once, and copied for each run. */
  private Path seededStore() throws IOException, InterruptedException {
    Path store = bench.file("serve-" + settled + "-" + bench.seed() + ".db");
    if (!Files.exists(store)) {
      Path data = Files.createTempDirectory(bench.file(""), "seeding");
      Path input = data.resolve("fleet.json");
      fleet().write(input);
      new Served(Bench.BERTH, data, bench.file("serve-seed.log"), "-f", input.toString()).close();
      Files.move(data.resolve("berth.db"), store);
      Files.delete(input);
      Files.delete(data);
    }
    return store;
  }

  private void load(Served server, Traffic traffic)
      throws InterruptedException, ExecutionException {
    Table table =
        Table.of(
            String.format(
                Locale.ROOT,
                "%,d settled bindings; a restart is ready in %.1f s",
                settled,
                server.secondsToReady()),
            "Clients | Requests | Placed | A second | p50 | p99 | p99.9");
    row(table, CLIENTS + ", just after the restart", traffic.drive(server, CLIENTS, WARM_UP));
    row(table, CLIENTS, traffic.drive(server, CLIENTS, CONCURRENT));
    row(table, 1, traffic.drive(server, 1, LONE));
  }

  private static void row(Table table, Object clients, Traffic.Load load) {
    table.row(
        clients,
        load.sortedNanos().length,
        load.placed(),
        load.perSecond(),
        load.percentile(50),
        load.percentile(99),
        load.percentile(99.9));
  }

  private void churn(Served server, Traffic traffic, Path data)
      throws IOException, InterruptedException {
    Table table =
        Table.of("Churn", "Minute | Requests | Live heap, MiB | Resident, MiB | Store, MiB");
    Deque<String> alive = new ArrayDeque<>();
    int requests = 0;
    try (Client client = server.connect()) {
      for (int minute = 1; minute <= minutes; minute++) {
        long start = System.nanoTime();
        for (long sent = 0; System.nanoTime() - start < TimeUnit.MINUTES.toNanos(1); sent++) {
          TimeUnit.NANOSECONDS.sleep(
              start + TimeUnit.SECONDS.toNanos(sent) / rate - System.nanoTime());
          Traffic.Request request = traffic.next();
          client.send("POST", "/v1/schedule", request.body());
          alive.add(request.path());
          requests++;
          if (alive.size() > WINDOW) {
            client.send("DELETE", alive.remove(), "");
            requests++;
          }
        }
        table.row(
            minute,
            requests,
            server.liveMebibytes(),
            server.residentMebibytes(),
            (int) (Files.size(data.resolve("berth.db")) >> 20));
      }
    }
  }
}
