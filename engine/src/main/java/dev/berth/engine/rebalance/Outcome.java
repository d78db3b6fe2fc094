package dev.berth.engine.rebalance;

import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Cost;
import dev.berth.engine.problem.Item;
import dev.berth.engine.verdict.Reason;
import java.util.Comparator;
import java.util.List;

/**
 * How far a goal was reached. Its figures are better the lower they are.
 *
 * @param measure what the figures count, such as "bindings pending"
 * @param unbudgeted what the search reaches with no budget; {@code after} if no budget held it back
 * @param staying the bindings that keep it from being met, by name
 */
public record Outcome(
    String goal,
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

  /** One of its figures, for a person to read. */
  public String text(double figure) {
    return goal.equals(Goal.Kind.COST.word()) ? Cost.text(figure) : Wording.figure(figure);
  }
}
