package dev.berth.api.service;

import dev.berth.adapters.apply.HaltException;
import dev.berth.adapters.apply.LoopWaves;
import dev.berth.adapters.apply.Rollout;
import dev.berth.adapters.apply.Rollout.State;
import dev.berth.adapters.apply.RolloutPins;
import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.ObjectKey;
import dev.berth.adapters.live.LiveStore;
import dev.berth.adapters.loop.SchedulingLoop;
import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.Text;
import dev.berth.adapters.report.WaveDocument;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.adapters.store.ConflictException;
import dev.berth.adapters.store.Row;
import dev.berth.adapters.store.ServedStore;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.plan.Decision;
import dev.berth.engine.rebalance.BadOperationException;
import dev.berth.engine.rebalance.Budget;
import dev.berth.engine.rebalance.RebalanceOptions;
import dev.berth.engine.threads.Futures;
import dev.berth.engine.waves.Wave;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an operator can do to a rollout. Calls block until their outcome is durable. */
public final class Rollouts {
  private static final int REASONS_NAMED = 10;

  /** A rollout after a request, and the decisions that the request committed. */
  public record Outcome(StoredRollout rollout, List<Decision> decisions) {}

  /** A plan that has been reviewed, and what its reviewer saw. */
  public record Reviewed(StoredRollout rollout, Supplier<byte[]> result) {}

  private final SchedulingLoop loop;
  private final ServedStore store;
  private final RolloutRegister register;
  private final @Nullable RolloutPins pins;

  Rollouts(SchedulingLoop loop, ServedStore store, RolloutRegister register) {
    this.loop = loop;
    this.store = store;
    this.register = register;
    pins = store instanceof LiveStore live ? new RolloutPins(live.plane(), this::object) : null;
  }

  public RolloutRegister register() {
    return register;
  }

  /**
   * Approves the waves up to one, or all, and carries out those that have their room.
   *
   * @throws ConflictException if another is under way, or the next wave is stale
   */
  public synchronized Outcome approve(Reviewed reviewed, OptionalInt wave) {
    StoredRollout rollout = current(reviewed.rollout());
    register
        .underWay()
        .map(StoredRollout::id)
        .filter(other -> !other.equals(rollout.id()) && !other.equals(rollout.replaces()))
        .ifPresent(
            other -> {
              throw new ConflictException(
                  "rollout " + other + " is under way; finish or cancel it first");
            });
    return approve(reviewed, last(rollout, wave), false);
  }

  /**
   * Commits one wave of a job's plan, or all that are left at once. It takes the place of any other
   * rollout that is under way.
   *
   * @throws ConflictException if the waves are stale, or an earlier one is not approved
   */
  public synchronized Outcome apply(Reviewed reviewed, OptionalInt wave) {
    StoredRollout rollout = current(reviewed.rollout());
    int last = last(rollout, wave);
    int next = rollout.progress().approved() + 1;
    if (wave.isPresent() && last > next) {
      throw new ConflictException("wave " + next + " comes first");
    }
    return approve(reviewed, last, wave.isEmpty());
  }

  private static int last(StoredRollout rollout, OptionalInt wave) {
    int waves = rollout.progress().waves().size();
    if (wave.orElse(0) > waves) {
      throw new BadOperationException("the plan has " + Text.count(waves, "wave"));
    }
    return wave.orElse(waves);
  }

  private Outcome approve(Reviewed reviewed, int last, boolean atOnce) {
    StoredRollout rollout = current(reviewed.rollout());
    Rollout before = rollout.progress();
    if (before.state() == State.DONE || (last > 0 && last <= before.done())) {
      return new Outcome(rollout, List.of());
    }
    if (before.over()) {
      throw conflict(rollout);
    }
    store.checkMayMove(last - before.done());
    LoopWaves target = target(rollout);
    StoredRollout wanted = rollout.with(before.approve(last));
    StoredRollout approved;
    if (before.underWay()) {
      approved = register.update(wanted);
    } else {
      checkStart(rollout, target, atOnce);
      approved =
          register.changeOverTo(
              wanted, () -> start(wanted, before.approved() == 0, reviewed.result()));
    }
    StoredRollout after = advance(approved, target, atOnce);
    if (after.progress().state() == State.STALE && target.written().isEmpty()) {
      throw stale(after.progress().reasons());
    }
    return new Outcome(after, target.written());
  }

