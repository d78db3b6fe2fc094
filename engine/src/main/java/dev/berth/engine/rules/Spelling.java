package dev.berth.engine.rules;

import dev.berth.engine.needs.NearMiss;
import java.util.Collection;

/** Suggests what a misspelt name was meant to be. */
public final class Spelling {
  private Spelling() {}

  /** {@code ; did you mean X?} for the nearest of the known names, or nothing if none is near. */
  public static String hint(String written, Collection<String> known) {
    return NearMiss.nearest(written, known).map(name -> "; did you mean " + name + "?").orElse("");
  }
}
