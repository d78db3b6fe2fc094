package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingFields;
import dev.berth.adapters.binding.BindingPatches;
import dev.berth.adapters.binding.Handover;
import dev.berth.adapters.binding.MergePatch;
import dev.berth.adapters.binding.ScheduledCondition;
import dev.berth.adapters.input.KubeObject;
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
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Writes one batch, in karmada-scheduler's protocol. */
final class BatchWriter {
  /** After this, or a few times its planning, a batch makes way for what has happened since. */
  private static final Duration TURN = Duration.ofSeconds(3);

  private static final int TURN_IN_PLANNINGS = 5;

  final ObjectCache objectCache;
  final Retries retries;
  final Map<WorkloadId, BindingEdit> edits = new ConcurrentHashMap<>();

  /** Those that stand as decided, with why they were refused or else nothing. */
  final Map<WorkloadId, String> outcomes = new ConcurrentHashMap<>();

  private final LiveStore.Session session;
  private final Store.Commit commit;
  private final GangWrites gangs = new GangWrites(this);
  private final Clock clock;
  private final boolean mayYield;
  private final long turnEnds;

  /** What was to be freed and has not been. */
  private final Set<String> withheld = ConcurrentHashMap.newKeySet();

  private volatile @Nullable String cutOff;
  private volatile boolean yielded;

  BatchWriter(LiveStore.Session session, Store.Commit commit) {
    this.session = session;
    this.commit = commit;
    objectCache = session.intake().objectCache;
    retries = session.intake().retries;
    clock = session.loop().options().clock();
    mayYield = !commit.reviewed() && !commit.preempts();
    Duration planning = session.loop().busyFor();
    turnEnds = System.nanoTime() + Math.max(TURN.toNanos(), planning.toNanos() * TURN_IN_PLANNINGS);
  }

  /** Why it could not go on; null if it could. */
  @Nullable String cutOff() {
    return cutOff;
  }

  /** Asked before every binding. Those that are left are planned again. */
  private boolean mayBegin() {
    boolean late = mayYield && System.nanoTime() - turnEnds > 0;
    if (session.stopping().getAsBoolean() || (late && session.loop().awaited())) {
      yielded = true;
    }
    return !yielded;
  }

