package dev.berth.adapters.live;

import dev.berth.adapters.binding.BindingPatches;
import dev.berth.adapters.binding.MergePatch;
import dev.berth.adapters.binding.ScheduledCondition;
import dev.berth.adapters.loop.Store;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cause;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.plan.Status;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Keeps gangs whole through one batch's writes. */
final class GangWrites {
  private static final Set<Cause> UNDECIDED =
      EnumSet.of(Cause.OUT_OF_TIME, Cause.RULE_FAILED, Cause.FAULT);

  private final BatchWriter writer;
  private final Map<WorkloadId, String> outcomes;

  /** For the writes that start or stop a gang's members. */
  private final Map<WorkloadId, GangNote> notes = new ConcurrentHashMap<>();

  GangWrites(BatchWriter writer) {
    this.writer = writer;
    outcomes = writer.outcomes;
  }

  /** Of writes to gangs' members, those that start or stop, by what has to happen together. */
  static Collection<List<Store.Write>> startsAndStops(List<Store.Write> members) {
    return members.stream()
        .filter(each -> !each.workload().running() || stops(each))
        .collect(
            Collectors.groupingBy(
                each -> List.of(Objects.requireNonNull(each.gang()), stops(each))))
        .values();
  }

  private static boolean stops(Store.Write write) {
    return write.workload().running() && write.decision().clusters().isEmpty();
  }

  MergePatch noted(Store.Write write, MergePatch patch) {
    GangNote note = notes.get(write.id());
    return note == null ? patch : note.addedTo(patch);
  }

  private BindingEdit claimed(Store.Write write) {
    return Objects.requireNonNull(writer.edits.get(write.id()));
  }

  /**
   * Whether the start or stop of a gang may begin. A stop is tried out first, since taking one back
   * does not bring back the pods.
   */
  boolean prepare(List<Store.Write> gang) {
    Instant now = writer.now();
    boolean stops = stops(gang.get(0));
    GangNote note =
        stops
            ? GangNote.stop(now)
            : GangNote.start(now, gang.stream().map(each -> claimed(each).binding).toList());
    for (Store.Write member : gang) {
      notes.put(member.id(), note);
      BindingEdit edit = claimed(member);
      if (stops && !edit.rehearse(binding -> writer.main(binding, member, now))) {
        return writer.refused(edit, member.decision(), now);
      }
    }
    return true;
  }

  /** A control plane has no transaction, so the members that were written are changed back. */
  void takeBackUnlessWhole(List<Store.Write> gang) {
    List<WorkloadId> members = gang.stream().map(Store.Write::id).toList();
    List<Store.Write> written =
        gang.stream().filter(each -> "".equals(outcomes.get(each.id()))).toList();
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
    MergePatch patch = GangNote.restoredBy(BindingPatches.restored(edit.original), edit.original);
    if (edit.patch(binding -> patch)) {
      outcomes.remove(stop.id());
    }
  }

  private boolean withdraw(BindingEdit edit, Decision member, String why) {
    Instant now = writer.now();
    if (!edit.patch(binding -> GangNote.stop(now).addedTo(BindingPatches.withdrawn()))) {
      return false;
    }
    outcomes.remove(member.workload().id());
    writer.report(edit, member, new ScheduledCondition(ScheduledCondition.ERROR, why), null, now);
    return true;
  }

  /** Whether it stays without a cluster beside members that run, and not for want of an answer. */
  boolean leftWaiting(Store.Write write) {
    Decision decision = write.decision();
    String outcome = outcomes.get(write.id());
    return !write.runningInGang().isEmpty()
        && outcome != null
        && writer.edits.containsKey(write.id())
        && (decision.status() == Status.PENDING || !outcome.isEmpty())
        && !UNDECIDED.contains(decision.causeType());
  }

  /** A gang whose writes were cut off, and that cannot be completed, waits whole. */
  void stopRestIfTorn(Store.Write write) {
    WorkloadId id = write.id();
    List<ObjectCache.Claim> running =
        write.runningInGang().stream()
            .map(writer.objectCache::claim)
            .filter(each -> each != null && writer.edit(each).binding.at("spec.clusters").present())
            .filter(each -> !each.view().workload().finished())
            .toList();
    if (running.stream().anyMatch(each -> GangNote.torn(claimed(write).binding, each.binding()))
        && running.stream().map(ObjectCache.Claim::view).allMatch(GangWrites::mayBeStopped)) {
      for (ObjectCache.Claim member : running) {
        Decision waits = Decision.builder(member.view().workload(), Status.PENDING).build();
        if (!withdraw(
            writer.edit(member), waits, "its gang runs whole, and " + id + " cannot start")) {
          writer.retries.refused(id);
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
}
