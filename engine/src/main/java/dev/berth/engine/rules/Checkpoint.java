package dev.berth.engine.rules;

/** Where compiled rules can be stopped. It is public only because their classes call it. */
public final class Checkpoint {
  private Checkpoint() {}

  /** A condition of the rule begins. */
  public static void enter(String rule) {
    if (Thread.currentThread() instanceof RuleThread thread) {
      thread.step(rule);
    }
  }

  /** A loop goes round again, or a function is called. */
  public static void pass() {
    if (Thread.currentThread() instanceof RuleThread thread) {
      thread.stopIfAsked();
    }
  }
}
