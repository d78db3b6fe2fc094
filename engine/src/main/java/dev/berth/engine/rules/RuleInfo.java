package dev.berth.engine.rules;

/**
 * A rule and where it is written.
 *
 * @param builtIn whether it is a core or workload rule, or stands in a file that replaces theirs
 * @param onTemplates whether it reads manifests, rather than a fleet
 */
public record RuleInfo(
    String name, RuleFile file, int line, int lastLine, boolean builtIn, boolean onTemplates) {
  /** A problem at the rule's first line. */
  public RuleProblem problem(String message) {
    return file.problem(line, name, message);
  }
}
