package dev.berth.api.app;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.input.SnapshotReader;
import dev.berth.adapters.input.Source;
import dev.berth.engine.rules.RuleBook;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;

/** A small, tight fleet whose plan takes the paths that real ones do, the search among them. */
public final class WarmUp {
  private WarmUp() {}

  /** The fleet as these rules read it. */
  public static Snapshot read(RuleBook rules) {
    return SnapshotReader.read(List.of(Source.of("sample", fleet())), () -> rules);
  }

  /** The fleet as YAML documents. */
  public static InputStream fleet() {
    return Objects.requireNonNull(WarmUp.class.getResourceAsStream("warm-up.yaml"));
  }
}
