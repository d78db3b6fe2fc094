package dev.berth.engine.plan;

/** Why a binding is not simply placed. Its words are published, in reports and as a filter. */
public enum Cause {
  /** It is placed or kept, with nothing to add. */
  NONE(""),
  NO_CLUSTERS("no clusters"),
  NO_ELIGIBLE_CLUSTER("no eligible cluster"),
  TOO_FEW_DOMAINS("too few groups to spread over"),
  MAY_NOT_GROW("may not grow"),
  CONFLICTING_CONSTRAINTS("its constraints cannot all hold"),
  CLOSED_BY_GROUP("its group leaves too few clusters"),
  GANG_INCOMPLETE("waits for the rest of its gang"),
  GANG_DOES_NOT_FIT("its gang does not fit whole"),
  COPIES_MUST_STAY("its running copies must stay"),
  OVERSIZE("larger than any eligible cluster"),
  /** The limit is on a whole namespace. */
  OVER_QUOTA("over a limit on %s"),
  OVER_LIMIT("over a limit on %s"),
  OVER_CAPACITY("not enough %s"),
  NO_NODE("no node has room"),
  NO_LAYOUT_FOUND("no layout found"),
  /** The time limit left it pending. It may fit as things stand. */
  OUT_OF_TIME("time ran out"),
  FEWER_REPLICAS("runs with fewer replicas"),
  SKIPS_CLUSTERS("some clusters lack room"),
  FINISHED("finished"),
  HELD("held"),
  NO_PLACEMENT("no placement"),
  PARENT_UNPLACED("follows a binding that has no cluster"),
  BASELINE_FAILS("Karmada does not place it"),
  PREEMPTED("preempted"),
  /** It has room, which an operation's scope or budget keeps it from. */
  HELD_BACK("held back"),
  LATER_WAVE("waits for its wave of a rollout"),
  PLACED_IN_PART("placed in part"),
  MAY_NOT_MOVE("may not move"),
  STATE_UNREADABLE("its state cannot be read"),
  GROUP_CANNOT_MOVE("its group cannot move whole"),
  NOT_PLANNED("not planned"),
  QUEUED("not decided yet"),
  REFUSED("refused by the control plane"),
  RULE_FAILED("a rule failed"),
  FAULT("a fault in Berth");

  private final String words;

  Cause(String words) {
    this.words = words;
  }

  /** Its words, with the resource that is short where it names one. */
  public String words(String resource) {
    return words.replace("%s", resource);
  }
}
