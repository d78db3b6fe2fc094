package dev.berth.api.service;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.adapters.apply.Rollout;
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

/** A rollout in the store: a saved plan, and a document with all else. */
final class RolloutFormat {
  /** Raised only when a field goes or changes its meaning. */
  private static final int VERSION = 1;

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
    Integer maxMoves = budget.maxMoves();
    return Json.bytes(
        Json.object(
            out -> {
              out.writeNumberField("version", VERSION);
              out.writeStringField("created", rollout.created().toString());
              out.writeStringField("state", progress.state().name());
              out.writeNumberField("approved", progress.approved());
              out.writeNumberField("done", progress.done());
              Json.strings("reasons", progress.reasons(), out);
              out.writeStringField("replaces", rollout.replaces());
              Json.strings("cordoned", rollout.cordoned(), out);
              Json.strings(
                  "goals", rollout.wanted().goals().stream().map(Goal::toString).toList(), out);
              if (maxMoves != null) {
                out.writeNumberField("maxMoves", maxMoves);
              }
              out.writeNumberField("maxReplicasPerWorkload", budget.replicasPerWorkload());
              out.writeNumberField("maxMovesPerCluster", budget.movesPerCluster());
              out.writeNumberField("minGainPercent", budget.minGainPercent());
              out.writeBooleanField("noDowntime", budget.noDowntime());
              out.writeNumberField(
                  "cooldownSeconds", rollout.wanted().cooldown().length().toSeconds());
            }));
  }

  /** Throws, in one way or another, if the documents are damaged or of a later version. */
  static StoredRollout read(RolloutStore.Documents stored) throws IOException {
    JsonNode fields = new ObjectMapper().readTree(stored.progress());
    if (fields.path("version").asInt() != VERSION) {
      throw new IOException("it is not of version " + VERSION);
    }
    SavedPlan plan = SavedPlan.read("its plan", new ByteArrayInputStream(stored.plan()));
    return new StoredRollout(
        stored.id(),
        Instant.parse(fields.required("created").asText()),
        plan,
        new RebalanceOptions(
            texts(fields, "goals").stream().map(Goal::parse).toList(),
            new Budget(
                fields.has("maxMoves") ? fields.required("maxMoves").asInt() : null,
                fields.required("maxReplicasPerWorkload").asInt(),
                fields.required("maxMovesPerCluster").asInt(),
                fields.required("minGainPercent").asDouble(),
                fields.required("noDowntime").asBoolean()),
            new Cooldown(Duration.ofSeconds(fields.required("cooldownSeconds").asLong()), null)),
        fields.required("replaces").asText(),
        texts(fields, "cordoned"),
        new Rollout(
            plan.waves(),
            fields.required("approved").asInt(),
            fields.required("done").asInt(),
            Rollout.State.valueOf(fields.required("state").asText()),
            texts(fields, "reasons")));
  }

  private static List<String> texts(JsonNode fields, String name) {
    return fields.required(name).valueStream().map(JsonNode::asText).toList();
  }
}
