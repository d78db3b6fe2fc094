package dev.berth.api.cli;

import static dev.berth.api.cli.CommandException.refuseIf;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Source;
import dev.berth.adapters.saved.SavedPlan;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Keeps a command from writing over what it reads. */
final class InputGuard {
  private static final Pattern PATH_LABEL = Pattern.compile("FILE|PATH|DIR");

  private InputGuard() {}

  /** Refuses an output that another argument names, or that is read in a folder that one names. */
  static void check(CommandSpec command, String option, Path output) throws IOException {
    if (!Files.isRegularFile(output)) {
      return;
    }
    for (ArgSpec argument : command.args()) {
      if (!argument.equals(command.findOption(option))
          && PATH_LABEL.matcher(argument.paramLabel()).find()) {
        for (Path input : paths(argument.getValue()).filter(Files::exists).toList()) {
          refuseIf(
              reaches(input, output) && !isSavedPlan(output),
              option + " \"" + output + "\" would replace part of the input; name another file");
        }
      }
    }
  }

  private static Stream<Path> paths(@Nullable Object value) {
    return (value instanceof Collection<?> several ? several.stream() : Stream.ofNullable(value))
        .map(each -> Path.of(each.toString()));
  }

  private static boolean reaches(Path input, Path output) throws IOException {
    if (!Files.isDirectory(input)) {
      return Files.isSameFile(input, output);
    }
    Path below = input.toRealPath().relativize(output.toRealPath());
    return !below.startsWith("..")
        && (Source.isReadInFolder(below) || below.toString().endsWith(".drl"));
  }

  /** One from an earlier run may lie among the manifests. */
  private static boolean isSavedPlan(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      SavedPlan.read(file.toString(), in);
      return true;
    } catch (BadInputException somethingElse) {
      return false;
    }
  }
}
