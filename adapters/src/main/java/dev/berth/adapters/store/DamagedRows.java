package dev.berth.adapters.store;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Problem;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps rows that cannot be read out of the catalog. In the file they stay as they are. */
final class DamagedRows {
  private static final Logger LOG = LoggerFactory.getLogger(DamagedRows.class);

  private final NavigableMap<ObjectKey, Damage> found = new ConcurrentSkipListMap<>();
  private final Catalog catalog;

  DamagedRows(Catalog catalog) {
    this.catalog = catalog;
  }

  NavigableMap<ObjectKey, Damage> all() {
    return Collections.unmodifiableNavigableMap(found);
  }

  /** Loads a row, unless the loader refuses it. */
  void load(Row row, Consumer<Row> loader) {
    try {
      loader.accept(row);
    } catch (BadInputException refused) {
      setAside(row, refused);
    }
  }

  /** What loaded rows say. Those that the reader refuses are found by halving, and left out. */
  KubeObjects.Reading read(List<Row> rows, Function<List<KubeObject>, KubeObjects.Reading> reader) {
    try {
      return reader.apply(rows.stream().map(Row::object).toList());
    } catch (BadInputException refused) {
      if (rows.size() == 1) {
        setAside(rows.get(0), refused);
        return new KubeObjects.Reading(List.of(), List.of(), List.of(), List.of());
      }
    }
    KubeObjects.Reading first = read(rows.subList(0, rows.size() / 2), reader);
    KubeObjects.Reading second = read(rows.subList(rows.size() / 2, rows.size()), reader);
    return new KubeObjects.Reading(
        both(first.clusters(), second.clusters()),
        both(first.quotas(), second.quotas()),
        both(first.bindings(), second.bindings()),
        both(first.warnings(), second.warnings()));
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private void setAside(Row row, BadInputException refused) {
    Problem problem = refused.problems().get(0);
    Damage damage =
        new Damage(row.key(), row.version(), (problem.field() + " " + problem.message()).strip());
    catalog.remove(row.key());
    found.put(row.key(), damage);
    LOG.error("{}", damage);
  }

  /** A row with only the names of a damaged one, by which to delete it; null if there is none. */
  @Nullable Row placeholder(ObjectKey key) {
    Damage damage = found.get(key);
    if (damage == null) {
      return null;
    }
    String apiVersion = key.group().isEmpty() ? "v1" : key.group() + "/v1";
    return new Row(
        key,
        damage.version(),
        KubeObject.served(Map.of("apiVersion", apiVersion, "kind", key.kind())).json());
  }

  /** Deletes the damaged ones among rows that are to be written, with what belongs to them. */
  void delete(Collection<ObjectKey> keys, Tables tables) throws SQLException {
    for (ObjectKey key : keys) {
      if (found.containsKey(key)) {
        tables.delete(key);
      }
    }
  }

  /** Once that is written. */
  void forget(Collection<ObjectKey> keys) {
    keys.forEach(found::remove);
  }
}
