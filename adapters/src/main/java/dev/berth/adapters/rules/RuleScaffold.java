package dev.berth.adapters.rules;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;

/** Writes a first rule and its test. */
public final class RuleScaffold {
  private static final List<String> FILES = List.of("production.drl", "production.test.yaml");

  private RuleScaffold() {}

  /**
   * Writes the files into the folder, making it if need be, and returns them.
   *
   * @throws RuleException if one of them is there already, or cannot be written
   */
  public static List<Path> writeTo(Path folder) {
    List<Path> files = FILES.stream().map(folder::resolve).toList();
    Problems problems = new Problems();
    files.stream()
        .filter(file -> Files.exists(file, LinkOption.NOFOLLOW_LINKS))
        .forEach(file -> problems.add(file, 0, "is there already; nothing was written"));
    problems.throwIfAny();
    for (Path file : files) {
      try (InputStream packaged =
          RuleScaffold.class.getResourceAsStream("starter/" + file.getFileName())) {
        Files.createDirectories(folder);
        Files.write(
            file, Objects.requireNonNull(packaged).readAllBytes(), StandardOpenOption.CREATE_NEW);
      } catch (IOException unwritable) {
        throw RuleFolder.problem(
            file, "cannot be written (" + unwritable.getClass().getSimpleName() + ")");
      }
    }
    return files;
  }
}
