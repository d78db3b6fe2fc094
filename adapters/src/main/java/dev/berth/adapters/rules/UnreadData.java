package dev.berth.adapters.rules;

import dev.berth.adapters.rules.RuleExpressions.FactPattern;
import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.rules.Data;
import dev.berth.engine.rules.RuleFile;
import dev.berth.engine.rules.RuleProblem;
import dev.berth.engine.rules.RuleSet;
import dev.berth.engine.rules.RuleText;
import dev.berth.engine.rules.TeamTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Finds the parts of one table that no rule reads, or that have no value. */
final class UnreadData {
  private static final String ACCESSOR = "\\b(?:has|text|number|version|list|resources)\\s*\\(\\s*";
  private static final Pattern FIELD = Pattern.compile(ACCESSOR + "[\"']([^\"'\\n]*)[\"']");
  private static final Pattern COMPUTED_FIELD =
      Pattern.compile(ACCESSOR + "(?:[a-z$]|\"[^\"]*\"\\s*\\+)|\\bfields\\b");
  private static final Pattern WHOLE_VALUE =
      Pattern.compile("\\b(text|number|version|list)\\b(?!\\s*\\(\\s*[^\\s)])");

  /** A function or query may be handed an entry of any table. */
  private static final Pattern PARAMETER =
      Pattern.compile("\\bData\\s+[\\w$]|\\bquery\\b[^$]*\\bData\\b");

  private static final Pattern TEAM = Pattern.compile("\\bTeam\\s*\\(");

  private final RuleSet rules;
  private final String table;
  private final Set<String> keys = new TreeSet<>();
  private final Set<String> fields = new TreeSet<>();
  private boolean anyKey;
  private boolean anyField;
  private boolean wholeValue;

  UnreadData(RuleSet rules, String table) {
    this.rules = rules;
    this.table = table;
    for (RuleFile file : rules.files()) {
      if (file.text().contains("Data")) {
        noteReads(file);
      }
      if (table.equals(TeamTable.NAME) && TEAM.matcher(RuleText.code(file.text())).find()) {
        anyKey = true;
        fields.addAll(TeamTable.FIELDS);
      }
    }
  }

  private void noteReads(RuleFile file) {
    String code = RuleText.code(file.text());
    List<FactPattern> patterns =
        RuleExpressions.in(file).stream()
            .flatMap(rule -> rule.facts("Data"))
            .filter(each -> each.table().isEmpty() || each.table().equals(table))
            .toList();
    boolean parameter = PARAMETER.matcher(code).find();
    if (parameter || !patterns.isEmpty()) {
      patterns.forEach(each -> keys.addAll(each.keys()));
      anyKey |= parameter || patterns.stream().anyMatch(each -> each.keys().isEmpty());
      anyField |= COMPUTED_FIELD.matcher(code).find();
      wholeValue |= WHOLE_VALUE.matcher(code).find();
      FIELD
          .matcher(RuleText.withoutComments(file.text()))
          .results()
          .forEach(each -> fields.add(each.group(1)));
    }
  }

  List<RuleProblem> in(List<Data> entries) {
    if (!anyKey && keys.isEmpty()) {
      String library = table.equals(TeamTable.NAME) ? "fair-share" : table;
      String remedy = rules.libraryNames().contains(library) ? "; add --library " + library : "";
      return List.of(new RuleProblem(table + ".data.yaml", 0, "", "no rule reads it" + remedy));
    }
    List<RuleProblem> found = new ArrayList<>();
    for (Data entry : entries) {
      DataValue whole = new DataValue(entry, "", entry.key());
      if (!anyKey && !keys.contains(entry.key())) {
        found.add(whole.problem("no rule reads this key" + choices(entry.key(), keys)));
        continue;
      }
      if (entry.fields().isEmpty() && !wholeValue && !fields.isEmpty() && hasValue(entry)) {
        found.add(
            whole.problem("no rule reads this value; write a map of " + String.join(", ", fields)));
      }
      for (String field : entry.fields()) {
        DataValue value = new DataValue(entry, field, field);
        // An item of a list has its key under "name".
        if (!anyField && !fields.contains(field) && !field.equals("name")) {
          found.add(value.problem("no rule reads this key" + choices(field, fields)));
        } else if (!entry.has(field)) {
          found.add(value.problem("has no value, so rules take it as missing"));
        }
      }
    }
    return found;
  }

  private static boolean hasValue(Data entry) {
    try {
      return entry.list().stream().anyMatch(each -> !each.isEmpty() && !each.equals(entry.key()));
    } catch (IllegalArgumentException nested) {
      return true;
    }
  }

  private static String choices(String written, Set<String> known) {
    String hint = NearMiss.hint(written, known);
    return hint.isEmpty() && !known.isEmpty() ? "; rules read " + String.join(", ", known) : hint;
  }
}
