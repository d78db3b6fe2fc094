package dev.berth.api.cli;

import dev.berth.engine.plan.SolverChoice;
import dev.berth.engine.rebalance.Goal;
import dev.berth.engine.rules.RuleSet;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Parameters;

/** {@code berth completion}. */
@Command(
    name = "completion",
    description = "Print a script that completes berth's commands and flags in your shell.",
    footer = "%nTo use it: source <(berth completion bash)")
public final class CompletionCommand extends Subcommand {
  enum Shell {
    BASH,
    ZSH
  }

  // It is only checked, since picocli's one script suits both.
  @SuppressWarnings("UnusedVariable")
  @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
  private Shell shell = Shell.BASH;

  @Override
  public Integer call() throws IOException {
    CommandSpec root = command().root().name("berth");
    offerValues(root);
    String script = AutoComplete.bash(root.name(), root.commandLine());
    terminal().out().write(script.getBytes(StandardCharsets.UTF_8));
    terminal().out().flush();
    return ExitCode.DONE;
  }

  /** Here rather than on the options, where every command would pay for it at its start. */
  private static void offerValues(CommandSpec command) {
    for (OptionSpec option : List.copyOf(command.options())) {
      List<String> values = valuesOf(option);
      if (!values.isEmpty()) {
        command.remove(option).addOption(option.toBuilder().completionCandidates(values).build());
      }
    }
    command.subcommands().values().forEach(each -> offerValues(each.getCommandSpec()));
  }

  private static List<String> valuesOf(OptionSpec option) {
    if (option.type().isEnum()) {
      return Stream.of(option.type().getEnumConstants())
          .map(each -> each.toString().toLowerCase(Locale.ROOT))
          .toList();
    }
    return switch (option.longestName()) {
      case "--solver" -> List.copyOf(SolverChoice.NAMES);
      case "--goal" -> Stream.of(Goal.Kind.values()).map(Goal.Kind::word).toList();
      case "--library" -> RuleSet.packaged().libraryNames();
      default -> List.of();
    };
  }
}
