package dev.berth.api.service;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.berth.adapters.apply.Rollout;
import dev.berth.adapters.report.Choices;
import dev.berth.adapters.report.OmitEmpty;
import dev.berth.adapters.report.OperationDocument;
import dev.berth.adapters.report.WaveDocument;
import dev.berth.engine.rebalance.Goal;
import java.time.Instant;
import java.util.List;

/** A rollout, for programs to read. */
public record RolloutDocument(
    String id,
    @Choices({"rebalance", "undo"}) String kind,
    Instant created,
    Rollout.State state,
    List<String> goals,
    int waves,
    @JsonPropertyDescription("How many waves may run.") int approved,
    @JsonPropertyDescription("How many waves have been committed.") int done,
    @JsonPropertyDescription("What the next wave waits for, or why it is stale or cancelled.")
        List<String> reasons,
    @JsonPropertyDescription("The clusters that it cordoned or, for an undo, uncordons.")
        List<String> cordoned,
    @JsonPropertyDescription("The rollout that it undoes, or whose remainder it is.") @OmitEmpty
        String replaces) {
  private static final int REASONS_SHOWN = 20;

  /** With its plan, as that was reviewed. */
  public record ReviewedRollout(
      @JsonUnwrapped RolloutDocument rollout,
      @AnyOf({OperationDocument.class, UndoDocument.class}) Object result) {}

  record UndoDocument(List<String> notes, List<WaveDocument> waves) {}

  public static RolloutDocument of(StoredRollout rollout) {
    Rollout progress = rollout.progress();
    return new RolloutDocument(
        rollout.id(),
        rollout.plan().command(),
        rollout.created(),
        progress.state(),
        mapped(rollout.wanted().goals(), Goal::toString),
        progress.waves().size(),
        progress.approved(),
        progress.done(),
        progress.reasons().stream().limit(REASONS_SHOWN).toList(),
        rollout.cordoned(),
        rollout.replaces());
  }
}