  /** As {@link Store#commit}. */
  Map<WorkloadId, Stored> write() {
    if (commit.preempts()
        && commit.writes().stream().anyMatch(each -> objectCache.current(each) == null)) {
      return Map.of();
    }
    List<Store.Write> due = new ArrayList<>();
    for (Store.Write write : commit.writes()) {
      Interpreter.View view = objectCache.current(write);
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
            .map(chain -> CompletableFuture.runAsync(() -> write(chain), session.writers()))
            .toList()
            .forEach(done -> done.exceptionally(this::fail).join());
      }
      due.stream().filter(gangs::leftWaiting).forEach(gangs::stopRestIfTorn);
      return stored();
    } finally {
      // What was written and is no outcome, such as half a move, counts as someone else's change.
      List<KubeObject> found = new ArrayList<>();
      edits.forEach(
          (id, edit) -> {
            if (!outcomes.containsKey(id)) {
              found.add(edit.binding);
            }
            Optional.ofNullable(edit.newer).ifPresent(found::add);
          });
      objectCache.release(edits.keySet(), found);
    }
  }

  private @Nullable Void fail(Throwable fault) {
    LoggerFactory.getLogger(BatchWriter.class).error("a fault in Berth", fault);
    cutOff = fault.toString();
    return null;
  }

  private Map<WorkloadId, Stored> stored() {
    Map<WorkloadId, Stored> written =
        objectCache.wrote(
            edits.entrySet().stream()
                .filter(each -> each.getValue().written && outcomes.containsKey(each.getKey()))
                .map(each -> each.getValue().binding)
                .toList());
    Map<WorkloadId, Stored> stored = new HashMap<>();
    for (Store.Write write : commit.writes()) {
      String refusal = outcomes.get(write.id());
      if (refusal != null) {
        Stored now = written.get(write.id());
        Workload workload =
            now == null ? write.workload().toBuilder().runningNeeds(null).build() : now.workload();
        stored.put(
            write.id(),
            new Stored(workload, now == null ? write.version() : now.version(), refusal));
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
                || (mayBegin() && members.stream().allMatch(each -> edit(each) != null)));
    Collection<List<Store.Write>> wholes = GangWrites.startsAndStops(members);
    sound = sound && wholes.stream().allMatch(gangs::prepare);
    for (WriteOrder.Step step : chain.steps) {
      sound = sound && cutOff == null && (!members.isEmpty() || mayBegin()) && write(step);
    }
    if (!sound) {
      withheld.addAll(chain.frees);
      wholes.forEach(gangs::takeBackUnlessWhole);
    }
  }

  /** Null if the binding is no longer as it was planned. */
  private @Nullable BindingEdit edit(Store.Write write) {
    ObjectCache.Claim claim = objectCache.claim(write);
    return claim == null ? null : edit(claim);
  }

  BindingEdit edit(ObjectCache.Claim claim) {
    return edits.computeIfAbsent(
        claim.view().workload().id(),
        first -> session.intake().edit(claim.binding(), why -> cutOff = why));
  }

  Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.SECONDS);
  }

  /** Whether the binding now has the clusters that later writes count on. */
  private boolean write(WriteOrder.Step step) {
    Decision decision = step.write().decision();
    WorkloadId id = decision.workload().id();
    ObjectCache.Claim claim = objectCache.claim(step.write());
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
      return commit.reviewed()
          || edit.patch(binding -> leaving(decision))
          || refused(edit, decision, now);
    }
    if (!edit.patch(binding -> main(binding, step.write(), now))) {
      return refused(edit, decision, now);
    }
    outcomes.put(id, "");
    if (report(edit, decision, ScheduledCondition.of(decision), null, now)) {
      retries.forget(id);
    }
    return true;
  }

  /** Deals with a patch that failed, and gives false. */
  boolean refused(BindingEdit edit, Decision decision, Instant now) {
    if (edit.last == BindingEdit.PatchResult.REFUSED && !commit.reviewed()) {
      ScheduledCondition refusal = edit.failure;
      WorkloadId id = decision.workload().id();
      // On a running binding, another term's name would hide a change to the one in use.
      String term = decision.workload().running() ? null : decision.term();
      if (report(edit, decision, refusal, term, now)) {
        retries.refused(id);
      }
      outcomes.put(id, refusal.message());
    }
    return false;
  }

  MergePatch main(KubeObject binding, Store.Write write, Instant now) {
    Decision decision = write.decision();
    MergePatch patch =
        commit.reviewed() && decision.changed()
            ? Handover.patch(
                binding, decision, write.reservations(), decision.workload().purgesDirectly(), now)
            : BindingPatches.main(binding, decision, write.reservations(), now);
    return gangs.noted(write, patch);
  }

  /** Keeps only what the binding has both before and after. */
  private static MergePatch leaving(Decision decision) {
    List<Share> kept = new ArrayList<>();
    for (Share before : decision.workload().clusters()) {
      decision.clusters().stream()
          .filter(after -> after.cluster().equals(before.cluster()))
          .forEach(after -> kept.add(after.replicas() < before.replicas() ? after : before));
    }
    Decision interim = decision.toBuilder().clusters(kept).build();
    return MergePatch.EMPTY.with(BindingPatches.targets(interim), "spec", "clusters");
  }

  /** Writes the status, and says whether it could. If not, the binding is looked at again. */
  boolean report(
      BindingEdit edit,
      Decision decision,
      ScheduledCondition outcome,
      @Nullable String term,
      Instant now) {
    boolean attempt =
        !outcome.holds()
            || BindingPatches.places(decision)
            || !BindingFields.condition(edit.binding).key("status").text().equals("True");
    boolean done =
        edit.patchStatus(
            binding ->
                outcome.holds()
                    ? BindingPatches.success(binding, decision, now)
                    : BindingPatches.failure(binding, outcome, term, now));
    if (attempt && done) {
      Workload workload = decision.workload();
      session.events().record(edit.binding, outcome, now);
      Meters meters = session.intake().meters;
      meters.attempted(
          outcome.holds() || outcome.reason().equals(ScheduledCondition.NO_FIT),
          workload.running() && !workload.placementChanged() && !workload.rescheduleRequested(),
          Duration.between(commit.time(), clock.instant()));
    }
    if (!done) {
      retries.refused(decision.workload().id());
    }
    return done;
  }
}
