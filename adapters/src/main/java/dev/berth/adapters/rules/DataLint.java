package dev.berth.adapters.rules;

import dev.berth.adapters.rules.RuleExpressions.Comparison;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.rules.Data;
import dev.berth.engine.rules.RuleProblem;
import dev.berth.engine.rules.RuleSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Finds the slips in data files that would switch a policy off in silence. */
public final class DataLint {
  private DataLint() {}

  /** For a plan of this fleet. */
  public static List<String> warnings(RuleSet rules, Fleet fleet) {
    List<RuleProblem> found = new ArrayList<>(unread(rules));
    found.addAll(unmatched(rules, fleet));
    return found.stream().map(RuleProblem::toString).toList();
  }

  /** What shows without a fleet. */
  static List<RuleProblem> unread(RuleSet rules) {
    List<RuleProblem> found = new ArrayList<>();
    rules.data().stream()
        .collect(Collectors.groupingBy(Data::table, TreeMap::new, Collectors.toList()))
        .forEach((table, entries) -> found.addAll(new UnreadData(rules, table).in(entries)));
    found.addAll(nearMisses(rules));
    return found;
  }

  static List<RuleProblem> unmatched(RuleSet rules, Fleet fleet) {
    return UnmatchedData.in(rules.data(), readers(rules), fleet);
  }

  /** A value may differ from the words that rules compare it with, but hardly by one slip. */
  private static List<RuleProblem> nearMisses(RuleSet rules) {
    Map<DataValue, Set<String>> words = new LinkedHashMap<>();
    for (Comparison each : readers(rules).stream().flatMap(RuleExpressions::comparisons).toList()) {
      Optional<String> word = each.right().literal().or(each.left()::literal);
      if (word.isPresent() && each.operator().matches("[=!]=|equals")) {
        DataValue.of(each.right().literal().isPresent() ? each.left() : each.right(), rules.data())
            .filter(value -> !value.text().equals(value.entry().key()))
            .forEach(
                value -> words.computeIfAbsent(value, first -> new TreeSet<>()).add(word.get()));
      }
    }
    List<RuleProblem> found = new ArrayList<>();
    words.forEach(
        (value, known) ->
            NearMiss.nearest(asFlag(value.text()), known)
                .filter(meant -> !known.contains(value.text()) && !meant.matches(".?|.*\\d.*"))
                .map(
                    meant ->
                        "no rule looks for \"" + value.text() + "\"; did you mean " + meant + "?")
                .map(value::problem)
                .ifPresent(found::add));
    return found;
  }

  private static String asFlag(String text) {
    return text.replaceFirst("(?i)^(yes|y|on)$", "true").replaceFirst("(?i)^(no|n|off)$", "false");
  }

  private static List<RuleExpressions> readers(RuleSet rules) {
    return rules.files().stream()
        .filter(file -> !rules.data().isEmpty() && file.text().contains("Data"))
        .flatMap(file -> RuleExpressions.in(file).stream())
        .toList();
  }
}
