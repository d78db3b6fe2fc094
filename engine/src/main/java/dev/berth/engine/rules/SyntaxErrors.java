package dev.berth.engine.rules;

import dev.berth.engine.needs.NearMiss;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.drools.drl.parser.DroolsError;

/** Puts the DRL parser's complaints into an author's words. */
final class SyntaxErrors {
  private static final Pattern RULE =
      Pattern.compile(" in rule \"?([^\"]+?)\"?(?: in pattern.*)?$");
  private static final Pattern FOUND = Pattern.compile("input '(.*?)'(?: expecting|$| in )");

  private static final Pattern RULE_START = Pattern.compile("\\s*rule\\b");
  private static final String SHAPE = "a rule reads: rule \"name\" when ... then ... end";

  private final RuleFile file;

  /** Of its code. */
  private final List<String> lines;

  SyntaxErrors(RuleFile file) {
    this.file = file;
    lines = RuleText.code(file.text()).stripTrailing().lines().toList();
  }

  /** The first error of each rule: those after it mostly follow from it. */
  List<RuleProblem> explain(List<DroolsError> errors) {
    Map<String, RuleProblem> byRule = new LinkedHashMap<>();
    for (DroolsError error : errors) {
      String complaint = error.getMessage().lines().findFirst().orElse("");
      Matcher rule = RULE.matcher(complaint);
      String name = rule.find() ? rule.group(1) : "";
      int line =
          error.getLines()[0] < 1 ? lines.size() : Math.min(error.getLines()[0], lines.size());
      if (!name.isEmpty() || byRule.isEmpty()) {
        byRule.putIfAbsent(name, inWords(Math.max(1, line), name, complaint));
      }
    }
    Map<Integer, RuleProblem> byLine = new TreeMap<>();
    byRule.values().forEach(problem -> byLine.put(problem.line(), problem));
    return List.copyOf(byLine.values());
  }

  private RuleProblem inWords(int line, String rule, String complaint) {
    Optional<RuleProblem> missing = missingKeyword(line, rule);
    if (missing.isPresent()) {
      return missing.get();
    }
    int first = line;
    while (first > 1 && !lines.get(first - 1).matches("\\s*rule\\b.*")) {
      first--;
    }
    int unclosed = 0;
    int depth = 0;
    for (int at = first; at <= Math.min(line, lines.size()); at++) {
      String code = lines.get(at - 1);
      if (code.matches(".*[\u201c\u201d\u2018\u2019].*")) {
        return file.problem(at, rule, "syntax error: write straight quotes (\"), not curly ones");
      }
      if (count(code, '"') % 2 == 1) {
        return file.problem(at, rule, "syntax error: a \" is not closed");
      }
      unclosed = depth == 0 ? at : unclosed;
      depth += count(code, '(') - count(code, ')');
    }
    Matcher found = FOUND.matcher(complaint);
    String token = found.find() ? found.group(1) : "";
    boolean ended = token.equals("<eof>") || token.equals("<EOF>");
    if (depth > 0
        && (ended || unclosed < line)
        && lines.stream()
                .skip(unclosed - 1)
                .takeWhile(code -> !code.matches("\\s*then\\b.*"))
                .mapToInt(code -> count(code, '(') - count(code, ')'))
                .sum()
            > 0) {
      return file.problem(unclosed, rule, "syntax error: a ( is not closed");
    }
    String message;
    if (token.isEmpty()) {
      message =
          RULE.matcher(complaint.replaceFirst("^\\[ERR \\d+] (Line -?\\d+:-?\\d+ )?", ""))
              .replaceFirst("");
    } else if (ended) {
      message = "the file ends too early; " + SHAPE;
    } else {
      message = "did not expect \"" + token + "\" here" + hint(token);
    }
    return file.problem(line, rule, "syntax error: " + message);
  }

  /** The parser notices a missing then or end only lines later, and blames what it finds there. */
  private Optional<RuleProblem> missingKeyword(int line, String rule) {
    List<String> written = file.text().lines().toList();
    int first = Math.min(line, lines.size());
    while (first > 0
        && !(RULE_START.matcher(lines.get(first - 1)).lookingAt()
            && written
                .get(first - 1)
                .matches("\\s*rule\\s+\"?" + Pattern.quote(rule) + "(\".*|\\s.*)?"))) {
      first--;
    }
    if (first == 0 || rule.isEmpty()) {
      return Optional.empty();
    }
    String own =
        lines.get(first - 1)
            + "\n"
            + lines.stream()
                .skip(first)
                .takeWhile(code -> !RULE_START.matcher(code).lookingAt())
                .collect(Collectors.joining("\n"));
    int at = first;
    return Stream.of("when", "then", "end")
        .filter(word -> !RuleText.hasWord(word, own))
        .findFirst()
        .map(word -> file.problem(at, rule, "syntax error: it has no " + word + "; " + SHAPE));
  }

  private static String hint(String token) {
    return switch (token) {
      case "=" -> "; compare with ==, and name a match with :";
      case "and", "or" -> "; inside a pattern, write && or ||";
      case "#" -> "; a comment starts with //";
      case "-" -> "; put a rule's name in quotes";
      default ->
          NearMiss.hint(token, List.of("rule", "when", "then", "end", "function", "declare"));
    };
  }

  private static int count(String code, char wanted) {
    return (int) code.chars().filter(each -> each == wanted).count();
  }
}
