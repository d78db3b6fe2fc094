package dev.berth.adapters.rules;

import dev.berth.engine.rules.Data;
import dev.berth.engine.rules.RuleFile;
import dev.berth.engine.rules.RuleProblem;
import dev.berth.engine.rules.RuleText;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one rule compares and passes on, as far as its text shows. An expression that it cannot
 * follow reads nothing, so a check built on it stays silent in doubt.
 */
final class RuleExpressions {
  /**
   * A pattern such as {@code $entry : Data(table == "caps", key == "ml")}.
   *
   * @param table empty unless it names one
   * @param keys empty unless it matches only these
   */
  record FactPattern(
      String variable, String type, String table, List<String> keys, int start, int end) {
    boolean covers(Data entry) {
      return table.equals(entry.table()) && (keys.isEmpty() || keys.contains(entry.key()));
    }
  }

  /** One member of a fact, such as {@code labels["tier"]}. The argument is empty if it has none. */
  record Read(FactPattern fact, String member, String argument) {}

  /** An expression. It has several reads if it chooses between them with {@code ? :}. */
  record Operand(String text, int offset, List<Read> reads) {
    Optional<String> literal() {
      return Optional.of(LITERAL.matcher(text)).filter(Matcher::matches).map(each -> each.group(1));
    }
  }

  record Comparison(Operand left, String operator, Operand right) {}

  record Call(String name, List<Operand> arguments) {}

  private static final Pattern LITERAL = Pattern.compile("[\"']([^\"'\\n]*)[\"']");
  private static final String BRACKETS = "\\((?:[^()]++|\\([^()]*+\\))*+\\)";
  private static final String HEAD = "(?<![\\w$.])(?:\"[^\"\\n]*+\"|'[^'\\n]*+'|[\\w$]++)";
  private static final String STEP = "(?:!?\\.[\\w$]++|" + BRACKETS + "|\\[[^\\]]*+])";
  private static final String TERM = HEAD + STEP + "*+";

  private static final Pattern FACT =
      Pattern.compile("(?:([\\w$]++)\\s*+:\\s*+)?(?<![\\w$.@])([A-Z]\\w*+)\\s*+\\(");
  private static final Pattern TABLE = Pattern.compile("(?<![\\w$.])table\\s*==\\s*" + LITERAL);
  private static final Pattern KEYS =
      Pattern.compile("[(,]\\s*key\\s*(==\\s*" + LITERAL + "|in\\s*\\([^()]*\\))\\s*[,)]");
  private static final Pattern INFIX =
      Pattern.compile(
          "(%s)\\s*+(?:not\\s++)?([=!]=|[<>]=?|contains\\b|memberOf\\b)\\s*+(%s)(?!\\s*+[-+*/])"
              .formatted(TERM, TERM));
  private static final Pattern METHOD =
      Pattern.compile(
          "(%s%s*?)\\.(contains|equals|compareTo)\\(\\s*+(%s)\\s*+\\)".formatted(HEAD, STEP, TERM));
  private static final Pattern CHOICE =
      Pattern.compile("[^?]++\\?\\s*+(%s)\\s*+:\\s*+(%s)".formatted(TERM, TERM));

  /** Groups: a variable, the member, and its argument. */
  private static final Pattern MEMBER =
      Pattern.compile(
          "(?:([\\w$]++)!?\\.(?!get\\())?([a-z]\\w*+)(?:\\(\\))?(?:(?:\\[|\\(|\\.get\\()\\s*"
              + LITERAL
              + "\\s*[\\])])?");

  private static final int MOST_DEFINITIONS = 5;

  private final RuleFile file;
  private final String name;
  private final int start;
  private final String text;
  private final String code;
  private final List<FactPattern> facts = new ArrayList<>();

  private RuleExpressions(RuleFile file, String name, int start, String text) {
    this.file = file;
    this.name = name;
    this.start = start;
    this.text = text;
    code = RuleText.code(text);
    for (Matcher fact = FACT.matcher(code); fact.find(); ) {
      int end = argumentEnds(fact.end()).reduce(fact.end(), Math::max);
      String inside = text.substring(fact.end() - 1, Math.min(text.length(), end + 1));
      facts.add(
          new FactPattern(
              fact.group(1) == null ? "" : fact.group(1),
              fact.group(2),
              TABLE.matcher(inside).results().count() == 1 ? literals(TABLE, inside).get(0) : "",
              literals(KEYS, inside),
              fact.end(),
              end));
    }
  }

