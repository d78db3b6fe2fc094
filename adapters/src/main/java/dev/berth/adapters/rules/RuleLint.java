package dev.berth.adapters.rules;

import dev.berth.adapters.rules.RuleExpressions.Call;
import dev.berth.adapters.rules.RuleExpressions.Comparison;
import dev.berth.adapters.rules.RuleExpressions.Operand;
import dev.berth.adapters.rules.RuleExpressions.Read;
import dev.berth.engine.model.Now;
import dev.berth.engine.model.TimeText;
import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.rules.Data;
import dev.berth.engine.rules.RuleProblem;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what compiles in a rule, but does not mean what its author thinks. */
final class RuleLint {
  /** Berth's own, and those with which Drools changes when a rule fires. */
  private static final List<String> ANNOTATIONS =
      List.of("enforcement", "penalty", "halfLife", "Propagation", "Eager");

  private static final Pattern ANNOTATION = Pattern.compile("@\\s*([\\w.]+)|\\b(?:when|then)\\b");
  private static final Pattern VERSION_KEY =
      Pattern.compile(
          "(?:.*[^a-z])?(?i:version|ver|k8s|kube|kubernetes|release|semver|cuda|driver)|.*Version");
  private static final Pattern PARSED =
      Pattern.compile("(?:Double|Float)\\.\\w+\\(.*[\"']([^\"']+)[\"'][\\])]\\)");

  private final RuleExpressions rule;
  private final List<RuleProblem> found = new ArrayList<>();

  private RuleLint(RuleExpressions rule) {
    this.rule = rule;
  }

  static List<RuleProblem> check(RuleExpressions rule, List<Data> data) {
    RuleLint lint = new RuleLint(rule);
    lint.annotations();
    rule.comparisons().forEach(lint::compared);
    lint.times("isBefore|isAfter|isBetween", TimeText::instant, data);
    lint.times("isDuring|isDuringAny", new Now(Instant.EPOCH)::isDuring, data);
    lint.times("hasRun|hasWaited", TimeText::duration, data);
    return lint.found;
  }

  private void annotations() {
    for (Matcher each = ANNOTATION.matcher(rule.code()); each.find() && each.group(1) != null; ) {
      String name = each.group(1);
      if (!ANNOTATIONS.contains(name)) {
        String hint = NearMiss.hint(name, ANNOTATIONS);
        if (hint.isEmpty()) {
          hint =
              "; to relax a rule, write @enforcement(\"warn\"), or @enforcement(\"soft\") with @penalty(1)";
        }
        warn(each.start(), "the annotation @" + name + " has no effect" + hint);
      }
    }
  }

  private void compared(Comparison comparison) {
    List<Operand> sides = List.of(comparison.left(), comparison.right());
    int offset = comparison.left().offset();
    if (comparison.operator().matches("[<>]=?|compareTo")) {
      // Dates and names have a meaning in the order of text.
      boolean words =
          sides.stream()
              .flatMap(side -> side.literal().stream())
              .anyMatch(text -> !text.matches("[-v]?\\d+(\\.\\d+)*[a-zA-Z]{0,2}"));
      sides.stream()
          .flatMap(side -> side.reads().stream())
          .filter(read -> !words && read.member().matches("labels|labelOrUnset|annotations|text"))
          .findFirst()
          .ifPresent(read -> warn(offset, asText(read)));
    }
    sides.stream()
        .flatMap(RuleLint::keysReadAsNumbers)
        .filter(key -> VERSION_KEY.matcher(key).matches())
        .findFirst()
        .ifPresent(
            key ->
                warn(
                    offset,
                    "%s is compared as a number, so version 1.9 is above 1.29; write version(\"%s\") and quote what it is compared with"
                        .formatted(key, key)));
  }

  private static String asText(Read read) {
    String key = read.argument().isEmpty() ? "" : '"' + read.argument() + '"';
    return "this compares text, in which \"9\" is above \"20\" and \"1.9\" above \"1.29\"; write number(%s) or version(%s) on each side"
        .formatted(key, key);
  }

  private static Stream<String> keysReadAsNumbers(Operand operand) {
    return Stream.concat(
        operand.reads().stream().filter(read -> read.member().equals("number")).map(Read::argument),
        PARSED.matcher(operand.text()).results().map(each -> each.group(1)));
  }

  /** A malformed time would otherwise show only once the rule has something to match. */
  private void times(String methods, Function<String, ?> parser, List<Data> data) {
    for (Call call : rule.calls(methods).toList()) {
      for (Operand argument : call.arguments()) {
        argument
            .literal()
            .flatMap(text -> complaint(parser, text))
            .ifPresent(message -> warn(argument.offset(), message));
        DataValue.of(argument, data)
            .flatMap(value -> complaint(parser, value.text()).map(value::problem).stream())
            .forEach(found::add);
      }
    }
  }

  private static Optional<String> complaint(Function<String, ?> parser, String text) {
    try {
      Object unused = parser.apply(text);
      return Optional.empty();
    } catch (IllegalArgumentException malformed) {
      return Optional.of(String.valueOf(malformed.getMessage()));
    }
  }

  private void warn(int offset, String message) {
    found.add(rule.problem(offset, message));
  }
}
