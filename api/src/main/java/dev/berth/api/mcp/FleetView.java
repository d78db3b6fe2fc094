package dev.berth.api.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.input.Source;
import dev.berth.api.app.DrillRequest;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Workload;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Explanation;
import dev.berth.engine.rebalance.RebalanceOptions;
import java.util.List;

/** The fleet that the tools look at. Its methods may block, change nothing, and suit any thread. */
interface FleetView {
  /** Decisions, and what a reader should know beside them. */
  record Decided(List<Decision> decisions, List<String> warnings) {}

  /**
   * What a command writes with {@code -o json}.
   *
   * @param whole where all of it can be had
   */
  record Document(Object content, String whole) {}

  /** Takes out, in place where it can, what the caller may not see. */
  default JsonNode redact(JsonNode answer) {
    return answer;
  }

  /** What the answers rest on, in a sentence. */
  String basis();

  /** In name order, with the use of everything that has been decided. */
  List<Cluster> clusters();

  Decided decided();

  Explanation explain(Workload workload);

  /** The decisions that these objects would bring about. */
  Decided attempt(Source manifest);

  Document drill(DrillRequest request);

  Document rebalance(RebalanceOptions wanted);
}
