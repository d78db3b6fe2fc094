package dev.berth.adapters.binding;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.berth.adapters.input.KubeObject;
import dev.berth.engine.incremental.Reservation;
import dev.berth.engine.incremental.Reservations;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Report;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.needs.Field;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What Berth writes beside {@code spec.clusters}, in the same request, so that a successor needs
 * nothing but the binding: the reservations, and the status that may not have followed.
 */
public record PlacementNote(Instant time, String term, List<Reservation> reservations) {
  static final String ANNOTATION = "berth.dev/placement";

  private static final int VERSION = 1;

  /** All of an object's annotations share 256 KiB. */
  private static final int MOST_RESERVATIONS = 150;

  /** Null, which removes an older note, where it would be too long. */
  @Nullable String text(List<Share> clusters) {
    if (reservations.size() > MOST_RESERVATIONS) {
      return null;
    }
    ObjectNode note = JsonNodeFactory.instance.objectNode();
    note.put("version", VERSION).put("for", fingerprint(clusters)).put("time", time.toString());
    if (!term.isEmpty()) {
      note.put("term", term);
    }
    for (Reservation each : reservations) {
      ObjectNode entry = note.withArrayProperty("reserved").addObject();
      entry.put("cluster", each.cluster()).put("units", each.units());
      if (!each.since().truncatedTo(ChronoUnit.SECONDS).equals(time)) {
        entry.put("since", each.since().toString());
      }
      for (String resource : each.amounts().names()) {
        entry
            .withObjectProperty("amounts")
            .put(resource, each.amounts().quantity(resource).canonical());
        entry.withObjectProperty("used").put(resource, each.mark().quantity(resource).canonical());
      }
    }
    return note.toString();
  }

  private static String fingerprint(List<Share> clusters) {
    return Integer.toHexString(
        clusters.stream()
            .map(Share::toString)
            .sorted()
            .collect(Collectors.joining(","))
            .hashCode());
  }

  /** Empty if there is none, or someone else has changed the clusters since. */
  private static Optional<PlacementNote> of(KubeObject binding) {
    Field note = BindingFields.note(binding, ANNOTATION, VERSION);
    if (!note.key("for").text().equals(fingerprint(BindingFields.clusters(binding)))) {
      return Optional.empty();
    }
    String time = note.key("time").text();
    try {
      List<Reservation> reserved = note.key("reserved").items(each -> reservation(each, time));
      return Optional.of(new PlacementNote(Instant.parse(time), note.key("term").text(), reserved));
    } catch (DateTimeParseException damaged) {
      return Optional.empty();
    }
  }

  private static Reservation reservation(Field entry, String time) {
    return new Reservation(
        entry.key("cluster").text(),
        entry.key("amounts").resources(),
        entry.key("units").count(0),
        entry.key("used").resources(),
        Instant.parse(entry.key("since").text(time)));
  }

  /** The binding with the status that its writer did not live to write, if there is one. */
  public static KubeObject completed(KubeObject binding) {
    if (BindingFields.observed(binding)) {
      return binding;
    }
    Instant scheduled = BindingFields.time(binding, "status.lastScheduledTime");
    return of(binding)
        .filter(note -> note.time.isAfter(scheduled))
        .map(
            note ->
                binding
                    .with(note.time.toString(), "status", "lastScheduledTime")
                    .with(note.term.isEmpty() ? null : note.term, "status", BindingFields.TERM))
        .orElse(binding);
  }

  /**
   * What a binding that is seen for the first time may hold beyond its clusters' reports. Without a
   * note, that is all of each recent copy that has not reported healthy.
   *
   * @param overdue a copy that was placed before this, and has been applied, is in the reports
   */
  public static List<Reservation> rebuilt(
      KubeObject binding, Workload workload, Map<String, Cluster> clusters, Instant overdue) {
    Optional<PlacementNote> note = of(binding);
    if (note.isPresent()) {
      return note.get().reservations.stream()
          .filter(
              each ->
                  each.since().isAfter(overdue)
                      || !reports(workload, each.cluster(), Report::applied))
          .map(
              each ->
                  Reservations.runs(workload, each.cluster(), clusters.get(each.cluster()))
                      ? each.runningSince(Reservation.UNDATED)
                      : each)
          .toList();
    }
    Instant scheduled = BindingFields.time(binding, "status.lastScheduledTime");
    Instant since =
        scheduled.equals(Instant.EPOCH)
            ? BindingFields.time(binding, "metadata.creationTimestamp")
            : scheduled;
    List<Reservation> held = new ArrayList<>();
    for (Share share : workload.clusters()) {
      Cluster cluster = clusters.get(share.cluster());
      int units = workload.needs().unitsOf(share.replicas());
      if (cluster != null
          && units > 0
          && !workload.requests().isEmpty()
          && since.isAfter(overdue)
          && !reports(workload, share.cluster(), each -> each.health().equals("Healthy"))) {
        held.add(
            new Reservation(
                share.cluster(),
                workload.sizeOn(cluster).footprint(share.replicas()),
                workload.sizeOn(cluster).unitsRun(units),
                cluster.used(),
                since));
      }
    }
    return held;
  }

  private static boolean reports(Workload workload, String cluster, Predicate<Report> test) {
    return workload.reports().stream()
        .anyMatch(each -> each.cluster().equals(cluster) && test.test(each));
  }
}
