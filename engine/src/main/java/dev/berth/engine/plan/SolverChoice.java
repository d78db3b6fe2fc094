package dev.berth.engine.plan;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/**
 * Which solver plans.
 *
 * @param xml a Timefold solver configuration; empty for the Karmada baseline
 */
public record SolverChoice(String name, String xml) {
  /** One binding at a time, with Karmada's answers and faults. */
  public static final SolverChoice KARMADA = new SolverChoice("karmada", "");

  /** The names that {@link #named} knows. */
  public static final List<String> NAMES = List.of("fast", "default", "thorough", "karmada");

  /**
   * The baseline or a packaged configuration.
   *
   * @throws IllegalArgumentException if there is none of that name
   */
  public static SolverChoice named(String name) {
    if (!NAMES.contains(name)) {
      throw new IllegalArgumentException(
          "unknown solver \"" + name + "\"; choose from " + String.join(", ", NAMES));
    }
    if (name.equals(KARMADA.name)) {
      return KARMADA;
    }
    try (InputStream packaged =
        SolverChoice.class.getResourceAsStream("/dev/berth/solver-config/" + name + ".xml")) {
      return new SolverChoice(
          name,
          new String(
              Objects.requireNonNull(packaged, name).readAllBytes(), StandardCharsets.UTF_8));
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** Whether it has the content of a packaged configuration, under whatever name. */
  public boolean packaged() {
    return PackagedSolvers.CONTENTS.contains(xml);
  }

  private static final class PackagedSolvers {
    static final List<String> CONTENTS = NAMES.stream().map(name -> named(name).xml).toList();
  }

  public boolean baseline() {
    return equals(KARMADA);
  }
}
