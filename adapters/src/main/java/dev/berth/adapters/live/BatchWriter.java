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
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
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

  private static final Set<Cause> UNDECIDED =
      EnumSet.of(Cause.OUT_OF_TIME, Cause.RULE_FAILED, Cause.FAULT);

  private final Desk desk;
  private final Store.Commit commit;
  private final BooleanSupplier leading;
  private final BooleanSupplier mayBegin;
  private final Map<WorkloadId, BindingEdit> edits = new ConcurrentHashMap<>();

  /** Those that stand as decided, with why they were refused or else nothing. */
  private final Map<WorkloadId, String> outcomes = new ConcurrentHashMap<>();

  /** For the writes that start or stop a gang's members. */
  private final Map<WorkloadId, GangNote> gangNotes = new ConcurrentHashMap<>();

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
      due.stream().filter(this::leftWaiting).forEach(this::stopRestIfTorn);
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
    List<Store.Write> members =
        chain.steps.stream()
            .map(WriteOrder.Step::write)
            .filter(each -> each.gang() != null)
            .distinct()
            .toList();
    // A gang is begun only if all of it is as planned, and then does not yield its turn.
    sound =
        sound
            && (members.isEmpty()
                || (mayBegin.getAsBoolean()
                    && members.stream().allMatch(each -> edit(each) != null)));
    Collection<List<Store.Write>> gangs =
        members.stream()
            .filter(each -> !each.decision().workload().running() || stops(each))
            .collect(
                Collectors.groupingBy(
                    each -> List.of(Objects.requireNonNull(each.gang()), stops(each))))
            .values();
    sound = sound && gangs.stream().allMatch(this::prepare);
    for (WriteOrder.Step step : chain.steps) {
      sound =
          sound && cutOff == null && (!members.isEmpty() || mayBegin.getAsBoolean()) && write(step);
    }
    if (!sound) {
      withheld.addAll(chain.frees);
      gangs.forEach(this::takeBackUnlessWhole);
    }
  }

  private static boolean stops(Store.Write write) {
    return write.decision().workload().running() && write.decision().clusters().isEmpty();
  }

  /** Null if the binding is no longer as it was planned. */
  private @Nullable BindingEdit edit(Store.Write write) {
    ObjectCache.Claim claim = desk.objectCache.claim(write);
    return claim == null ? null : edit(claim);
  }

  private BindingEdit edit(ObjectCache.Claim claim) {
    return edits.computeIfAbsent(
        claim.view().workload().id(),
        first -> new BindingEdit(desk.plane, desk.limit, leading, claim.binding()));
  }

  private BindingEdit claimed(Store.Write write) {
    return Objects.requireNonNull(edits.get(write.decision().workload().id()));
  }

  /**
   * Whether the start or stop of a gang may begin. A stop is tried out first, since taking one back
   * does not bring back the pods.
   */
  private boolean prepare(List<Store.Write> gang) {
    Instant now = now();
    boolean stops = stops(gang.get(0));
    GangNote note =
        stops
            ? GangNote.stop(now)
            : GangNote.start(now, gang.stream().map(each -> claimed(each).binding).toList());
    for (Store.Write member : gang) {
      gangNotes.put(member.decision().workload().id(), note);
      BindingEdit edit = claimed(member);
      if (stops && !succeeded(edit, edit.rehearse(binding -> main(binding, member, now)))) {
        return refused(edit, member.decision(), now);
      }
    }
    return true;
  }

  /** A control plane has no transaction, so the members that were written are changed back. */
  private void takeBackUnlessWhole(List<Store.Write> gang) {
    List<WorkloadId> members = gang.stream().map(each -> each.decision().workload().id()).toList();
    List<Store.Write> written =
        gang.stream()
            .filter(each -> "".equals(outcomes.get(each.decision().workload().id())))
            .toList();
    if (written.size() == gang.size()) {
      return;
    }
    if (stops(gang.get(0))) {
      written.forEach(this::restore);
      return;
    }
    String refusal =
        members.stream()
            .filter(id -> !outcomes.getOrDefault(id, "").isEmpty())
            .map(id -> "its gang starts whole, and " + id + " was refused: " + outcomes.get(id))
            .findFirst()
            .orElse("");
    String why = refusal.isEmpty() ? "its gang changed while it was being started" : refusal;
    written.forEach(each -> withdraw(claimed(each), each.decision(), why));
    // They wait for the refused member's next try, which plans them too.
    if (!refusal.isEmpty()) {
      members.forEach(each -> outcomes.putIfAbsent(each, refusal));
    }
  }

  private void restore(Store.Write stop) {
    BindingEdit edit = claimed(stop);
    Map<String, Object> patch =
        GangNote.restoredBy(BindingPatches.restored(edit.original), edit.original);
    if (succeeded(edit, edit.patch(binding -> patch))) {
      outcomes.remove(stop.decision().workload().id());
    }
  }

  private boolean withdraw(BindingEdit edit, Decision member, String why) {
    Instant now = now();
    if (!succeeded(
        edit, edit.patch(binding -> GangNote.stop(now).addedTo(BindingPatches.withdrawn())))) {
      return false;
    }
    outcomes.remove(member.workload().id());
    report(edit, member, new ScheduledCondition(ScheduledCondition.ERROR, why), null, now);
    return true;
  }

  /** Whether it stays without a cluster beside members that run, and not for want of an answer. */
  private boolean leftWaiting(Store.Write write) {
    Decision decision = write.decision();
    String outcome = outcomes.get(decision.workload().id());
    return !write.runningInGang().isEmpty()
        && outcome != null
        && edits.containsKey(decision.workload().id())
        && (decision.status() == Status.PENDING || !outcome.isEmpty())
        && !UNDECIDED.contains(decision.causeType());
  }

  /** A gang whose writes were cut off, and that cannot be completed, waits whole. */
  private void stopRestIfTorn(Store.Write write) {
    WorkloadId id = write.decision().workload().id();
    List<ObjectCache.Claim> running =
        write.runningInGang().stream()
            .map(desk.objectCache::claim)
            .filter(each -> each != null && edit(each).binding.at("spec.clusters").present())
            .filter(each -> !each.view().workload().finished())
            .toList();
    if (running.stream().anyMatch(each -> GangNote.torn(claimed(write).binding, each.binding()))
        && running.stream().map(ObjectCache.Claim::view).allMatch(BatchWriter::mayBeStopped)) {
      for (ObjectCache.Claim member : running) {
        Decision waits = Decision.builder(member.view().workload(), Status.PENDING).build();
        if (!withdraw(edit(member), waits, "its gang runs whole, and " + id + " cannot start")) {
          desk.retries.refused(id);
        }
      }
    }
  }

  private static boolean mayBeStopped(Interpreter.View view) {
    Workload workload = view.workload();
    return view.own()
        && !workload.suspended()
        && !workload.holdsData()
        && !workload.dispatchSuspended()
        && workload.dispatchSuspendedOn().isEmpty();
  }

  private Instant now() {
    return desk.clock.instant().truncatedTo(ChronoUnit.SECONDS);
  }

  /** Whether the binding now has the clusters that later writes count on. */
  private boolean write(WriteOrder.Step step) {
    Decision decision = step.write().decision();
    WorkloadId id = decision.workload().id();
    ObjectCache.Claim claim = desk.objectCache.claim(step.write());
    if (claim == null || outcomes.containsKey(id)) {
      return false;
    }
    BindingEdit edit = edit(claim);
    Instant now = now();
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
    Map<String, Object> patch =
        commit.reviewed() && decision.changed()
            ? Handover.patch(
                binding, decision, write.reservations(), decision.workload().purgesDirectly(), now)
            : BindingPatches.main(binding, decision, write.reservations(), now);
    GangNote note = gangNotes.get(decision.workload().id());
    return note == null ? patch : note.addedTo(patch);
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
