package dev.berth.engine.rules;

import dev.berth.engine.verdict.RuleMode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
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
 * @param halfLife of teams' recent use; zero if it declares none
 */
record RuleShape(
    String name,
    int file,
    int line,
    int lastLine,
    Set<Trait> traits,
    RuleMode mode,
    Duration halfLife) {

  enum Trait {
    /** It matches manifests, and so has no part in planning. */
    ON_TEMPLATES,
    /** It has no part in reading manifests. */
    GIVES_VERDICTS,
    /** Each match involves one workload or placement and depends on no other. */
    PER_SUBJECT,
    /** It may alter the facts or the agenda that other rules see. */
    CHANGES_FACTS,
    /** It adds facts. */
    INSERTS,
    /** It matches a team, and so judges a workload by what others use. */
    ON_TEAMS,
    /** It may judge a part of a fleet otherwise than the whole. In doubt, a rule has this. */
    NEEDS_WHOLE_FLEET,
    /** It says whom never to preempt, or hands the collector to a function that might. */
    MAY_SPARE
  }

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

  private static final Pattern HANDS_ON = Pattern.compile("\\bverdicts\\b(?!\\s*\\.)");

  /** The verdicts that bind others than their subject. */
  private static final String SHARED =
      "together|apart|preferTogether|preferApart|limit|limitToFree"
          + "|fitNodes|reserve|reserveFor|headroom|overcommit|level|pack";

  private static final Pattern COUNTING =
      Pattern.compile("\\b(not|exists|forall|accumulate|acc|collect|insert\\w*)\\b");

  boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** Takes the rule's own {@linkplain RuleText#code code} beside its syntax tree. */
  static Set<Trait> traitsOf(RuleDescr rule, String code) {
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
            && !INSERTS.matcher(then).find();
    boolean perSubject =
        plain
            && ownSubjects == 1
            && types.stream().filter(type -> !SURROUNDINGS.contains(type)).count() == 1;
    boolean changesFacts = CHANGES.matcher(then).find();
    Map<Trait, Boolean> found =
        Map.of(
            Trait.ON_TEMPLATES, types.contains("Template"),
            Trait.GIVES_VERDICTS, VERDICTS.matcher(then).find(),
            Trait.PER_SUBJECT, perSubject,
            Trait.CHANGES_FACTS, changesFacts,
            Trait.INSERTS, INSERTS.matcher(code).find(),
            Trait.ON_TEAMS, matches(code, "Team"),
            Trait.NEEDS_WHOLE_FLEET, changesFacts || needsWholeFleet(code, perSubject),
            Trait.MAY_SPARE, mayGive(code, "neverPreempt"));
    return found.keySet().stream().filter(found::get).collect(Collectors.toSet());
  }

  private static boolean needsWholeFleet(String code, boolean perSubject) {
    boolean shared = mayGive(code, SHARED);
    boolean onSubjects = matches(code, "Workload|Placement|Subject|Object");
    // A team or a type is a fact only while some workload has it.
    return (matches(code, "Team") && (shared || !perSubject))
        || (matches(code, "ResourceType")
            && (shared || onSubjects || COUNTING.matcher(code).find()))
        || (onSubjects && (!perSubject || (shared && matches(code, "Cluster|Quota"))));
  }

  private static boolean matches(String code, String types) {
    return Pattern.compile("\\b(" + types + ")\\s*\\(").matcher(code).find();
  }

  private static boolean mayGive(String code, String verdicts) {
    return HANDS_ON.matcher(code).find()
        || Pattern.compile("\\.\\s*(" + verdicts + ")\\s*\\(").matcher(code).find();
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
