package dev.berth.adapters.loop;

import dev.berth.engine.model.Workload;

/**
 * A binding as the store has it. Each write gives it a higher version.
 *
 * @param refusal why the store would not take the decision; else empty. It submits the binding
 *     again when it is worth another try
 */
public record Stored(Workload workload, long version, String refusal) {
  public Stored(Workload workload, long version) {
    this(workload, version, "");
  }
}
