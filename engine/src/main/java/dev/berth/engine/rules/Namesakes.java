package dev.berth.engine.rules;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells a file that was meant to replace a built-in one from one that only shares its name. */
final class Namesakes {
  private static final Pattern RULE =
      Pattern.compile("(?m)^\\s*rule\\s+(?:\"([^\"\\n]*)\"|(\\S+))");

  private Namesakes() {}

  /** An edited copy keeps some rule's name, and a file that only switches off has no rules. */
  static Optional<RuleProblem> warning(RuleFile own, RuleFile builtIn) {
    List<String> added = ruleNames(own);
    List<String> lost = ruleNames(builtIn);
    if (added.isEmpty() || !Collections.disjoint(added, lost)) {
      return Optional.empty();
    }
    return Optional.of(
        new RuleProblem(
            own.path(),
            0,
            "",
            "replaces the built-in file of that name, which switches off "
                + String.join(", ", lost)
                + ". To keep them, rename your file"));
  }

  private static List<String> ruleNames(RuleFile file) {
    return RULE.matcher(RuleText.withoutComments(file.text()))
        .results()
        .map(found -> found.group(found.start(1) >= 0 ? 1 : 2))
        .toList();
  }
}
