package dev.berth.engine.rules;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Compiles a unit into guarded byte code. */
final class UnitCompiler {
  private static final Pattern RULE_OR_LAMBDA =
      Pattern.compile(
          "\\* Rule name: (.*?) *\\R|("
              + Pattern.quote(Unit.PACKAGE_PREFIX)
              + "[\\w.]+)\\.INSTANCE");

  private UnitCompiler() {}

  /** Throws a {@link RuleException} with every problem of the unit's files. */
  static Compiled compile(Unit unit) {
    UnitParser.Parsed parsed = UnitParser.parse(unit);
    if (!parsed.problems().isEmpty()) {
      throw new RuleException(withTheRest(unit, parsed.problems()));
    }
    Translation translation = Translation.of(parsed.tree());
    if (!translation.errors().isEmpty()) {
      throw new RuleException(CompilerMessages.of(unit, parsed.rules(), translation.errors()));
    }
    Map<String, String> owners = owners(translation);
    Map<String, byte[]> classes = new TreeMap<>();
    translation
        .classes()
        .forEach(
            (name, code) ->
                classes.put(
                    name,
                    Instrumenter.guard(
                        code, name.contains("LambdaConsequence") ? null : owners.get(name))));
    return new Compiled(translation.models(), parsed.rules(), classes);
  }

  /** Rules that do not parse would hide the mistakes of the others, so those are compiled alone. */
  private static List<RuleProblem> withTheRest(Unit unit, List<RuleProblem> unparsed) {
    List<RuleProblem> problems = new ArrayList<>(unparsed);
    List<RuleFile> rest = new ArrayList<>(unit.files());
    for (RuleProblem problem : unparsed) {
      rest.replaceAll(
          file ->
              file.path().equals(problem.file())
                  ? new RuleFile(file.path(), RuleText.withoutRuleAt(problem.line(), file.text()))
                  : file);
    }
    if (!rest.equals(unit.files())) {
      try {
        compile(Unit.of(rest, unit.builtIn()));
      } catch (RuleException more) {
        problems.addAll(more.problems());
      }
    }
    return problems.stream().distinct().toList();
  }

  /** The first rule that uses each of the classes that Drools makes of a lambda. */
  private static Map<String, String> owners(Translation translation) {
    Map<String, String> owners = new HashMap<>();
    for (String source : translation.sources().values()) {
      String rule = null;
      for (Matcher found = RULE_OR_LAMBDA.matcher(source); found.find(); ) {
        if (found.group(1) != null) {
          rule = found.group(1);
        } else if (rule != null) {
          owners.putIfAbsent(found.group(2), rule);
        }
      }
    }
    return owners;
  }
}
