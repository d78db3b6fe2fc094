package dev.berth.engine.rules;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells a file that was meant to replace another from one that only shares its name. */
final class Namesakes {
  private static final Pattern RULE =
      Pattern.compile("(?<![\\w$.])rule\\b\\s*(?:\"([^\"\\n]*)\"|'([^'\\n]*)'|(\\w+))");

  private Namesakes() {}

  /** An edited copy keeps some rule's name, and a file that only switches off has no rules. */
  static Optional<RuleProblem> clash(RuleFile own, RuleFile replaced) {
    List<String> added = ruleNames(own);
    List<String> lost = ruleNames(replaced);
    if (added.isEmpty() || lost.isEmpty() || !Collections.disjoint(added, lost)) {
      return Optional.empty();
    }
    return Optional.of(
        new RuleProblem(
            own.path(),
            0,
            "",
            "has the name of "
                + replaced.path()
                + " and none of its rules, so it would switch off "
                + String.join(", ", lost)
                + ". Rename your file. To switch those off as well, leave an empty "
                + own.name()
                + " beside it"));
  }

  private static List<String> ruleNames(RuleFile file) {
    return RULE.matcher(RuleText.code(file.text()))
        .results()
        .map(
            found -> {
              int group = found.start(1) >= 0 ? 1 : found.start(2) >= 0 ? 2 : 3;
              return file.text().substring(found.start(group), found.end(group));
            })
        .toList();
  }
}
