package dev.berth.adapters.store;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.berth.adapters.report.KebabCased;
import dev.berth.adapters.report.OmitEmpty;
import dev.berth.adapters.report.ShareDocument;
import dev.berth.engine.model.Resources;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job that is over, as the history keeps it and as programs read it. */
public record EndedJob(
    long sequence,
    String namespace,
    @JsonPropertyDescription("Its binding's name.") String name,
    String team,
    int priority,
    int replicas,
    @JsonPropertyDescription("Of one replica, or of one whole set of components.")
        Resources requests,
    @JsonPropertyDescription("Where it ran at its end.") List<ShareDocument> clusters,
    Instant submitted,
    @JsonPropertyDescription("When it last went from waiting to placed; absent if it never did.")
        @Nullable Instant started,
    Instant ended,
    JobOutcome outcome,
    @JsonPropertyDescription("Who submitted it.") @OmitEmpty String caller,
    @OmitEmpty String endedBy) {

  /** Work that failed for good has finished too. */
  public enum JobOutcome implements KebabCased {
    FINISHED,
    CANCELLED
  }
}