  private StoredRollout start(StoredRollout wanted, boolean first, Supplier<byte[]> result) {
    register.all().stream()
        .filter(
            other ->
                other.progress().underWay()
                    || (other.id().equals(wanted.replaces()) && !other.progress().over()))
        .forEach(other -> end(other, "rollout " + wanted.id() + " took its place"));
    StoredRollout rollout = first ? setCordons(wanted) : wanted;
    if (register.find(rollout.id()).isPresent()) {
      return register.update(rollout);
    }
    register.add(rollout, result.get());
    return rollout;
  }

  /** A plan that cannot begin is refused with nothing changed. Only an undo may wait to begin. */
  private static void checkStart(StoredRollout rollout, LoopWaves target, boolean atOnce) {
    Rollout progress = rollout.progress();
    List<Wave> waves = progress.remaining().stream().limit(atOnce ? Long.MAX_VALUE : 1).toList();
    Set<String> opened = rollout.undoes() ? Set.copyOf(rollout.cordoned()) : Set.of();
    try {
      List<String> lacks = target.lacks(progress.done() + 1, waves, opened);
      if (!lacks.isEmpty() && progress.done() == 0 && !rollout.undoes()) {
        throw stale(lacks);
      }
    } catch (HaltException halt) {
      throw stale(halt.reasons());
    }
  }

  private static ConflictException stale(List<String> reasons) {
    return new ConflictException("the plan is stale: " + Text.some(reasons, REASONS_NAMED));
  }

  /** A control plane's Clusters are not Berth's to write. */
  private StoredRollout setCordons(StoredRollout rollout) {
    if (store.mode() != ServedStore.Mode.STANDALONE) {
      return rollout;
    }
    if (rollout.undoes()) {
      rollout.cordoned().forEach(name -> store.cordon(name, false).ifPresent(Futures::await));
      return rollout;
    }
    // An undo leaves a cordon that was there before.
    Set<String> own = new TreeSet<>(rollout.drained());
    loop.state().clusters().stream()
        .filter(Cluster::cordoned)
        .map(Cluster::name)
        .forEach(own::remove);
    rollout.drained().forEach(name -> store.cordon(name, true).ifPresent(Futures::await));
    return rollout.withCordoned(List.copyOf(own));
  }

  /** Lets go of earlier waves' dependencies, and tries the wave that is due, if there is one. */
  synchronized void advance() {
    if (pins != null) {
      if (register.underWay().isEmpty()) {
        pins.endWave();
      }
      pins.release();
    }
    register
        .underWay()
        .filter(each -> each.progress().due())
        .ifPresent(
            each -> {
              store.checkMayMove(1);
              advance(each, target(each), false);
            });
  }

  private StoredRollout advance(StoredRollout rollout, LoopWaves target, boolean atOnce) {
    Rollout progress = rollout.progress();
    try {
      if (atOnce && target.commit(progress.done() + 1, progress.remaining()).isEmpty()) {
        register.update(rollout.with(progress.completed(progress.waves().size())));
      } else {
        progress.advance(target, next -> register.update(rollout.with(next)));
      }
    } catch (HaltException halt) {
      register.update(rollout.with(current(rollout).progress().in(State.STALE, halt.reasons())));
    }
    return current(rollout);
  }

  /** Starts no further wave, and goes on holding the room. */
  public synchronized StoredRollout pause(StoredRollout asked) {
    StoredRollout rollout = current(asked);
    if (!rollout.progress().underWay()) {
      throw conflict(rollout);
    }
    return register.update(rollout.with(rollout.progress().in(State.PAUSED, List.of())));
  }

