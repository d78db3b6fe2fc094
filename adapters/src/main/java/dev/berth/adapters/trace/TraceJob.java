package dev.berth.adapters.trace;

import dev.berth.engine.model.Resources;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of a trace. Times are milliseconds on the trace's clock.
 *
 * @param priority null to leave it to its policy
 * @param requests of one replica
 */
public record TraceJob(
    String name,
    String namespace,
    long submitted,
    long runTime,
    int replicas,
    @Nullable Integer priority,
    Map<String, String> labels,
    Resources requests) {
  public static final String TEAM = "berth.dev/team";

  public String team() {
    return labels.getOrDefault(TEAM, namespace);
  }
}
