package dev.berth.engine.search;

/** What an operation asks of the working plan as a whole, beyond the catalogue: a budget, say. */
@FunctionalInterface
public interface OperationConstraint {
  /** The size of the breach. It need look only at the changes since the plan's last commit. */
  long breach();

  /** Those changes are about to be committed. */
  default void stepTaken() {}
}
