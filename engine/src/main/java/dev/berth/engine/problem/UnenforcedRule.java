package dev.berth.engine.problem;

import dev.berth.engine.verdict.Reason;
import dev.berth.engine.verdict.RuleMode;
import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.ShareCaps;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Verdict.GroupKey;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A soft or a warning rule, with the problem as it would be if that one rule were enforced. The
 * catalogue measures a plan's layouts against that problem, so a breach means the same in every
 * mode.
 */
public final class UnenforcedRule {
  private final String name;
  private final RuleMode mode;
  private final Problem asEnforced;
  private final BitSet subjects = new BitSet();
  private final Set<Class<?>> kinds = new HashSet<>();
  private final Set<GroupKey> groups = new HashSet<>();
  private final Set<String> joined = new HashSet<>();
  private final boolean shared;

  /** {@code shares} sets the plain limits that stand for the rule's shares of use. */
  public UnenforcedRule(Problem problem, String name, UnaryOperator<ShareCaps> shares) {
    this.name = name;
    Rulings rulings = problem.rulings();
    mode = rulings.mode(name);
    ShareCaps caps = new ShareCaps(problem.fleet(), rulings.enforcing(List.of(name)));
    asEnforced = new Problem(problem.fleet(), shares.apply(caps).rulings(), problem.constraints());
    for (Item item : problem.items()) {
      for (Verdict verdict : rulings.of(name).binding(item.workload())) {
        subjects.set(item.index());
        kinds.add(verdict.getClass());
        if (verdict instanceof Verdict.Member member) {
          groups.add(member.key());
        } else if (verdict instanceof Verdict.Join join) {
          joined.add(join.group());
        }
      }
    }
    shared =
        !groups.isEmpty()
            || !joined.isEmpty()
            || kinds.contains(Verdict.Gang.class)
            || !rulings.of(name).fleetWide(Verdict.class).isEmpty();
  }

  public String name() {
    return name;
  }

  public RuleMode mode() {
    return mode;
  }

  public Problem asEnforced() {
    return asEnforced;
  }

  /** The item of {@link #asEnforced} for the same workload. */
  public Item counterpart(Item item) {
    return asEnforced.items().get(item.index());
  }

  /** Whether the rule gave a verdict on the item itself. */
  public boolean judges(Item item) {
    return subjects.get(item.index());
  }

  /** Whether it gave any workload a verdict of one of these kinds. */
  public boolean givesAny(List<Class<? extends Verdict>> some) {
    for (int i = 0; i < some.size(); i++) {
      if (kinds.contains(some.get(i))) {
        return true;
      }
    }
    return false;
  }

  /** Whether one binding's breach may depend on where the others are. */
  public boolean shared() {
    return shared;
  }

  public boolean gave(@Nullable Reason reason) {
    return reason != null && reason.rule().equals(name);
  }

  public boolean forms(Group group) {
    return !groups.isEmpty() && groups.contains(group.verdict().key());
  }

  /** Whether the verdict on joined groups is the rule's own, or binds those that it has joined. */
  boolean answersFor(Verdict verdict, String group) {
    return gave(verdict.reason()) || joined.contains(group);
  }
}
