package dev.berth.api.service;

import static dev.berth.adapters.report.ListViews.mapped;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.apply.Rollout;
import dev.berth.adapters.report.Json;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.adapters.store.RolloutStore;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.Cooldown;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rebalance.RebalanceOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A rollout in the store: a saved plan, and a document with all else. */
final class RolloutFormat {
  /** Raised only when a field goes or changes its meaning. */
  private static final int VERSION = 1;

  private record ProgressFields(
      int version,
      String created,
      String state,
      int approved,
      int done,
      List<String> reasons,
      String replaces,
      List<String> cordoned,
      List<String> goals,
      @Nullable Integer maxMoves,
      int maxReplicasPerWorkload,
      int maxMovesPerCluster,
      double minGainPercent,
      boolean noDowntime,
      long cooldownSeconds) {}

  private RolloutFormat() {}

  static RolloutStore.Documents documents(StoredRollout rollout) {
    ByteArrayOutputStream plan = new ByteArrayOutputStream();
    try {
      rollout.plan().write(plan);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return new RolloutStore.Documents(rollout.id(), plan.toByteArray(), progress(rollout));
  }

  static byte[] progress(StoredRollout rollout) {
    Rollout progress = rollout.progress();
    Budget budget = rollout.wanted().budget();

    return Json.bytes(
        new ProgressFields(
            VERSION,
            rollout.created().toString(),
            progress.state().name(),
            progress.approved(),
            progress.done(),
            progress.reasons(),
            rollout.replaces(),
            rollout.cordoned(),
            mapped(rollout.wanted().goals(), Goal::toString),
            budget.maxMoves(),
            budget.replicasPerWorkload(),
            budget.movesPerCluster(),
            budget.minGainPercent(),
            budget.noDowntime(),
            rollout.wanted().cooldown().length().toSeconds()));
  }

  /** Throws, in one way or another, if the documents are damaged or of a later version. */
  static StoredRollout read(RolloutStore.Documents stored) throws IOException {
    if (!(Json.MAPPER.readTree(stored.progress()) instanceof ObjectNode tree)
        || tree.path("version").asInt() != VERSION) {
      throw new IOException("it is not of version " + VERSION);
    }
    // The one field that may be missing.
    tree.putIfAbsent("maxMoves", tree.nullNode());
    ProgressFields fields =
        Json.MAPPER
            .readerFor(ProgressFields.class)
            .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .readValue(tree);
    SavedPlan plan = SavedPlan.read("its plan", new ByteArrayInputStream(stored.plan()));
    return new StoredRollout(
        stored.id(),
        Instant.parse(fields.created),
        plan,
        new RebalanceOptions(
            fields.goals.stream().map(Goal::parse).toList(),
            new Budget(
                fields.maxMoves,
                fields.maxReplicasPerWorkload,
                fields.maxMovesPerCluster,
                fields.minGainPercent,
                fields.noDowntime),
            new Cooldown(Duration.ofSeconds(fields.cooldownSeconds), null)),
        Objects.requireNonNull(fields.replaces),
        List.copyOf(fields.cordoned),
        new Rollout(
            plan.waves(),
            fields.approved,
            fields.done,
            Rollout.State.valueOf(fields.state),
            fields.reasons));
  }
}
