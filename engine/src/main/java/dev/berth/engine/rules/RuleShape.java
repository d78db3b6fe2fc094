package dev.berth.engine.rules;

import dev.berth.engine.verdict.RuleMode;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.drools.drl.ast.descr.AccumulateDescr;
import org.drools.drl.ast.descr.AndDescr;
import org.drools.drl.ast.descr.BaseDescr;
import org.drools.drl.ast.descr.CollectDescr;
import org.drools.drl.ast.descr.ConditionalElementDescr;
import org.drools.drl.ast.descr.EvalDescr;
import org.drools.drl.ast.descr.FromDescr;
import org.drools.drl.ast.descr.PatternDescr;
import org.drools.drl.ast.descr.RuleDescr;
import org.jspecify.annotations.Nullable;

/**
 * Where a rule stands in its unit, and how it may be run.
 *
 * @param file its position among the unit's files
 * @param onTemplates whether it matches manifests, and so has no part in planning
 * @param givesVerdicts whether it has no part in reading manifests
 * @param perSubject whether each match involves one workload or placement and depends on no other
 * @param changesFacts whether it may alter the facts or the agenda that other rules see
 * @param halfLife of teams' recent use; zero if it declares none
 */
record RuleShape(
    String name,
    int file,
    int line,
    int lastLine,
    boolean onTemplates,
    boolean givesVerdicts,
    boolean perSubject,
    boolean changesFacts,
    RuleMode mode,
    Duration halfLife) {

  private static final Set<String> SUBJECTS = Set.of("Workload", "Placement");
  private static final Set<String> SURROUNDINGS =
      Set.of(
          "Cluster", "MissingCluster", "Quota", "ResourceType", "Data", "Now", "RulePass", "Team");
  private static final Pattern VERDICTS = Pattern.compile("\\bverdicts\\b");

  /** Inserting a new fact of the author's own type leaves the given facts as they are. */
  private static final Pattern CHANGES =
      Pattern.compile(
          "\\b(update|modify|delete|retract|drools|kcontext)\\b"
              + "|\\binsert\\w*\\s*\\(\\s*+(?!new\\s++(?!(Quota|ResourceType|Data)\\b))");

  private static final Pattern INSERTS = Pattern.compile("\\binsert\\w*\\s*\\(");

  static RuleShape of(RuleDescr rule, int file, RuleMode mode, Duration halfLife) {
    String then = RuleText.code(rule.getConsequence() + " " + rule.getNamedConsequences().values());
    List<String> types = factTypes(rule.getLhs());
    long ownSubjects =
        rule.getLhs().getDescrs().stream()
            .filter(
                each ->
                    each instanceof PatternDescr pattern
                        && pattern.getSource() == null
                        && SUBJECTS.contains(pattern.getObjectType()))
            .count();
    boolean plain =
        !rule.isQuery()
            && !rule.hasParent()
            && Set.of("dialect", "no-loop", "salience").containsAll(rule.getAttributes().keySet())
            && !inserts(then);
    return new RuleShape(
        rule.getName(),
        file,
        rule.getLine(),
        rule.getEndLine(),
        types.contains("Template"),
        VERDICTS.matcher(then).find(),
        plain
            && ownSubjects == 1
            && types.stream().filter(type -> !SURROUNDINGS.contains(type)).count() == 1,
        CHANGES.matcher(then).find(),
        mode,
        halfLife);
  }

  static boolean inserts(String code) {
    return INSERTS.matcher(code).find();
  }

  /** The type of each pattern that reads working memory; "?" for an element of unknown meaning. */
  private static List<String> factTypes(@Nullable Object element) {
    if (element == null || element instanceof EvalDescr) {
      return List.of();
    }
    if (element instanceof PatternDescr pattern) {
      String type = pattern.getObjectType();
      return pattern.getSource() == null
          ? List.of(type.substring(type.lastIndexOf('.') + 1))
          : factTypes(pattern.getSource());
    }
    if (element instanceof AccumulateDescr accumulate) {
      BaseDescr input = accumulate.getInput();
      return factTypes(input instanceof AndDescr || input instanceof PatternDescr ? input : "?");
    }
    if (element instanceof CollectDescr collect) {
      return factTypes(collect.getInputPattern());
    }
    if (element instanceof ConditionalElementDescr group) {
      return group.getDescrs().stream().flatMap(each -> factTypes(each).stream()).toList();
    }
    return element instanceof FromDescr ? List.of() : List.of("?");
  }
}
