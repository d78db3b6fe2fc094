package dev.berth.api.cli;

import java.io.InputStream;
import java.util.Objects;

/** A small, tight fleet whose plan takes the paths that real ones do, the search among them. */
public final class WarmUp {
  private WarmUp() {}

  /** The fleet as YAML documents. */
  public static InputStream fleet() {
    return Objects.requireNonNull(WarmUp.class.getResourceAsStream("warm-up.yaml"));
  }
}
