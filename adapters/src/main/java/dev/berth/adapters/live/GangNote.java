package dev.berth.adapters.live;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.input.KubeObject;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What Berth notes on a gang's member in the request that starts or stops it. It tells a gang whose
 * writes were cut off from one that has gained a member, or has had one evicted.
 *
 * @param started the members that start together, by the first characters of their uids; none for a
 *     stop
 */
record GangNote(Instant time, List<String> started) {
  private static final String ANNOTATION = "berth.dev/gang-write";
  private static final int VERSION = 1;
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int UID_LENGTH = 8;

  static GangNote start(Instant time, Collection<KubeObject> members) {
    return new GangNote(time, members.stream().map(GangNote::shortUid).toList());
  }

  static GangNote stop(Instant time) {
    return new GangNote(time, List.of());
  }

  Map<String, Object> addedTo(Map<String, Object> patch) {
    ObjectNode note = JSON.createObjectNode().put("version", VERSION).put("time", time.toString());
    started.forEach(uid -> note.withArrayProperty("started").add(uid));
    return annotated(patch, note.toString());
  }

  /** Also puts back the note that the binding had. */
  static Map<String, Object> restoredBy(Map<String, Object> patch, KubeObject before) {
    return annotated(patch, before.at("metadata.annotations").key(ANNOTATION).value());
  }

  private static Map<String, Object> annotated(Map<String, Object> patch, @Nullable Object text) {
    Map<String, Object> all = new HashMap<>(patch);
    Map<Object, @Nullable Object> metadata = copy(all.get("metadata"));
    Map<Object, @Nullable Object> annotations = copy(metadata.get("annotations"));
    annotations.put(ANNOTATION, text);
    metadata.put("annotations", annotations);
    all.put("metadata", metadata);
    return all;
  }

  /** With its nulls, which delete in a merge patch. */
  private static Map<Object, @Nullable Object> copy(@Nullable Object map) {
    return map instanceof Map<?, ?> entries ? new HashMap<>(entries) : new HashMap<>();
  }

  /** Whether a member with no cluster was to start, or was stopped, with one that runs. */
  static boolean torn(KubeObject waiting, KubeObject running) {
    Instant scheduled = BindingFields.time(waiting, "status.lastScheduledTime");
    return of(waiting)
            .filter(own -> own.started.isEmpty() && !scheduled.isAfter(own.time))
            .isPresent()
        || of(running)
            .filter(
                peer -> peer.started.contains(shortUid(waiting)) && scheduled.isBefore(peer.time))
            .isPresent();
  }

  /** Empty if there is none that this version can read. */
  private static Optional<GangNote> of(KubeObject binding) {
    try {
      JsonNode note = JSON.readTree(binding.at("metadata.annotations").key(ANNOTATION).text());
      return note.path("version").asInt() != VERSION
          ? Optional.empty()
          : Optional.of(
              new GangNote(
                  Instant.parse(note.path("time").asText()),
                  note.path("started").valueStream().map(JsonNode::asText).toList()));
    } catch (JsonProcessingException | DateTimeParseException damaged) {
      return Optional.empty();
    }
  }

  private static String shortUid(KubeObject binding) {
    String uid = binding.at("metadata.uid").text();
    return uid.substring(0, Math.min(UID_LENGTH, uid.length()));
  }
}
