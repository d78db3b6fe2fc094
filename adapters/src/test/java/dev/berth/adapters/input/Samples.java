package dev.berth.adapters.input;

import dev.berth.adapters.rules.RuleLoader;
import dev.berth.engine.rules.RuleBook;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The folders of {@code samples/}. */
final class Samples {
  private static final Path ROOT = Path.of(System.getProperty("berth.project", ".."), "samples");
  private static final Pattern LIBRARY = Pattern.compile("--library (\\S+)");
  private static final Map<String, RuleBook> RULES = new ConcurrentHashMap<>();

  private Samples() {}

  static List<String> names() {
    return list(ROOT).stream()
        .filter(Files::isDirectory)
        .map(folder -> folder.getFileName().toString())
        .toList();
  }

  static Path folder(String name) {
    return ROOT.resolve(name);
  }

  static List<Path> files(String name) {
    return list(folder(name)).stream().filter(file -> file.toString().endsWith(".yaml")).toList();
  }

  static RuleBook rules(String name) {
    Path own = folder(name).resolve("rules");
    List<Path> folders = Files.isDirectory(own) ? List.of(own) : List.of();
    List<String> library =
        LIBRARY
            .matcher(text(folder(name).resolve("README.md")))
            .results()
            .map(flag -> flag.group(1))
            .distinct()
            .toList();
    return !folders.isEmpty() || !library.isEmpty()
        ? RULES.computeIfAbsent(name, first -> RuleLoader.load(folders, library))
        : RuleBook.builtIn();
  }

  static Snapshot read(String name) {
    return SnapshotReader.read(List.of(Source.of(folder(name))), () -> rules(name));
  }

  static String text(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }

  private static List<Path> list(Path folder) {
    try (Stream<Path> children = Files.list(folder)) {
      return children.sorted().toList();
    } catch (IOException failed) {
      throw new UncheckedIOException(failed);
    }
  }
}
