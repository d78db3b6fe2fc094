package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.BindingPatches;
import dev.berth.adapters.binding.Handover;
import dev.berth.adapters.binding.ScheduledCondition;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.kube.RateLimit;
import dev.berth.adapters.loop.Store;
import dev.berth.adapters.loop.Stored;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Writes one batch, in karmada-scheduler's protocol. */
final class BatchWriter {
  /** What all batches share. */
  record Desk(
      ControlPlane plane,
      RateLimit limit,
      ExecutorService hands,
      ObjectCache objectCache,
      EventRecorder events,
      Retries retries,
      Meters meters,
      Clock clock) {}

  private final Desk desk;
  private final Store.Commit commit;
  private final BooleanSupplier leading;
  private final BooleanSupplier mayBegin;
  private final Map<WorkloadId, BindingEdit> edits = new ConcurrentHashMap<>();

  /** Those that stand as decided, with why they were refused or else nothing. */
  private final Map<WorkloadId, String> outcomes = new ConcurrentHashMap<>();

  /** What was to be freed and has not been. */
  private final Set<String> withheld = ConcurrentHashMap.newKeySet();

  private volatile @Nullable String cutOff;

  /**
   * Prepares to write.
   *
   * @param leading asked before every request
   * @param mayBegin asked before every binding; those that are left are planned again
   */
  BatchWriter(Desk desk, Store.Commit commit, BooleanSupplier leading, BooleanSupplier mayBegin) {
    this.desk = desk;
    this.commit = commit;
    this.leading = leading;
    this.mayBegin = mayBegin;
  }

  /** Why it could not go on; null if it could. */
  @Nullable String cutOff() {
    return cutOff;
  }

  /** As {@link Store#commit}. */
  Map<WorkloadId, Stored> write() {
    List<Store.Write> due = new ArrayList<>();
    for (Store.Write write : commit.writes()) {
      Interpreter.View view = desk.objectCache.current(write);
      boolean held = write.decision().status() == Status.SUSPENDED;
      if (view != null
          && (!view.own() || view.workload().suspended() || (held && view.fault().isEmpty()))
          && !write.decision().changed()) {
        outcomes.put(view.workload().id(), "");
      } else {
        due.add(write);
      }
    }
    try {
      for (List<WriteOrder.Chain> round : WriteOrder.of(due, commit.clusters())) {
        round.stream()
            .map(chain -> CompletableFuture.runAsync(() -> write(chain), desk.hands))
            .toList()
            .forEach(done -> done.exceptionally(this::fail).join());
      }
      return stored();
    } finally {
      // What was written and is no outcome, such as half a move, counts as someone else's change.
      desk.objectCache.release(
          edits.keySet(),
          edits.entrySet().stream()
              .flatMap(
                  each ->
                      Stream.of(
                          outcomes.containsKey(each.getKey()) ? null : each.getValue().binding,
                          each.getValue().newer))
              .filter(Objects::nonNull)
              .toList());
    }
  }

  private @Nullable Void fail(Throwable fault) {
    LoggerFactory.getLogger(BatchWriter.class).error("a fault in Berth", fault);
    cutOff = fault.toString();
    return null;
  }

  private Map<WorkloadId, Stored> stored() {
    Map<WorkloadId, Stored> written =
        desk.objectCache.wrote(
            edits.entrySet().stream()
                .filter(each -> each.getValue().written && outcomes.containsKey(each.getKey()))
                .map(each -> each.getValue().binding)
                .toList());
    Map<WorkloadId, Stored> stored = new HashMap<>();
    for (Store.Write write : commit.writes()) {
      Workload planned = write.decision().workload();
      String refusal = outcomes.get(planned.id());
      if (refusal != null) {
        Stored now = written.get(planned.id());
        stored.put(
            planned.id(),
            now == null
                ? new Stored(
                    planned.toBuilder().runningNeeds(null).build(), write.version(), refusal)
                : new Stored(now.workload(), now.version(), refusal));
      }
    }
    return stored;
  }

  private void write(WriteOrder.Chain chain) {
    boolean sound = Collections.disjoint(chain.takes, withheld);
    List<Store.Write> gangs =
        chain.steps.stream()
            .map(WriteOrder.Step::write)
            .filter(each -> each.gang() != null)
            .toList();
    // A gang is begun only if all of it is as planned, and then does not yield its turn.
    sound =
        sound
            && (gangs.isEmpty()
                || (mayBegin.getAsBoolean()
                    && gangs.stream().allMatch(each -> desk.objectCache.current(each) != null)));
    for (WriteOrder.Step step : chain.steps) {
      sound =
          sound && cutOff == null && (!gangs.isEmpty() || mayBegin.getAsBoolean()) && write(step);
    }
    if (!sound) {
      withheld.addAll(chain.frees);
      gangs.stream()
          .filter(each -> !each.decision().workload().running())
          .collect(Collectors.groupingBy(each -> Objects.requireNonNull(each.gang())))
          .values()
          .forEach(this::takeBackUnlessWhole);
    }
  }

