package dev.berth.api.cli;

import picocli.CommandLine.Command;

/** {@code berth rules}. */
@Command(
    name = "rules",
    description = "Write, check, test and compare rules.",
    subcommands = {InitCommand.class, CheckCommand.class, TestCommand.class, DiffCommand.class})
public final class RulesCommand {
  private RulesCommand() {}
}
