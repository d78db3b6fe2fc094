package dev.berth.engine.rules;

import dev.berth.engine.rules.RuleParts.Part;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.drools.drl.ast.descr.RuleDescr;

/**
 * Finds the author's line for each error of a unit that does not compile. Drools names no line, or
 * one in generated Java, so each rule is compiled again part by part, and the part that breaks it
 * is at fault.
 */
final class CompilerMessages {
  private static final Pattern BOUND = Pattern.compile("([\\w$]+)\\s*(:|=(?!=))");

  private final Unit unit;
  private final Map<String, RuleDescr> rules = new HashMap<>();
  private final Set<String> functions = new TreeSet<>();
  private final List<RuleProblem> problems = new ArrayList<>();

  private CompilerMessages(Unit unit) {
    this.unit = unit;
    var tree =
        UnitParser.parse(
                unit,
                rule -> {
                  rules.put(rule.getName(), rule);
                  return false;
                })
            .tree();
    tree.getFunctions().forEach(function -> functions.add(function.getName()));
    tree.getTypeDeclarations().forEach(type -> functions.add(type.getTypeName()));
  }

  static List<RuleProblem> of(Unit unit, List<RuleShape> shapes, List<String> errors) {
    CompilerMessages diagnosis = new CompilerMessages(unit);
    List<String> outsideRules = diagnosis.errorsOf(RuleDescr::isQuery);
    if (outsideRules.isEmpty()) {
      shapes.forEach(diagnosis::examine);
    }
    if (diagnosis.problems.isEmpty()) {
      (outsideRules.isEmpty() ? errors : outsideRules)
          .forEach(error -> diagnosis.locate(error, shapes));
    }
    return diagnosis.problems.stream().distinct().toList();
  }

  private void examine(RuleShape shape) {
    RuleFile file = unit.files().get(shape.file());
    RuleParts parts = new RuleParts(Objects.requireNonNull(rules.get(shape.name())), file);
    Set<Integer> kept =
        IntStream.range(0, parts.parts().size()).boxed().collect(Collectors.toSet());
    if (errorsOf(shape, kept).isEmpty()) {
      return;
    }
    kept.clear();
    List<String> bare = errorsOf(shape, kept);
    if (!bare.isEmpty()) {
      problems.add(file.problem(shape.line(), shape.name(), Mistakes.plain(bare.get(0))));
      return;
    }
    Set<String> lost = new HashSet<>();
    Mistakes mistakes = new Mistakes(parts, functions);
    for (int i = 0; i < parts.parts().size(); i++) {
      Part part = parts.parts().get(i);
      boolean follows =
          (part.within() >= 0 && !kept.contains(part.within()))
              || lost.stream().anyMatch(name -> RuleText.hasWord(name, part.text()));
      kept.add(i);
      List<String> errors = follows ? List.of() : errorsOf(shape, kept);
      if (follows || !errors.isEmpty()) {
        kept.remove(i);
        BOUND
            .matcher(RuleText.code(part.binds()))
            .results()
            .forEach(bound -> lost.add(bound.group(1)));
      }
      if (!errors.isEmpty()) {
        for (Mistakes.Mistake mistake : mistakes.in(part, errors)) {
          int last =
              part.kind() == RuleParts.Kind.PATTERN
                  ? shape.lastLine()
                  : part.line() + (int) part.text().lines().count() - 1;
          int line =
              mistake.word().isEmpty()
                  ? 0
                  : RuleText.lineOf(mistake.word(), file.text(), part.line(), last);
          problems.add(
              file.problem(line > 0 ? line : part.line(), shape.name(), mistake.message()));
        }
      }
    }
  }

  private List<String> errorsOf(RuleShape shape, Set<Integer> kept) {
    Set<String> ancestors = new HashSet<>();
    RuleDescr child = rules.get(shape.name());
    while (child != null && child.hasParent() && ancestors.add(child.getParentName())) {
      child = rules.get(child.getParentName());
    }
    return errorsOf(
        rule -> {
          if (rule.getName().equals(shape.name())) {
            new RuleParts(rule, unit.files().get(shape.file())).keepOnly(kept);
            return true;
          }
          rule.setConsequence("");
          return rule.isQuery() || ancestors.contains(rule.getName());
        });
  }

  private List<String> errorsOf(Predicate<RuleDescr> editor) {
    return Translation.of(UnitParser.parse(unit, editor).tree()).errors();
  }

  /** For an error in an import, a function or a declaration: the line that has its key word. */
  private void locate(String error, List<RuleShape> shapes) {
    String word = Mistakes.keyWord(error);
    Pattern declaration = Pattern.compile("^\\s*(function|declare|query|import)\\b");
    for (Pattern wanted : List.of(RuleText.word(word.isEmpty() ? "\0" : word), declaration)) {
      for (int position = 0; position < unit.files().size(); position++) {
        RuleFile file = unit.files().get(position);
        List<String> lines = RuleText.code(file.text()).lines().toList();
        for (int line = 1; line <= lines.size(); line++) {
          if (wanted.matcher(lines.get(line - 1)).find() && !inRule(shapes, position, line)) {
            problems.add(file.problem(line, "", Mistakes.plain(error)));
            return;
          }
        }
      }
    }
    problems.add(unit.files().get(0).problem(0, "", Mistakes.plain(error)));
  }

  private static boolean inRule(List<RuleShape> shapes, int file, int line) {
    return shapes.stream()
        .anyMatch(rule -> rule.file() == file && rule.line() <= line && line <= rule.lastLine());
  }
}
