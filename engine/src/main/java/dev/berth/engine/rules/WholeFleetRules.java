package dev.berth.engine.rules;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Finds the rules that cannot be run on a part of a fleet. In doubt, it names a rule. */
final class WholeFleetRules {
  private static final Pattern SUBJECT =
      Pattern.compile("\\b(Workload|Placement|Subject|Object)\\s*\\(");
  private static final Pattern TEAM = Pattern.compile("\\bTeam\\s*\\(");
  private static final Pattern TYPE = Pattern.compile("\\bResourceType\\s*\\(");
  private static final Pattern SURROUNDINGS = Pattern.compile("\\b(Cluster|Quota)\\s*\\(");
  private static final Pattern COUNTING =
      Pattern.compile("\\b(not|exists|forall|accumulate|acc|collect|insert\\w*)\\b");

  /** A verdict that binds others than its subject, or the collector handed to a function. */
  private static final Pattern SHARED =
      Pattern.compile(
          "\\bverdicts\\b(?!\\s*\\.)|\\.\\s*(together|apart|preferTogether|preferApart|limit|limitToFree"
              + "|fitNodes|reserve|reserveFor|headroom|overcommit|level|pack)\\s*\\(");

  private WholeFleetRules() {}

  static List<String> wholeFleet(Program program, Set<String> removed) {
    return program.shapes().stream()
        .filter(shape -> !shape.onTemplates() && !removed.contains(shape.name()))
        .filter(
            shape ->
                needsWholeFleet(
                    shape, code(Objects.requireNonNull(program.rules().get(shape.name())))))
        .map(RuleShape::name)
        .toList();
  }

  /** The rules that match a team, and so judge a workload by what others use. */
  static Set<String> onTeams(Program program, Set<String> removed) {
    return program.shapes().stream()
        .map(RuleShape::name)
        .filter(name -> !removed.contains(name))
        .filter(
            name -> TEAM.matcher(code(Objects.requireNonNull(program.rules().get(name)))).find())
        .collect(Collectors.toSet());
  }

  private static boolean needsWholeFleet(RuleShape shape, String code) {
    boolean shared = SHARED.matcher(code).find();
    boolean onSubjects = SUBJECT.matcher(code).find();
    // A team is a fact only while some workload has it.
    boolean onTeams = TEAM.matcher(code).find();
    // A type is a fact only while some workload has it.
    boolean onTypes = TYPE.matcher(code).find();
    return shape.changesFacts()
        || (onTeams && (shared || !shape.perSubject()))
        || (onTypes && (shared || onSubjects || COUNTING.matcher(code).find()))
        || (onSubjects && (!shape.perSubject() || (shared && SURROUNDINGS.matcher(code).find())));
  }

  static String code(RuleInfo rule) {
    return RuleText.code(rule.file().text())
        .lines()
        .limit(rule.lastLine())
        .skip(Math.max(0, rule.line() - 1))
        .collect(Collectors.joining("\n"));
  }
}
