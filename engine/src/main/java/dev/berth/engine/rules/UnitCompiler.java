package dev.berth.engine.rules;

import java.util.HashMap;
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
      throw new RuleException(parsed.problems());
    }
    Translation translation = Translation.of(parsed.tree());
    if (!translation.errors().isEmpty()) {
      throw new RuleException(Diagnosis.of(unit, parsed.rules(), translation.errors()));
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
