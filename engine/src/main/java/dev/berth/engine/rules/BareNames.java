package dev.berth.engine.rules;

import dev.berth.engine.model.Team;
import dev.berth.engine.model.Workload;
import dev.berth.engine.verdict.Reason;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Says whose a name is where a rule prints it bare, in a reason that another namespace may read. A
 * service can then keep it from callers of other namespaces, even in a stored decision.
 */
final class BareNames {
  private static final Pattern WORD =
      Pattern.compile("(?<![\\w/-])(?<!\\w\\.)\\w(?:[\\w.:-]*\\w)?(?![\\w/-]|\\.\\w)");
  private static final Pattern OWNER = Pattern.compile("(?i)\\b(team|namespace) \"?");

  private final Lazy<Names> ofFleet;
  private String source = "";
  private Supplier<List<Object>> matched = List::of;
  private boolean joins;

  /**
   * @param spans whether they are of more than one namespace
   */
  private record Names(Map<String, String> qualified, boolean spans) {
    static Names of(List<?> facts) {
      Map<String, String> qualified = new HashMap<>();
      long namespaces = 0;
      for (Object fact : facts) {
        if (fact instanceof Team team) {
          qualified.putIfAbsent(team.name(), "team " + team.name());
        } else if (fact instanceof Workload each && !each.namespace().isEmpty()) {
          String owner = "namespace " + each.namespace();
          namespaces += owner.equals(qualified.put(each.namespace(), owner)) ? 0 : 1;
          qualified.putIfAbsent(each.team(), "team " + each.team());
          qualified.putIfAbsent(each.name(), each.namespace() + "/" + each.name());
          qualified.putIfAbsent(each.id().name(), each.id().toString());
        }
      }
      return new Names(qualified, namespaces > 1);
    }
  }

  /**
   * @param fleet the workloads whose names a rule may have collected
   */
  BareNames(List<?> fleet) {
    ofFleet = new Lazy<>(() -> Names.of(fleet));
  }

  /**
   * @param joins whether the rule may have looked at more than one workload
   */
  void firing(RuleInfo rule, Supplier<List<Object>> facts, boolean joins) {
    this.source = rule.file().text();
    this.matched = facts;
    this.joins = joins;
  }

  /**
   * @param shared whether the verdict binds other workloads than its subject
   */
  Reason qualify(Reason reason, boolean shared) {
    boolean forOthers = shared && !reason.builtIn();
    if (!forOthers && !joins) {
      return reason;
    }
    List<Object> facts = matched.get();
    Names names =
        joins && facts.stream().anyMatch(BareNames::isDerived) ? ofFleet.get() : Names.of(facts);
    if (names.qualified.isEmpty() || !(forOthers || names.spans)) {
      return reason;
    }
    // A word that the rule file spells out came from no workload.
    Set<String> printed =
        WORD.matcher(reason.values() + (source.contains(reason.format()) ? "" : reason.format()))
            .results()
            .map(MatchResult::group)
            .collect(Collectors.toSet());
    String text = reason.text();
    Set<Integer> owned =
        OWNER.matcher(text).results().map(MatchResult::end).collect(Collectors.toSet());
    String qualified =
        WORD.matcher(text)
            .replaceAll(
                word ->
                    Matcher.quoteReplacement(
                        printed.contains(word.group()) && !owned.contains(word.start())
                            ? names.qualified.getOrDefault(word.group(), word.group())
                            : word.group()));
    return qualified.equals(text) ? reason : reason.reworded(qualified);
  }

  /** A collected list, or a fact that a rule has inserted, may hold any workload's name. */
  private static boolean isDerived(Object fact) {
    return !(fact instanceof Number || fact.getClass().getName().startsWith("dev.berth.engine."));
  }
}
