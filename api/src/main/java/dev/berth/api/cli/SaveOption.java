package dev.berth.api.cli;

import dev.berth.adapters.input.Snapshot;
import dev.berth.adapters.saved.SavedPlan;
import dev.berth.engine.rebalance.Operation;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --out} option. */
public final class SaveOption {
  @Option(
      names = "--out",
      paramLabel = "FILE",
      description = "Also save the plan, to review it and apply it later.")
  private @Nullable Path file;

  public boolean given() {
    return file != null;
  }

  /** Refuses a path that cannot be written, before any time is spent on planning. */
  public void check() {
    if (file == null) {
      return;
    }
    Path folder = file.toAbsolutePath().getParent();
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new CommandException(
          ExitCode.BAD_INPUT, "--out \"" + file + "\" is not a regular file");
    }
    if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw new CommandException(
          ExitCode.BAD_INPUT, "--out \"" + file + "\" is not in a folder that can be written to");
    }
  }

  /** Saves the operation if that was asked for. The file is replaced whole or not at all. */
  public void write(String command, Operation operation, Snapshot snapshot, String rulesHash)
      throws IOException {
    if (file == null) {
      return;
    }
    Path partial = file.resolveSibling(".berth-" + ProcessHandle.current().pid() + ".partial");
    try {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(partial))) {
        SavedPlan.of(command, operation, snapshot, rulesHash).write(out);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
