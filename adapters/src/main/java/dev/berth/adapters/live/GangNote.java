package dev.berth.adapters.live;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.MergePatch;
import dev.berth.adapters.input.KubeObject;
import dev.berth.engine.needs.Field;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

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
  private static final int UID_LENGTH = 8;

  static GangNote start(Instant time, Collection<KubeObject> members) {
    return new GangNote(time, members.stream().map(GangNote::shortUid).toList());
  }

  static GangNote stop(Instant time) {
    return new GangNote(time, List.of());
  }

  MergePatch addedTo(MergePatch patch) {
    ObjectNode note =
        JsonNodeFactory.instance.objectNode().put("version", VERSION).put("time", time.toString());
    started.forEach(uid -> note.withArrayProperty("started").add(uid));
    return patch.withAnnotation(ANNOTATION, note.toString());
  }

  /** Also puts back the note that the binding had. */
  static MergePatch restoredBy(MergePatch patch, KubeObject before) {
    return patch.withAnnotationOf(before, ANNOTATION);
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
    Field note = BindingFields.note(binding, ANNOTATION, VERSION);
    try {
      return Optional.of(
          new GangNote(Instant.parse(note.key("time").text()), note.key("started").texts()));
    } catch (DateTimeParseException absentOrDamaged) {
      return Optional.empty();
    }
  }

  private static String shortUid(KubeObject binding) {
    String uid = binding.at("metadata.uid").text();
    return uid.substring(0, Math.min(UID_LENGTH, uid.length()));
  }
}
