package dev.berth.adapters.apply;

import dev.berth.adapters.report.KebabCased;
import dev.berth.engine.waves.Wave;
import java.util.List;
import java.util.function.Consumer;

/**
 * A plan's waves, and how far they have been approved and carried out.
 *
 * @param approved how many waves may run, from the first
 * @param done how many have
 * @param reasons what the next wave waits for, or why it is stale
 */
public record Rollout(List<Wave> waves, int approved, int done, State state, List<String> reasons) {
  /** Where a rollout stands. */
  public enum State implements KebabCased {
    AWAITING_APPROVAL,
    RUNNING,
    WAITING,
    PAUSED,
    STALE,
    CANCELLED,
    DONE
  }

  public Rollout {
    waves = List.copyOf(waves);
    reasons = List.copyOf(reasons);
    if (done < 0 || done > approved || approved > waves.size()) {
      throw new IllegalArgumentException(
          "of " + waves.size() + " waves, " + approved + " are approved and " + done + " done");
    }
  }

  /** One of which nothing is approved. */
  public static Rollout of(List<Wave> waves) {
    return new Rollout(waves, 0, 0, State.AWAITING_APPROVAL, List.of());
  }

  /** Approves the waves up to this one, from 1. It also ends a pause, and retries a stale wave. */
  public Rollout approve(int last) {
    return at(Math.max(approved, last), done);
  }

  /** The same, with every wave up to this one carried out. */
  public Rollout completed(int last) {
    return at(Math.max(approved, last), last);
  }

  private Rollout at(int nowApproved, int nowDone) {
    State next =
        nowDone == waves.size()
            ? State.DONE
            : nowDone == nowApproved ? State.AWAITING_APPROVAL : State.RUNNING;
    return new Rollout(waves, nowApproved, nowDone, next, List.of());
  }

  public Rollout in(State next, List<String> why) {
    return new Rollout(waves, approved, done, next, why);
  }

  public boolean over() {
    return state == State.DONE || state == State.CANCELLED;
  }

  /** Whether an approved wave is to be tried. */
  public boolean due() {
    return state == State.RUNNING || state == State.WAITING;
  }

  /** Whether it has been approved and can go on, so that its room is held. */
  public boolean underWay() {
    return approved > 0 && !over() && state != State.STALE;
  }

  public List<Wave> remaining() {
    return waves.subList(done, waves.size());
  }

  /**
   * Carries out the approved waves in order, until one has to wait.
   *
   * @param progress is given each new state, before the next wave begins
   * @throws HaltException if the target does
   */
  public void advance(LoopWaves target, Consumer<Rollout> progress) {
    Rollout now = this;
    while (now.due()) {
      Wave wave = waves.get(now.done);
      List<String> waits = wave.moves().isEmpty() ? List.of() : target.carryOut(now.done + 1, wave);
      if (!waits.isEmpty()) {
        progress.accept(now.in(State.WAITING, waits));
        return;
      }
      now = now.completed(now.done + 1);
      progress.accept(now);
    }
  }
}
