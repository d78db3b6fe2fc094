package dev.berth.api.cli;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.engine.rebalance.Operation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code --out} option. */
public final class SaveOption {
  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Also save the plan, to review it and apply it later.")
  private @Nullable Path file;

  public boolean given() {
    return file != null;
  }

  /** Refuses a path that cannot or must not be written, before any time is spent on planning. */
  public void check() throws IOException {
    if (file != null) {
      WholeFile.check("--out", file);
      InputGuard.check(Objects.requireNonNull(command), "--out", file);
    }
  }

  /** Saves the operation if that was asked for. */
  public void write(String name, Operation operation, Snapshot snapshot, String rulesHash)
      throws IOException {
    write(() -> SavedPlan.of(name, operation, snapshot, rulesHash));
  }

  /** Makes and saves the plan if that was asked for. */
  public void write(Supplier<SavedPlan> plan) throws IOException {
    if (file != null) {
      WholeFile.write(file, plan.get()::write);
    }
  }
}
