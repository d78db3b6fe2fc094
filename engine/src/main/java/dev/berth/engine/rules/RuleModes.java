package dev.berth.engine.rules;

import dev.berth.engine.rules.RuleShape.Trait;
import dev.berth.engine.verdict.RuleMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.drools.drl.ast.descr.AnnotationDescr;
import org.drools.drl.ast.descr.RuleDescr;
import org.jspecify.annotations.Nullable;

/** Reads each rule's mode from its annotations, and applies the overrides of one run. */
final class RuleModes {
  /** Found before the rule ever fires. A verdict that a function gives is refused when it does. */
  private static final Pattern NEVER_SOFT =
      Pattern.compile(
          "\\bverdicts\\s*\\.\\s*((prefer|price|weigh|evict|replan)\\w*|prioritize|hold|finished"
              + "|divide|alternative|overflow|resumeAt|extend|allowPartial|overcommit|headroom"
              + "|level|pack|fitNodes|neverDip|stopFirst|after"
              + "|mayPreempt|neverPreempt|preemptLater)\\s*\\(");

  private RuleModes() {}

  /**
   * The mode that {@code @enforcement} and {@code @penalty} give.
   *
   * @throws IllegalArgumentException with what is wrong with them
   */
  static RuleMode declared(RuleDescr rule) {
    String word = value(rule, "enforcement", "@enforcement(\"warn\")");
    String penalty = value(rule, "penalty", "@penalty(2.5)");
    if (word == null && penalty != null) {
      throw new IllegalArgumentException("@penalty needs @enforcement(\"soft\") beside it");
    }
    return word == null ? RuleMode.ENFORCED : RuleMode.parse(word, penalty);
  }

  static @Nullable String value(RuleDescr rule, String name, String example) {
    AnnotationDescr annotation = rule.getAnnotation(name);
    if (annotation == null) {
      return null;
    }
    Object value = annotation.getValueMap().get("value");
    if (annotation.isDuplicated() || annotation.getValueMap().size() != 1 || value == null) {
      throw new IllegalArgumentException("give @" + name + " once, with one value: " + example);
    }
    return value.toString().strip().replaceFirst("^([\"'])(.*)\\1$", "$2");
  }

  /**
   * The modes of the rules that are not enforced. An override with no penalty keeps the rule's own.
   *
   * @throws RuleException if a rule cannot have its mode
   */
  static Map<String, RuleMode> unenforced(Program program, Map<String, RuleMode> overrides) {
    Map<String, RuleMode> modes = new TreeMap<>();
    List<RuleProblem> problems = new ArrayList<>();
    for (RuleShape shape : program.shapes()) {
      RuleMode mode = overrides.getOrDefault(shape.name(), shape.mode());
      if (mode.penalty() == 0) {
        mode = new RuleMode(mode.enforcement(), shape.mode().penalty());
      }
      if (!mode.enforced()) {
        modes.put(shape.name(), mode);
        RuleInfo rule = program.rule(shape.name());
        fault(shape, rule, mode).map(rule::problem).ifPresent(problems::add);
      }
    }
    RuleException.throwIfAny(problems);
    return modes;
  }

  private static Optional<String> fault(RuleShape shape, RuleInfo rule, RuleMode mode) {
    if (shape.is(Trait.ON_TEMPLATES)) {
      return Optional.of("it reads manifests and gives no verdict, so it can only be enforced");
    }
    if (shape.is(Trait.CHANGES_FACTS) || shape.is(Trait.INSERTS)) {
      return Optional.of(
          "it changes the facts that other rules read, so it can only be enforced;"
              + " set the mode of the rules that give the verdicts");
    }
    Matcher call =
        NEVER_SOFT.matcher(RuleText.code(rule.file().text(), rule.line(), rule.lastLine()));
    if (mode.soft() && call.find()) {
      return Optional.of(RuleMode.cannotBeSoft("verdicts." + call.group(1)));
    }
    return mode.soft() && mode.penalty() == 0
        ? Optional.of(
            "a soft rule needs a penalty: @penalty(2.5) on it, or --enforcement "
                + rule.name()
                + "=soft:2.5")
        : Optional.empty();
  }
}