  /** A control plane has no transaction, so the members that were started are stopped again. */
  private void takeBackUnlessWhole(List<Store.Write> starts) {
    List<Decision> members = starts.stream().map(Store.Write::decision).toList();
    List<Decision> started =
        members.stream().filter(each -> "".equals(outcomes.get(each.workload().id()))).toList();
    if (started.size() == members.size()) {
      return;
    }
    String refusal =
        members.stream()
            .map(each -> each.workload().id())
            .filter(id -> !outcomes.getOrDefault(id, "").isEmpty())
            .map(id -> "its gang starts whole, and " + id + " was refused: " + outcomes.get(id))
            .findFirst()
            .orElse("");
    Instant now = desk.clock.instant().truncatedTo(ChronoUnit.SECONDS);
    for (Decision member : started) {
      WorkloadId id = member.workload().id();
      BindingEdit edit = Objects.requireNonNull(edits.get(id));
      if (succeeded(edit, edit.patch(binding -> BindingPatches.withdrawn()))) {
        outcomes.remove(id);
        String why = refusal.isEmpty() ? "its gang changed while it was being started" : refusal;
        report(edit, member, new ScheduledCondition(ScheduledCondition.ERROR, why), null, now);
      }
    }
    // They wait for the refused member's next try, which plans them too.
    if (!refusal.isEmpty()) {
      members.forEach(each -> outcomes.putIfAbsent(each.workload().id(), refusal));
    }
  }

  /** Whether the binding now has the clusters that later writes count on. */
  private boolean write(WriteOrder.Step step) {
    Decision decision = step.write().decision();
    WorkloadId id = decision.workload().id();
    ObjectCache.Claim claim = desk.objectCache.claim(step.write());
    if (claim == null || outcomes.containsKey(id)) {
      return false;
    }
    BindingEdit edit =
        edits.computeIfAbsent(
            id, first -> new BindingEdit(desk.plane, desk.limit, leading, claim.binding()));
    Instant now = desk.clock.instant().truncatedTo(ChronoUnit.SECONDS);
    String fault = claim.view().fault();
    if (!fault.isEmpty()) {
      // One that is settled is none the worse for it.
      boolean settled = BindingFields.observed(edit.binding);
      if (!settled) {
        report(edit, decision, new ScheduledCondition(ScheduledCondition.ERROR, fault), null, now);
      }
      outcomes.put(id, settled ? "" : fault);
      return true;
    }
    if (step.leaving()) {
      // A reviewed move keeps its old copies until Karmada evicts them.
      if (commit.reviewed() || succeeded(edit, edit.patch(binding -> leaving(decision)))) {
        return true;
      }
      return refused(edit, decision, now);
    }
    BindingEdit.PatchResult result = edit.patch(binding -> main(binding, step.write(), now));
    if (!succeeded(edit, result)) {
      return refused(edit, decision, now);
    }
    outcomes.put(id, "");
    if (report(edit, decision, ScheduledCondition.of(decision), null, now)) {
      desk.retries.forget(id);
    }
    return true;
  }

  /** Deals with a patch that failed, and gives false. */
  private boolean refused(BindingEdit edit, Decision decision, Instant now) {
    if (edit.last == BindingEdit.PatchResult.REFUSED) {
      ScheduledCondition refusal = edit.failure;
      WorkloadId id = decision.workload().id();
      // On a running binding, another term's name would hide a change to the one in use.
      String term = decision.workload().running() ? null : decision.term();
      if (!commit.reviewed() && report(edit, decision, refusal, term, now)) {
        desk.retries.refused(id);
      }
      if (!commit.reviewed()) {
        outcomes.put(id, refusal.message());
      }
    }
    return false;
  }

  private Map<String, Object> main(KubeObject binding, Store.Write write, Instant now) {
    Decision decision = write.decision();
    return commit.reviewed() && decision.changed()
        ? Handover.patch(
            binding, decision, write.reservations(), decision.workload().purgesDirectly(), now)
        : BindingPatches.main(binding, decision, write.reservations(), now);
  }

  /** Keeps only what the binding has both before and after. */
  private static Map<String, Object> leaving(Decision decision) {
    List<Share> kept = new ArrayList<>();
    for (Share before : decision.workload().clusters()) {
      decision.clusters().stream()
          .filter(after -> after.cluster().equals(before.cluster()))
          .forEach(after -> kept.add(after.replicas() < before.replicas() ? after : before));
    }
    return Map.of(
        "spec",
        Map.of("clusters", BindingPatches.targets(decision.toBuilder().clusters(kept).build())));
  }

  /** Writes the status, and says whether it could. If not, the binding is looked at again. */
  private boolean report(
      BindingEdit edit,
      Decision decision,
      ScheduledCondition outcome,
      @Nullable String term,
      Instant now) {
    boolean attempt =
        !outcome.holds()
            || BindingPatches.places(decision)
            || !BindingFields.condition(edit.binding).key("status").text().equals("True");
    BindingEdit.PatchResult result =
        edit.patchStatus(
            binding ->
                outcome.holds()
                    ? BindingPatches.success(binding, decision, now)
                    : BindingPatches.failure(binding, outcome, term, now));
    if (attempt && result == BindingEdit.PatchResult.DONE) {
      Workload workload = decision.workload();
      desk.events.record(edit.binding, outcome, now);
      desk.meters.attempted(
          outcome.holds() || outcome.reason().equals(ScheduledCondition.NO_FIT),
          workload.running() && !workload.placementChanged() && !workload.rescheduleRequested(),
          Duration.between(commit.time(), desk.clock.instant()));
    }
    if (result != BindingEdit.PatchResult.DONE) {
      desk.retries.refused(decision.workload().id());
    }
    return succeeded(edit, result);
  }

  private boolean succeeded(BindingEdit edit, BindingEdit.PatchResult result) {
    if (result == BindingEdit.PatchResult.CUT_OFF) {
      cutOff = edit.failure.message();
    }
    return result == BindingEdit.PatchResult.DONE;
  }
}
