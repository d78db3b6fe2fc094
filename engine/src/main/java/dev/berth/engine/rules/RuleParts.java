package dev.berth.engine.rules;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.drools.drl.ast.descr.AccumulateDescr;
import org.drools.drl.ast.descr.BaseDescr;
import org.drools.drl.ast.descr.CollectDescr;
import org.drools.drl.ast.descr.ConditionalElementDescr;
import org.drools.drl.ast.descr.EvalDescr;
import org.drools.drl.ast.descr.FromDescr;
import org.drools.drl.ast.descr.PatternDescr;
import org.drools.drl.ast.descr.RuleDescr;
import org.jspecify.annotations.Nullable;

/** A rule cut into the parts that can be left out one by one: patterns, constraints, statements. */
final class RuleParts {
  enum Kind {
    PATTERN,
    CONSTRAINT,
    STATEMENT
  }

  /**
   * One part.
   *
   * @param type the type of the pattern that it is or stands in; else empty
   * @param binds text that holds the variables which other parts get from it
   * @param within the position of the part that it cannot be without, or -1
   */
  record Part(Kind kind, int line, String text, String type, String binds, int within) {}

  private static final Pattern GOES_ON =
      Pattern.compile("\\s*(else\\b|catch\\b|finally\\b|[;).,])");

  private final RuleDescr rule;
  private final List<Part> parts = new ArrayList<>();
  private final List<Runnable> removers = new ArrayList<>();
  private final List<String> statements = new ArrayList<>();
  private final Map<String, String> variables = new TreeMap<>();

  RuleParts(RuleDescr rule, RuleFile file) {
    this.rule = rule;
    List<BaseDescr> elements = rule.getLhs().getDescrs();
    for (BaseDescr element : elements) {
      addElement(element, () -> elements.removeIf(each -> same(each, element)));
    }
    addStatements(file);
  }

  List<Part> parts() {
    return parts;
  }

  /** The type name of each variable that names a whole match. */
  Map<String, String> variables() {
    return variables;
  }

  /** Cuts the rule's syntax tree down to these parts. */
  void keepOnly(Set<Integer> kept) {
    for (int i = 0; i < parts.size(); i++) {
      if (!kept.contains(i)) {
        removers.get(i).run();
      }
    }
    rule.setConsequence(String.join("", statements) + "\n");
  }

  private void addElement(BaseDescr element, Runnable remover) {
    List<PatternDescr> patterns = new ArrayList<>();
    collect(element, patterns);
    StringJoiner text = new StringJoiner(" ");
    StringJoiner binds = new StringJoiner(" ");
    if (element instanceof EvalDescr eval) {
      text.add(String.valueOf(eval.getContent()));
    }
    for (PatternDescr pattern : patterns) {
      text.add(pattern.getObjectType());
      if (pattern.getIdentifier() != null) {
        variables.put(pattern.getIdentifier(), pattern.getObjectType());
        binds.add(pattern.getIdentifier() + ":");
      }
      if (pattern.getSource() instanceof FromDescr from) {
        text.add(from.getDataSource().getText());
      }
      pattern.getDescrs().forEach(constraint -> binds.add(constraint.getText()));
    }
    // An accumulate's functions need what its constraints bind, so it is taken whole.
    boolean whole =
        patterns.stream().anyMatch(pattern -> pattern.getSource() instanceof AccumulateDescr);
    for (PatternDescr pattern : whole ? patterns : List.<PatternDescr>of()) {
      if (pattern.getSource() instanceof AccumulateDescr accumulate) {
        accumulate.getFunctions().forEach(function -> binds.add(function.getBind() + ":"));
      }
    }
    int position = parts.size();
    int line =
        Math.max(
            element.getLine(), patterns.isEmpty() ? rule.getLine() : patterns.get(0).getLine());
    add(
        new Part(
            Kind.PATTERN,
            line,
            whole ? text + " " + binds : text.toString(),
            whole ? patterns.get(patterns.size() - 1).getObjectType() : "",
            binds.toString(),
            -1),
        remover);
    for (PatternDescr pattern : whole ? List.<PatternDescr>of() : patterns) {
      for (BaseDescr constraint : pattern.getDescrs()) {
        add(
            new Part(
                Kind.CONSTRAINT,
                Math.max(line, constraint.getLine()),
                constraint.getText(),
                pattern.getObjectType(),
                constraint.getText(),
                position),
            () -> pattern.getDescrs().removeIf(each -> same(each, constraint)));
      }
    }
  }

  private static void collect(@Nullable Object element, List<PatternDescr> patterns) {
    if (element instanceof PatternDescr pattern) {
      patterns.add(pattern);
      collect(pattern.getSource(), patterns);
    } else if (element instanceof AccumulateDescr accumulate) {
      collect(accumulate.getInput(), patterns);
    } else if (element instanceof CollectDescr collect) {
      collect(collect.getInputPattern(), patterns);
    } else if (element instanceof ConditionalElementDescr group
        && !(element instanceof FromDescr)) {
      group.getDescrs().forEach(each -> collect(each, patterns));
    }
  }

  private void addStatements(RuleFile file) {
    String text = String.valueOf(rule.getConsequence());
    String code = RuleText.code(text);
    int offset = Math.max(0, file.text().indexOf(text, rule.getStartCharacter()));
    int firstLine = offset == 0 ? rule.getConsequenceLine() : RuleText.lineAt(file.text(), offset);
    int start = 0;
    int depth = 0;
    for (int at = 0; at < code.length(); at++) {
      char next = code.charAt(at);
      depth += "({".indexOf(next) >= 0 ? 1 : ")}".indexOf(next) >= 0 ? -1 : 0;
      boolean ends =
          depth == 0
              && (next == ';' || next == '}')
              && !GOES_ON.matcher(code).region(at + 1, code.length()).lookingAt();
      if ((ends || at == code.length() - 1) && !code.substring(start, at + 1).isBlank()) {
        String own = code.substring(start, at + 1);
        int begins = start + own.length() - own.stripLeading().length();
        String statement = text.substring(begins, at + 1);
        int index = statements.size();
        statements.add(statement);
        int line = firstLine + RuleText.lineAt(text, begins) - 1;
        add(
            new Part(Kind.STATEMENT, line, statement, "", statement, -1),
            () -> statements.set(index, ""));
        start = at + 1;
      }
    }
  }

  private void add(Part part, Runnable remover) {
    parts.add(part);
    removers.add(remover);
  }

  /** Two constraints of the same text are equal, and only one of them is meant. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean same(BaseDescr one, BaseDescr other) {
    return one == other;
  }
}
