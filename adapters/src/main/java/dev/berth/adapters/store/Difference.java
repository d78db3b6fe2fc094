package dev.berth.adapters.store;

import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.plan.Status;
import java.util.List;

/**
 * A binding that Berth would treat otherwise than the scheduler in charge.
 *
 * @param status of Berth's decision
 */
public record Difference(
    WorkloadId id, List<Share> actual, List<Share> berth, Status status, String reason) {}
