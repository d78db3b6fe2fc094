package dev.berth.api.service;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.berth.adapters.failover.DrillDocument;
import dev.berth.adapters.report.Choices;
import dev.berth.adapters.report.OmitEmpty;
import dev.berth.adapters.report.OperationDocument;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job, for programs to read. */
public record JobDocument(
    String id,
    @Choices({"rebalance", "drill"}) String kind,
    Instant created,
    Job.State state,
    @JsonPropertyDescription("Bindings placed for a rebalance, and losses tried for a drill.")
        JobProgress progress,
    @OmitEmpty String error,
    @JsonPropertyDescription("The waves of a rebalance that have been committed.") @OmitEmpty
        List<Integer> appliedWaves,
    @JsonPropertyDescription("What the command of its kind writes with -o json.")
        @AnyOf({OperationDocument.class, DrillDocument.class})
        @Nullable Object result) {
  record JobProgress(int done, int total) {}
}
