package dev.berth.engine.rebalance;

import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.problem.Item;
import dev.berth.engine.verdict.Reason;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a goal was reached. Its figures are better the lower they are.
 *
 * @param pursued null for a migration
 * @param measure what the figures count, such as "bindings pending"
 * @param unbudgeted what the search reaches with no budget; {@code after} if no budget held it back
 * @param staying the bindings that keep it from being met, by name
 */
public record Outcome(
    @Nullable Goal pursued,
    String measure,
    double before,
    double after,
    double unbudgeted,
    boolean met,
    List<Staying> staying) {
  /**
   * A binding that would have to change for the goal, and why it does not.
   *
   * @param rule the rule behind the reason, or a limit such as {@code budget}; empty if none is
   */
  public record Staying(WorkloadId workload, String rule, String reason) {
    public static Staying of(Item item, Reason reason) {
      return new Staying(item.workload().id(), reason.rule(), reason.text());
    }
  }

  public Outcome {
    staying = staying.stream().sorted(Comparator.comparing(Staying::workload)).toList();
  }

  /** The goal as it is written. */
  public String goal() {
    return pursued == null ? "migrate" : pursued.toString();
  }

  public boolean isOf(Goal.Kind kind) {
    return pursued != null && pursued.kind() == kind;
  }

  /** One of its figures, for a person to read. */
  public String text(double figure) {
    return isOf(Goal.Kind.COST) ? Cost.text(figure) : Wording.figure(figure);
  }
}
