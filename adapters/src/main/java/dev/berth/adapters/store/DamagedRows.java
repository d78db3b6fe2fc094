package dev.berth.adapters.store;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.input.Problem;
import dev.berth.engine.model.Parallel;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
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

  /** A thread holds no more rows than this as trees. */
  private static final int SLICE = 1000;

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

  /**
   * What loaded rows say. The reader is given slices, several at once, so it must change nothing.
   */
  <T> List<T> read(List<Row> rows, Function<List<KubeObject>, List<T>> reader) {
    Map<Row, BadInputException> refusals =
        new ConcurrentSkipListMap<>(Comparator.comparing(Row::key));
    List<T> said =
        Parallel.inSlices(rows, SLICE, slice -> read(slice, reader, refusals)).stream()
            .flatMap(List::stream)
            .toList();
    refusals.forEach(this::setAside);
    return said;
  }

  /** Rows that the reader refuses are found by halving, and left out. */
  private static <T> List<T> read(
      List<Row> rows,
      Function<List<KubeObject>, List<T>> reader,
      Map<Row, BadInputException> refusals) {
    try {
      return reader.apply(rows.stream().map(Row::object).toList());
    } catch (BadInputException refused) {
      if (rows.size() == 1) {
        refusals.put(rows.get(0), refused);
        return List.of();
      }
    }
    return Stream.of(rows.subList(0, rows.size() / 2), rows.subList(rows.size() / 2, rows.size()))
        .flatMap(half -> read(half, reader, refusals).stream())
        .toList();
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