  static List<RuleExpressions> in(RuleFile file) {
    String text = RuleText.withoutComments(file.text());
    NavigableMap<Integer, String> names = RuleText.ruleNames(text);
    List<RuleExpressions> rules = new ArrayList<>();
    names.forEach(
        (start, name) -> {
          int end = Objects.requireNonNullElse(names.higherKey(start), text.length());
          rules.add(new RuleExpressions(file, name, start, text.substring(start, end)));
        });
    return rules;
  }

  String name() {
    return name;
  }

  /** From the word {@code rule} on, with comments blanked. */
  String text() {
    return text;
  }

  /** Its text from the word {@code rule} on, with comments and the insides of strings blanked. */
  String code() {
    return code;
  }

  Stream<FactPattern> facts(String type) {
    return facts.stream().filter(each -> each.type().equals(type));
  }

  RuleProblem problem(int offset, String message) {
    return file.problem(RuleText.lineAt(file.text(), start + offset), name, message);
  }

  Stream<Comparison> comparisons() {
    return Stream.concat(INFIX.matcher(code).results(), METHOD.matcher(code).results())
        .filter(each -> !code.substring(0, each.start()).stripTrailing().endsWith("+"))
        .map(
            each ->
                new Comparison(
                    operand(each.start(1), each.end(1)),
                    each.group(2),
                    operand(each.start(3), each.end(3))));
  }

  /** The calls whose names match a regular expression. */
  Stream<Call> calls(String names) {
    return Pattern.compile("(?<![\\w$])(" + names + ")\\s*\\(")
        .matcher(code)
        .results()
        .map(
            call -> {
              List<Operand> arguments = new ArrayList<>();
              int from = call.end();
              for (int end : argumentEnds(from).toList()) {
                arguments.add(operand(from, end));
                from = end + 1;
              }
              return new Call(call.group(1), arguments);
            });
  }

  /** The commas, and the closing bracket, of the list that begins at an offset. */
  private Stream<Integer> argumentEnds(int from) {
    Stream.Builder<Integer> ends = Stream.builder();
    for (int at = from, depth = 1; at < code.length() && depth > 0; at++) {
      char next = code.charAt(at);
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
      if (depth == 0 || (depth == 1 && next == ',')) {
        ends.add(at);
      }
    }
    return ends.build();
  }

  private Operand operand(int from, int to) {
    return new Operand(text.substring(from, to).strip(), from, reads(from, to, MOST_DEFINITIONS));
  }

  private List<Read> reads(int from, int to, int definitionsLeft) {
    Matcher choice = CHOICE.matcher(code.substring(from, to).stripTrailing());
    if (choice.matches()) {
      return Stream.of(1, 2)
          .flatMap(
              arm ->
                  reads(from + choice.start(arm), from + choice.end(arm), definitionsLeft).stream())
          .toList();
    }
    String written = text.substring(from, to).strip();
    Matcher definition =
        Pattern.compile(
                "[(,]\\s*+%1$s\\s*+:\\s*+(%2$s)|[\\w>]\\s++%1$s\\s*+=(?!=)([^;]++);"
                    .formatted(Pattern.quote(written), TERM))
            .matcher(code)
            .region(0, from);
    if (written.matches("[\\w$]+") && definitionsLeft > 0 && definition.find()) {
      int group = definition.group(1) == null ? 2 : 1;
      return reads(definition.start(group), definition.end(group), definitionsLeft - 1);
    }
    Matcher member = MEMBER.matcher(written);
    return !member.matches()
        ? List.of()
        : owner(member.group(1), from).stream()
            .map(
                fact ->
                    new Read(fact, member.group(2), member.group(3) == null ? "" : member.group(3)))
            .toList();
  }

  /** The pattern that binds the variable or, with none, the one around the offset. */
  Optional<FactPattern> owner(@Nullable String variable, int offset) {
    return facts.stream()
        .filter(each -> each.start() <= offset)
        .filter(
            each ->
                (variable == null || variable.equals("this"))
                    ? offset < each.end()
                    : variable.equals(each.variable()))
        .reduce((outer, inner) -> inner);
  }

  private static List<String> literals(Pattern around, String text) {
    return around
        .matcher(text)
        .results()
        .flatMap(each -> LITERAL.matcher(each.group()).results())
        .map(each -> each.group(1))
        .toList();
  }
}
