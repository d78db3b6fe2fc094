package dev.berth.engine.rules;

/**
 * Something wrong with a rule, at its author's own file and line.
 *
 * @param file empty if no one file is at fault
 * @param line from 1, or 0 if no one line is at fault
 * @param rule empty if no one rule is at fault
 */
public record RuleProblem(String file, int line, String rule, String message) {
  /** One for which no file or rule is to blame. */
  public static RuleProblem general(String message) {
    return new RuleProblem("", 0, "", message);
  }

  @Override
  public String toString() {
    return (file.isEmpty() ? "" : file + (line > 0 ? ":" + line : "") + ": ")
        + (rule.isEmpty() ? "" : "rule \"" + rule + "\": ")
        + message;
  }
}
