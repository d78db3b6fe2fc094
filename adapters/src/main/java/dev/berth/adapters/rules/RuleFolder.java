package dev.berth.adapters.rules;

import dev.berth.adapters.input.document.Encodings;
import dev.berth.engine.rules.RuleException;
import dev.berth.engine.rules.RuleProblem;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The files under a path given as rules, each kind in path order. Hidden files and folders are left
 * out, and with them editors' backups and the inner copies of a mounted ConfigMap.
 *
 * @param library the rule files under a subfolder called {@code library}, which are off until named
 */
record RuleFolder(
    Path root, List<Path> rules, List<Path> library, List<Path> data, List<Path> tests) {
  static final long MAX_FILE_BYTES = 16 << 20;

  /** Lists a folder, or takes one file. Throws a {@link RuleException} if it cannot be read. */
  static RuleFolder list(Path root) {
    if (!Files.exists(root)) {
      throw problem(root, "no such file or folder");
    }
    RuleFolder folder =
        new RuleFolder(
            root, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    for (Path file : walk(root)) {
      String name = file.getFileName().toString().toLowerCase(Locale.ROOT);
      if (name.endsWith(".drl")) {
        (inLibrary(root.relativize(file)) ? folder.library : folder.rules).add(file);
      } else if (name.matches(".+\\.data\\.ya?ml")) {
        folder.data.add(file);
      } else if (name.matches(".+\\.test\\.ya?ml")) {
        folder.tests.add(file);
      } else if (file.equals(root)) {
        throw problem(root, "rules are a folder, or a file whose name ends in .drl");
      }
    }
    return folder;
  }

  private static boolean inLibrary(Path below) {
    return below.getNameCount() > 1
        && below.getName(below.getNameCount() - 2).toString().equals("library");
  }

  /** The same files, with the rules all off if the folder is itself called {@code library}. */
  RuleFolder offIfLibrary() {
    return root.toAbsolutePath().normalize().endsWith("library")
        ? new RuleFolder(
            root, List.of(), Stream.concat(rules.stream(), library.stream()).toList(), data, tests)
        : this;
  }

  /** Whether it has neither rules nor data, so that loading it changes nothing. */
  boolean addsNothing() {
    return rules.isEmpty() && library.isEmpty() && data.isEmpty();
  }

  List<Path> files() {
    return Stream.of(rules, library, data, tests).flatMap(List::stream).toList();
  }

  /** Reads UTF-8, or UTF-16 with a byte order mark, as Windows tools write it. */
  static String text(Path file) {
    try {
      if (Files.size(file) > MAX_FILE_BYTES) {
        throw problem(file, "is larger than " + (MAX_FILE_BYTES >> 20) + " MiB");
      }
      String text = Encodings.decode(Files.readAllBytes(file));
      if (text.indexOf('\0') >= 0 || text.indexOf('\uFFFD') >= 0) {
        throw problem(file, "is not UTF-8 text; save it as UTF-8");
      }
      return text;
    } catch (IOException unreadable) {
      throw problem(file, "cannot be read (" + unreadable.getClass().getSimpleName() + ")");
    }
  }

  private static List<Path> walk(Path root) {
    List<Path> files = new ArrayList<>();
    try {
      Files.walkFileTree(
          root,
          EnumSet.of(FileVisitOption.FOLLOW_LINKS),
          Integer.MAX_VALUE,
          new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
              return hidden(folder) ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
              if (!hidden(file)) {
                files.add(file);
              }
              return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure)
                throws IOException {
              if (hidden(file) || failure instanceof FileSystemLoopException) {
                return FileVisitResult.CONTINUE;
              }
              throw failure;
            }

            private boolean hidden(Path path) {
              return !path.equals(root) && path.getFileName().toString().startsWith(".");
            }
          });
    } catch (IOException unreadable) {
      throw problem(root, "cannot be read (" + unreadable.getMessage() + ")");
    }
    Collections.sort(files);
    return files;
  }

  static RuleException problem(Path file, String message) {
    return new RuleException(new RuleProblem(file.toString(), 0, "", message));
  }
}
