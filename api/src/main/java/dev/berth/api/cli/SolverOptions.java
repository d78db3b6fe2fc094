package dev.berth.api.cli;

import static dev.berth.api.cli.CommandException.badInput;

import dev.berth.adapters.input.document.Encodings;
import dev.berth.engine.plan.PlanOptions;
import dev.berth.engine.plan.Progress;
import dev.berth.engine.plan.SolverChoice;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --solver}, {@code --time-limit} and {@code --seed} options. */
public final class SolverOptions {
  private static final int LARGEST_CONFIG = 1 << 20;
  private static final Duration TIME_PER_BINDING = Duration.ofNanos(150_000);

  @Option(
      names = "--solver",
      paramLabel = "NAME|FILE",
      description =
          "fast, default, thorough, a Timefold configuration file, or karmada for the"
              + " one-at-a-time baseline.")
  private String solver = "default";

  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      converter = Durations.class,
      description =
          "Cut the search short after this long, such as 10s. Default: 60s, and more in a plan of over 400,000 bindings.")
  private @Nullable Duration timeLimit;

  @Option(names = "--seed", paramLabel = "N", description = "Seeds the search. Default: 0.")
  private long seed;

  public PlanOptions options() {
    Duration limit = Objects.requireNonNullElse(timeLimit, PlanOptions.DEFAULT_TIME_LIMIT);
    return new PlanOptions(choice("--solver", solver), limit, seed, Progress.NONE);
  }

  /** The default limit is only a backstop, so it must not leave a very large fleet half placed. */
  PlanOptions withTimeFor(int bindings, PlanOptions options) {
    Duration needed = TIME_PER_BINDING.multipliedBy(bindings);
    return timeLimit == null && needed.compareTo(options.timeLimit()) > 0
        ? options.withTimeLimit(needed)
        : options;
  }

  /** The solver that an option names. */
  static SolverChoice choice(String option, String solver) {
    Function<String, CommandException> refused =
        why -> badInput(option + " \"" + solver + "\" " + why);
    if (SolverChoice.NAMES.contains(solver)) {
      return SolverChoice.named(solver);
    }
    Path file = Path.of(solver);
    if (!Files.exists(file) || Files.isDirectory(file)) {
      throw refused.apply("is no file, and none of " + String.join(", ", SolverChoice.NAMES));
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_CONFIG + 1);
      if (bytes.length > LARGEST_CONFIG) {
        throw refused.apply("is larger than 1 MiB, the most for a solver configuration");
      }
      String xml = Encodings.decode(bytes).strip();
      if (xml.isEmpty()) {
        throw refused.apply("is empty");
      }
      return new SolverChoice(String.valueOf(file.getFileName()), xml);
    } catch (IOException unreadable) {
      throw refused.apply("cannot be read: " + unreadable.getMessage());
    }
  }
}
