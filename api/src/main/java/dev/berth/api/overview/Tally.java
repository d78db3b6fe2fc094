package dev.berth.api.overview;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.berth.engine.plan.Decision;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

/** Counts workloads by state, and those that wait by cause. */
final class Tally {
  private static final int MOST_CAUSES = 20;

  private record Cause(String cause, String rule) {}

  private final int[] byState = new int[WorkloadState.values().length];
  private final Map<Cause, Integer> byCause = new HashMap<>();

  @SuppressWarnings("EnumOrdinal")
  void add(Decision decision) {
    WorkloadState state = WorkloadState.of(decision);
    byState[state.ordinal()]++;
    if (state == WorkloadState.PENDING || state == WorkloadState.PARTIAL) {
      byCause.merge(new Cause(decision.cause(), decision.rule()), 1, Integer::sum);
    }
  }

  @SuppressWarnings("EnumOrdinal")
  void writeStates(JsonGenerator out) throws IOException {
    out.writeObjectFieldStart("states");
    for (WorkloadState state : WorkloadState.values()) {
      out.writeNumberField(state.word(), byState[state.ordinal()]);
    }
    out.writeEndObject();
  }

  /** The commonest, first. */
  void writeCauses(JsonGenerator out) throws IOException {
    Comparator<Map.Entry<Cause, Integer>> order =
        Map.Entry.<Cause, Integer>comparingByValue()
            .reversed()
            .thenComparing(each -> each.getKey().cause)
            .thenComparing(each -> each.getKey().rule);
    out.writeArrayFieldStart("causes");
    for (Map.Entry<Cause, Integer> each :
        byCause.entrySet().stream().sorted(order).limit(MOST_CAUSES).toList()) {
      out.writeStartObject();
      out.writeStringField("cause", each.getKey().cause);
      out.writeStringField("rule", each.getKey().rule);
      out.writeNumberField("workloads", each.getValue());
      out.writeEndObject();
    }
    out.writeEndArray();
  }
}
