package dev.berth.engine.verdict;

import java.util.List;

/** Why a {@link Scope} says what it does. None of these is policy, so no rule can lift one. */
public enum ScopeReason {
  /** The binding is not Berth's to schedule. The value says whose it is. */
  OFF_LIMITS("%s"),
  OUTSIDE_BATCH("it is not in this batch"),
  OUTSIDE_OPERATION("it has no part in this operation"),
  MOVABLE("an operation may move it"),
  EVICTED("it is being evicted"),
  CLUSTER_LOST("%s is lost"),
  CLUSTER_DRAINED("the cluster is being drained"),
  ON_DRAINED_CLUSTER("%s is being drained"),
  /** Its state goes along with it. The value says what that asks for. */
  CARRIES_STATE("%s"),
  ADDED_CAPACITY("added capacity"),
  SET_ASIDE("the room set aside for %s"),
  HELD_FOR_ROLLOUT("the room set aside for rollout %s"),
  LATER_WAVE("it starts in wave %s of rollout %s");

  private final String format;

  ScopeReason(String format) {
    this.format = format;
  }

  /** The reason of a verdict, with these values in its sentence. */
  public Reason reason(Object... values) {
    return new Reason("", true, format, List.of(values), this);
  }
}
