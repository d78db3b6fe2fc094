package dev.berth.api.cli;

import static dev.berth.api.cli.CommandException.badInput;
import static dev.berth.api.cli.CommandException.refuseIf;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes a file whole or not at all. */
final class WholeFile {
  interface FileContent {
    void writeTo(OutputStream out) throws IOException;
  }

  private WholeFile() {}

  /** Refuses a path that cannot be written. */
  static void check(String option, Path file) {
    Path folder = file.toAbsolutePath().getParent();
    refuseIf(
        Files.exists(file) && !Files.isRegularFile(file),
        option + " \"" + file + "\" is not a regular file");
    if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
      throw badInput(option + " \"" + file + "\" is not in a folder that can be written to");
    }
  }

  static void write(Path file, FileContent content) throws IOException {
    Path partial = file.resolveSibling(".berth-" + ProcessHandle.current().pid() + ".partial");
    try {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(partial))) {
        content.writeTo(out);
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
