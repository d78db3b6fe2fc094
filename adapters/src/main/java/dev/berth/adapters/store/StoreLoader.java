package dev.berth.adapters.store;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.TemplateSummary;
import dev.berth.adapters.loop.Change;
import dev.berth.engine.incremental.Reservation;
import dev.berth.engine.model.WorkloadId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Fills the catalog from the tables at the start. */
record StoreLoader(Tables tables, Catalog catalog, DamagedRows damaged) {
  /** Gives what the loop must hear of the stored objects. */
  List<Change> load(Function<List<KubeObject>, KubeObjects.Reading> reader) {
    Map<WorkloadId, List<Reservation>> reservations = tables.reservations();
    // Bindings last, since they may need their templates.
    tables.objects().stream()
        .sorted(Comparator.comparing(row -> row.key().role() == ObjectKey.Role.BINDING))
        .forEach(row -> damaged.load(row, this::loadRow));
    Set<ObjectKey.Role> planned =
        EnumSet.of(ObjectKey.Role.CLUSTER, ObjectKey.Role.QUOTA, ObjectKey.Role.BINDING);
    List<Row> rows =
        catalog.rows.values().stream().filter(row -> planned.contains(row.key().role())).toList();
    List<Change> changes =
        new ArrayList<>(
            damaged.read(rows, objects -> asChanges(reader.apply(objects), reservations)));
    // A report may have been stored that no reservation has been credited with yet.
    changes.sort(Comparator.comparing(each -> each instanceof Change.ClusterReported));
    return changes;
  }

  private List<Change> asChanges(
      KubeObjects.Reading reading, Map<WorkloadId, List<Reservation>> reservations) {
    List<Change> changes = new ArrayList<>();
    for (KubeObjects.Bound each : reading.bindings()) {
      List<Reservation> held = reservations.getOrDefault(each.workload().id(), List.of());
      changes.add(new Change.BindingSet(catalog.stored(each), Change.Urgency.BACKGROUND, held));
    }
    reading.quotas().forEach(each -> changes.add(new Change.QuotaSet(each)));
    reading
        .clusters()
        .forEach(each -> changes.add(new Change.ClusterReported(each, Instant.EPOCH)));
    return changes;
  }

  /**
   * An earlier release noted no facts on a binding, so they are taken from its template. It also
   * kept the name that it made of a {@code generateName} only in the key.
   */
  private void loadRow(Row row) {
    KubeObject stored = row.object();
    KubeObject object = stored.unnamed() ? stored.named(row.key().name()) : stored;
    Row template =
        row.key().role() == ObjectKey.Role.BINDING && !TemplateSummary.hasFacts(object)
            ? catalog.row(object.resource())
            : null;
    TemplateSummary summary =
        template == null ? TemplateSummary.BLANK : TemplateSummary.of(template.object());
    if (summary.facts().isEmpty() && summary.ending().isEmpty()) {
      catalog.put(
          stored.unnamed() ? new Row(row.key(), row.version(), object.json()) : row, object);
    } else {
      KubeObject described = summary.describe(object);
      catalog.put(new Row(row.key(), row.version(), described.json()), described);
    }
  }
}
