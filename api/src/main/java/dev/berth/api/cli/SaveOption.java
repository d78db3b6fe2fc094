package dev.berth.api.cli;

import dev.berth.adapters.saved.SavedPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --out} option. */
public final class SaveOption extends CommandPart {
  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Also save the plan, to review it and apply it later.")
  private @Nullable Path file;

  /** Refuses a path that cannot or must not be written, before any time is spent on planning. */
  public void check() throws IOException {
    if (file != null) {
      WholeFile.check("--out", file);
      InputGuard.check(command(), "--out", file);
    }
  }

  /** Makes and saves the plan if that was asked for. */
  public void write(Supplier<SavedPlan> plan) throws IOException {
    if (file != null) {
      WholeFile.write(file, plan.get()::write);
    }
  }
}
