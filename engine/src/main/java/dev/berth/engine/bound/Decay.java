package dev.berth.engine.bound;

/** The weight of an option in a smoothed minimum. */
public final class Decay {
  private Decay() {}

  /** e to the minus x, by plain arithmetic: quick, and the same on every machine. */
  public static double of(double x) {
    if (x > 16) {
      return 0;
    }
    double small = x / 256;
    double result = 1 - small * (1 - small / 2 * (1 - small / 3));
    for (int squarings = 0; squarings < 8; squarings++) {
      result *= result;
    }
    return result;
  }
}
