package dev.berth.adapters.store;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.input.document.Limits;
import dev.berth.adapters.loop.Change;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The rows that one request changes, and what the loop must hear of that. */
final class Edit {
  private final Catalog catalog;
  private final List<KubeObject> gone;
  private final KubeObjects.Reading reading;
  private final Map<ObjectKey, KubeObject> objects = new TreeMap<>();
  private final Map<ObjectKey, Row> rows = new TreeMap<>();
  private final Set<ObjectKey> sent = new TreeSet<>();
  private final Set<ObjectKey> affected;
  private final List<Applied.Outcome> outcomes = new ArrayList<>();
  private final List<KubeObjects.Bound> asked;
  private long version;

  Edit(
      Catalog catalog,
      List<KubeObject> arriving,
      List<KubeObject> gone,
      KubeObjects.Reading reading,
      long version) {
    this.catalog = catalog;
    this.gone = gone;
    this.reading = reading;
    this.version = version;
    affected = catalog.affectedBy(arriving, gone);
    arriving.forEach(each -> objects.put(each.key(), each));
    sent.addAll(objects.keySet());
    reading.bindings().forEach(each -> objects.put(each.binding().key(), each.binding()));
    objects.forEach(this::consider);
    gone.forEach(each -> outcomes.add(new Applied.Outcome(each.key(), Applied.Result.DELETED)));
    asked =
        reading.bindings().stream()
            .filter(
                each ->
                    rows.containsKey(each.binding().key())
                        || sent.contains(each.binding().key())
                        || sent.contains(each.binding().resource()))
            .toList();
  }

  private void consider(ObjectKey key, KubeObject object) {
    Row old = catalog.row(key);
    byte[] json = object.json();
    boolean same =
        old != null && (Arrays.equals(json, old.json()) || sameButForParents(object, old));
    // An export must be readable. It lists a Cluster's Nodes apart.
    if (json.length > Limits.OBJECT_SIZE
        && key.role() != ObjectKey.Role.CLUSTER
        && (old == null || old.json().length <= Limits.OBJECT_SIZE)) {
      String why =
          "would be stored larger than the limit of " + (Limits.OBJECT_SIZE >> 20) + " MiB";
      throw new BadInputException(List.of(new Problem("", key.toString(), "", why)));
    }
    // The loop takes new facts only with a new version.
    if (!same || (key.role() == ObjectKey.Role.BINDING && affected.contains(object.resource()))) {
      rows.put(key, new Row(key, ++version, json));
    }
    if (sent.contains(key)) {
      outcomes.add(
          new Applied.Outcome(
              key,
              same
                  ? Applied.Result.UNCHANGED
                  : old == null ? Applied.Result.CREATED : Applied.Result.UPDATED));
    }
  }

  /**
   * A dependency that is made again lacks the copies of its parents' clusters, which only a
   * decision writes.
   */
  private static boolean sameButForParents(KubeObject object, Row old) {
    if (!object.at("spec.requiredBy").present()) {
      return false;
    }
    KubeObject was = old.object();
    return Catalog.parentsOf(object).equals(Catalog.parentsOf(was))
        && Arrays.equals(
            object.with(was.at("spec.requiredBy").value(), "spec", "requiredBy").json(),
            old.json());
  }

  boolean isEmpty() {
    return rows.isEmpty() && gone.isEmpty();
  }

  /** Of the rows that it writes or deletes. */
  List<ObjectKey> keys() {
    return Stream.concat(rows.keySet().stream(), deleted().stream()).toList();
  }

  List<ObjectKey> deleted() {
    return gone.stream().map(KubeObject::key).toList();
  }

  long version() {
    return version;
  }

  Applied preview() {
    return Applied.preview(
        outcomes, asked.stream().map(KubeObjects.Bound::workload).toList(), reading.warnings());
  }

  void write(Tables tables, String caller) throws SQLException {
    for (KubeObject each : gone) {
      tables.delete(each.key());
    }
    for (Row row : rows.values()) {
      tables.put(row, caller, null);
    }
  }

  /** Once it is written. */
  void book() {
    gone.forEach(each -> catalog.remove(each.key()));
    rows.forEach((key, row) -> catalog.put(row, Objects.requireNonNull(objects.get(key))));
  }

  /** Once it is booked. A cluster that is sent unchanged has still reported. */
  List<Change> changes(Instant now) {
    List<Change> changes = new ArrayList<>();
    for (KubeObject each : gone) {
      ObjectKey key = each.key();
      switch (key.role()) {
        case CLUSTER -> changes.add(new Change.ClusterRemoved(key.name()));
        case QUOTA -> changes.add(new Change.QuotaRemoved(key.namespace(), key.name()));
        case BINDING -> changes.add(new Change.BindingRemoved(key.id()));
        case POLICY, PRIORITY_CLASS, DEFINITION, TEMPLATE -> {}
      }
    }
    reading.clusters().forEach(each -> changes.add(new Change.ClusterReported(each, now)));
    reading.quotas().forEach(each -> changes.add(new Change.QuotaSet(each)));
    asked.forEach(each -> changes.add(catalog.asked(each)));
    return changes;
  }
}
