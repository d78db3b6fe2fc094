package dev.berth.benchmarks;

import dev.berth.adapters.report.Text;
import dev.berth.benchmarks.fleet.NodeExports;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;

/** What it costs to fit every replica to a node. */
@Command(
    name = "nodes",
    description = "10,000 bindings on 40 clusters, without and with 4,500 Nodes in each.")
final class Nodes extends Scenario {
  private static final int CLUSTERS = 40;
  private static final int NODES_EACH = 4_500;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path fleet = bench.input("10000x" + CLUSTERS).path();
    Path nodes = bench.file("nodes");
    NodeExports.write(CLUSTERS, NODES_EACH, bench.seed(), nodes);
    bench.compare("Nodes", fleet, Text.number(CLUSTERS * NODES_EACH) + " Nodes", "-f", nodes);
    return 0;
  }
}