  /** Goes on with the waves that are approved, after a pause or once a stale one holds again. */
  public synchronized Outcome resume(StoredRollout asked) {
    StoredRollout rollout = current(asked);
    Rollout progress = rollout.progress();
    if (progress.over() || progress.approved() == 0) {
      throw conflict(rollout);
    }
    return progress.approved() > progress.done()
        ? approve(stored(rollout), OptionalInt.of(progress.approved()))
        : new Outcome(register.update(rollout.with(progress.approve(0))), List.of());
  }

  /** Ends it where it is, and frees its room. What has moved stays, and so does a cordon. */
  public synchronized StoredRollout cancel(StoredRollout asked) {
    StoredRollout rollout = current(asked);
    if (rollout.progress().state() == State.DONE) {
      throw conflict(rollout);
    }
    return rollout.progress().over() ? rollout : end(rollout, "it was cancelled");
  }

  /**
   * Forgets a rollout, even one that cannot be read, and says whether there was one.
   *
   * @throws ConflictException if it is under way
   */
  public synchronized boolean delete(String id) {
    if (register.underWay().filter(each -> each.id().equals(id)).isPresent()) {
      throw new ConflictException("rollout " + id + " is under way; finish or cancel it first");
    }
    return register.remove(id);
  }

  private StoredRollout end(StoredRollout rollout, String why) {
    return register.update(rollout.with(rollout.progress().in(State.CANCELLED, List.of(why))));
  }

  /** Pauses it, and proposes a rollout that takes back what it has moved. */
  public synchronized StoredRollout undo(StoredRollout asked) {
    StoredRollout rollout = pausedIfUnderWay(asked);
    List<String> opened = rollout.undoes() ? List.of() : rollout.cordoned();
    List<String> notes = new ArrayList<>();
    SavedPlan back =
        target(rollout).undo(rollout.progress().done(), Set.copyOf(opened), notes::add);
    StoredRollout undo =
        new StoredRollout(
            UUID.randomUUID().toString(),
            Instant.now(),
            back,
            new RebalanceOptions(List.of(), Budget.DEFAULT),
            rollout.id(),
            opened,
            Rollout.of(back.waves()));
    register.add(
        undo, Json.bytes(new RolloutDocument.UndoDocument(notes, WaveDocument.of(back.waves()))));
    return undo;
  }

  /** Pauses it, and gives its goals with what is left of its limit on moves. */
  public synchronized RebalanceOptions remainder(StoredRollout asked) {
    if (asked.undoes()) {
      throw new ConflictException(
          "an undo has no goals; undo rollout " + asked.replaces() + " again");
    }
    StoredRollout rollout = pausedIfUnderWay(asked);
    RebalanceOptions wanted = rollout.wanted();
    Integer limit = wanted.budget().maxMoves();
    long made =
        rollout.progress().waves().subList(0, rollout.progress().done()).stream()
            .flatMap(wave -> wave.moves().stream())
            .filter(move -> move.disturbs())
            .count();
    return limit == null
        ? wanted
        : new RebalanceOptions(
            wanted.goals(),
            wanted.budget().withMoves((int) Math.max(0, limit - made)),
            wanted.cooldown());
  }

  private StoredRollout pausedIfUnderWay(StoredRollout asked) {
    StoredRollout rollout = current(asked);
    return rollout.progress().underWay() ? pause(rollout) : rollout;
  }

  public Reviewed stored(StoredRollout rollout) {
    return new Reviewed(
        rollout, () -> register.result(rollout.id()).orElseThrow(() -> conflict(rollout)));
  }

  private StoredRollout current(StoredRollout rollout) {
    return register.find(rollout.id()).orElse(rollout);
  }

  private static ConflictException conflict(StoredRollout rollout) {
    return new ConflictException(
        "rollout " + rollout.id() + " is " + rollout.progress().state().word().replace('-', ' '));
  }

  private LoopWaves target(StoredRollout rollout) {
    return new LoopWaves(loop, this::object, rollout.plan(), rollout.drained(), pins);
  }

  private Optional<KubeObject> object(ObjectKey key) {
    return Optional.ofNullable(store.objects().get(key)).map(Row::object);
  }
}
