package dev.berth.engine.verify;

import dev.berth.engine.verdict.Prevailing;
import dev.berth.engine.verdict.Verdict;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Checks that no plan starts or stops only some of a gang. */
final class GangCheck {
  private GangCheck() {}

  static void check(List<ProposalWithVerdicts> plan, Consumer<String> violation) {
    plan.stream()
        .filter(each -> each.has(Verdict.Gang.class))
        .collect(
            Collectors.groupingBy(each -> gangOf(each).name(), TreeMap::new, Collectors.toList()))
        .forEach(
            (name, members) ->
                checkOne(members, text -> violation.accept("the gang " + name + text)));
  }

  private static void checkOne(List<ProposalWithVerdicts> members, Consumer<String> violation) {
    List<ProposalWithVerdicts> active =
        members.stream().filter(ProposalWithVerdicts::active).toList();
    boolean incomplete = members.stream().anyMatch(each -> gangOf(each).size() > members.size());
    if (active.stream().anyMatch(each -> each.before.isEmpty() && !each.after.isEmpty())
        && (incomplete || active.stream().anyMatch(each -> each.after.isEmpty()))) {
      violation.accept(" is started in part");
    }
    if (active.stream().anyMatch(PreemptionCheck::stopped)
        && active.stream().anyMatch(each -> !each.after.isEmpty())) {
      violation.accept(" is stopped in part");
    }
  }

  static boolean together(ProposalWithVerdicts one, ProposalWithVerdicts other) {
    return one.has(Verdict.Gang.class)
        && other.has(Verdict.Gang.class)
        && gangOf(one).name().equals(gangOf(other).name());
  }

  private static Verdict.Gang gangOf(ProposalWithVerdicts each) {
    return Objects.requireNonNull(Prevailing.gang(each.verdicts));
  }
}
