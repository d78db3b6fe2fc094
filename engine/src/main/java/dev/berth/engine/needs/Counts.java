package dev.berth.engine.needs;

/** Arithmetic on numbers of pods that stops at the largest count, and never wraps around. */
public final class Counts {
  private Counts() {}

  public static int times(int one, int other) {
    return (int) Math.min((long) one * other, Integer.MAX_VALUE);
  }

  public static int plus(int one, int other) {
    return (int) Math.min((long) one + other, Integer.MAX_VALUE);
  }

  /** The pods that a Job's spec runs at once: never more than it has completions. */
  public static int ofJob(Field jobSpec) {
    int parallelism = jobSpec.key("parallelism").count(1);
    return Math.min(parallelism, jobSpec.key("completions").count(parallelism));
  }
}
