package dev.berth.adapters.store;

import dev.berth.adapters.input.ObjectKey;
import dev.berth.engine.incremental.Reservation;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.WorkloadId;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Objects, reservations and history as rows. */
record Tables(Database database) {
  static final String BY_KEY = " WHERE kind = ? AND api_group = ? AND namespace = ? AND name = ?";

  List<Row> objects() {
    return database.query(
        row ->
            new Row(
                new ObjectKey(
                    row.getString(1), row.getString(2), row.getString(3), row.getString(4)),
                row.getLong(5),
                Objects.requireNonNullElse(row.getBytes(6), new byte[0])),
        "SELECT kind, api_group, namespace, name, version, json FROM objects");
  }

  /**
   * Writes a row, and notes beside it what the history will want to know.
   *
   * @param caller who sent it; empty to keep the last
   * @param started when it went from waiting to placed; null to keep the last
   */
  void put(Row row, String caller, @Nullable Instant started) throws SQLException {
    database.update(
        "INSERT INTO objects VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7, ?8) ON CONFLICT DO UPDATE SET version = ?5, json = ?6,"
            + " caller = iif(?7 = '', caller, ?7), started = coalesce(?8, started)",
        row.key(),
        row.version(),
        row.json(),
        caller,
        started);
  }

  void delete(ObjectKey key) throws SQLException {
    database.update("DELETE FROM objects" + BY_KEY, key);
    if (key.role() == ObjectKey.Role.BINDING) {
      reserve(key.id(), List.of());
    }
  }

  Map<WorkloadId, List<Reservation>> reservations() {
    // Few amounts and times are distinct, and parsing them is most of the work.
    Map<String, Resources> decoded = new HashMap<>();
    Map<String, Instant> times = new HashMap<>();
    return database
        .queryReadable(
            row ->
                Map.entry(
                    new WorkloadId(row.getString(1), row.getString(2)),
                    new Reservation(
                        row.getString(3),
                        decoded.computeIfAbsent(row.getString(4), Tables::decode),
                        row.getInt(5),
                        decoded.computeIfAbsent(row.getString(6), Tables::decode),
                        times.computeIfAbsent(row.getString(7), Instant::parse),
                        time(row, "running"))),
            "SELECT namespace, name, cluster, amounts, units, mark, since, running FROM reservations")
        .stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }

  void reserve(WorkloadId id, List<Reservation> held) throws SQLException {
    database.update(
        "DELETE FROM reservations WHERE namespace = ? AND name = ?", id.namespace(), id.name());
    for (Reservation each : held) {
      database.update(
          "INSERT INTO reservations VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
          id.namespace(),
          id.name(),
          each.cluster(),
          encode(each.amounts()),
          each.units(),
          encode(each.mark()),
          each.since(),
          each.running());
    }
  }

  static @Nullable Instant time(ResultSet row, String column) throws SQLException {
    String text = row.getString(column);
    return text == null ? null : Instant.parse(text);
  }

  /** As a query string, since a resource may be called anything. */
  static String encode(Resources amounts) {
    return amounts.asMap().entrySet().stream()
        .map(
            each ->
                URLEncoder.encode(each.getKey(), StandardCharsets.UTF_8)
                    + "="
                    + each.getValue().canonical())
        .collect(Collectors.joining("&"));
  }

  static Resources decode(String text) {
    return Resources.of(
        Arrays.stream(text.split("&", -1))
            .filter(each -> !each.isEmpty())
            .map(each -> each.split("=", 2))
            .collect(
                Collectors.toMap(
                    each -> URLDecoder.decode(each[0], StandardCharsets.UTF_8),
                    each -> Quantity.parse(each[1]))));
  }

  /** The decision gets the name of the caller who last changed the binding. */
  void remember(Instant time, WorkloadId id, String rules, String placement) throws SQLException {
    database.update(
        "INSERT INTO history SELECT NULL, ?, namespace, name, ?, ?, caller FROM objects" + BY_KEY,
        time,
        rules,
        placement,
        ObjectKey.of(id));
  }

  void forgetAllBut(int newest) throws SQLException {
    database.update(
        "DELETE FROM history WHERE sequence <= (SELECT max(sequence) FROM history) - ?", newest);
  }
}
