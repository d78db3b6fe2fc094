package dev.berth.engine.failover;

import dev.berth.engine.model.Quota;
import dev.berth.engine.model.Resources;
import dev.berth.engine.model.WorkloadId;
import java.util.List;

/**
 * Quotas under which no loss of a drill strands anything for want of room. Each loss was planned
 * and verified again with the quotas in force and the excess stopped.
 *
 * @param excess the running workloads that the quotas leave no room for, by name
 */
public record QuotaAdvice(List<Cap> caps, List<WorkloadId> excess) {
  /** A namespace's recommended quota, and what it uses today. */
  public record Cap(Quota quota, Resources used) {}

  public QuotaAdvice {
    caps = List.copyOf(caps);
    excess = List.copyOf(excess);
  }
}
