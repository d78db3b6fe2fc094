package dev.berth.engine.rules;

/** Puts the DRL parser's complaints into an author's words. */
final class SyntaxErrors {
  private SyntaxErrors() {}

  static RuleProblem explain(RuleFile file, int line, String complaint) {
    return new RuleProblem(file.path(), line, "", complaint);
  }
}
