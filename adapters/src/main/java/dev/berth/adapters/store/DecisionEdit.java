package dev.berth.adapters.store;

import dev.berth.adapters.binding.BindingsWriter;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.loop.FleetState;
import dev.berth.adapters.loop.Store.Commit;
import dev.berth.adapters.loop.Store.Write;
import dev.berth.engine.incremental.Reservation;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one commit of the loop's decisions changes in the store, as {@link Edit} is a request's. */
final class DecisionEdit {
  private final Catalog catalog;
  private final Commit commit;
  private final long versionBefore;
  private final List<KubeObject> bindings = new ArrayList<>();
  private final Map<Row, Write> changed = new LinkedHashMap<>();
  private final Map<WorkloadId, List<Reservation>> reservations;

  DecisionEdit(Catalog catalog, Commit commit, long versionBefore, FleetState state, Instant now) {
    this.catalog = catalog;
    this.commit = commit;
    this.versionBefore = versionBefore;
    reservations = new TreeMap<>(commit.credited());
    reservations.keySet().removeIf(id -> catalog.row(ObjectKey.of(id)) == null);
    BindingsWriter writer = new BindingsWriter(commit.plan());
    for (Write write : standing()) {
      Decision decision = write.decision();
      Row old = Objects.requireNonNull(catalog.row(ObjectKey.of(write.id())));
      KubeObject binding =
          Evictions.advanced(
              writer.after(old.object().toWrite(decision.workload()), decision),
              write.evictions(),
              commit.time());
      // A least run time counts from the start, which the writer has no clock to date.
      if (decision.changed() && (commit.reviewed() || !decision.workload().running())) {
        binding = KubeObjects.scheduledAt(binding, now);
      }
      byte[] json = binding.json();
      bindings.add(binding);
      if (!Arrays.equals(json, old.json()) || suspendsOrResumes(decision, state)) {
        changed.put(new Row(old.key(), version() + 1, json), write);
      }
      if (changesReservations(write)) {
        reservations.put(write.id(), write.reservations());
      }
    }
  }

  /** The writes that no request has overtaken, and that rely on none that has been. */
  private List<Write> standing() {
    Set<Object> brokenGangs =
        commit.writes().stream()
            .filter(each -> !isCurrent(each))
            .flatMap(each -> Stream.ofNullable(each.gang()))
            .collect(Collectors.toSet());
    Predicate<Write> stands = each -> isCurrent(each) && !brokenGangs.contains(each.gang());
    List<Write> current = commit.writes().stream().filter(stands).toList();
    // Others may count on the room that a running binding was to give up.
    boolean undermined =
        commit.writes().stream()
            .filter(stands.negate())
            .anyMatch(each -> each.decision().changed() && each.workload().running());
    return undermined || (commit.preempts() && current.size() < commit.writes().size())
        ? List.of()
        : current;
  }

  private boolean isCurrent(Write write) {
    Row row = catalog.row(ObjectKey.of(write.id()));
    return row != null && row.version() == write.version();
  }

  private static boolean changesReservations(Write write) {
    Decision decision = write.decision();
    return decision.workload().running()
        ? decision.changed() || decision.workload().runningNeeds() != null
        : !write.reservations().isEmpty();
  }

  /** That belongs in the history, though the request has written all that it changes. */
  private static boolean suspendsOrResumes(Decision now, FleetState state) {
    FleetState.Entry entry = state.bindings().get(now.workload().id());
    Decision last = entry == null ? null : entry.decision();
    return last != null
        && (last.status() == Status.SUSPENDED) != (now.status() == Status.SUSPENDED);
  }

  /** The bindings of the writes that stand, as they are afterwards. */
  List<KubeObject> bindings() {
    return bindings;
  }

  boolean isEmpty() {
    return changed.isEmpty() && reservations.isEmpty();
  }

  long version() {
    return versionBefore + changed.size();
  }

  void write(Tables tables) throws SQLException {
    for (Map.Entry<Row, Write> each : changed.entrySet()) {
      Decision decision = each.getValue().decision();
      boolean starts = !decision.workload().running() && !decision.clusters().isEmpty();
      tables.put(each.getKey(), "", starts ? commit.time().truncatedTo(ChronoUnit.MILLIS) : null);
      tables.remember(
          commit.time(), each.getKey().key().id(), commit.rules(), PastDecision.json(decision));
    }
    for (Map.Entry<WorkloadId, List<Reservation>> each : reservations.entrySet()) {
      tables.reserve(each.getKey(), each.getValue());
    }
  }

  /** Only once it is written. */
  void book() {
    changed.keySet().forEach(catalog::replace);
  }
}
