package dev.berth.api.cli;

import dev.berth.engine.verdict.RuleMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The rules that {@code check} and {@code test} are about. */
final class FolderOptions {
  @Parameters(
      paramLabel = "DIR",
      description =
          "Folders of rules. Default: the current one if it has a .drl file, else ./rules.")
  private List<Path> folders = new ArrayList<>();

  @Option(
      names = "--library",
      split = ",",
      paramLabel = "NAME",
      description = "Ready-made policies to switch on.")
  private List<String> library = new ArrayList<>();

  @Mixin private final EnforcementOption enforcement = new EnforcementOption();

  Map<String, RuleMode> modes() {
    return enforcement.modes();
  }

  List<Path> folders() throws IOException {
    if (!folders.isEmpty()) {
      return folders;
    }
    try (Stream<Path> here = Files.list(Path.of("."))) {
      boolean hasRules = here.anyMatch(file -> file.toString().endsWith(".drl"));
      return List.of(Path.of(hasRules || !Files.isDirectory(Path.of("rules")) ? "." : "rules"));
    }
  }

  List<String> library() {
    return library;
  }
}
