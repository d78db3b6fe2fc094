package dev.berth.engine.karmada;

import dev.berth.engine.problem.Spread;

/** A spread constraint's bounds as Karmada reads them, where an absent maximum is 0. */
record Bounds(int min, int max) {
  static final Bounds ABSENT = new Bounds(0, 0);

  static Bounds of(Spread spread) {
    return new Bounds(spread.min(), spread.limited() ? spread.max() : 0);
  }
}
