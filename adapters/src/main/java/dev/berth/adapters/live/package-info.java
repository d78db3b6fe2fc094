/**
 * The loop's store on a live Karmada control plane: karmada-scheduler's protocol, or a shadow.
 *
 * <p>Higher priorities are written first, and Events while no batch is in hand. A write that the
 * quota webhook refuses is tried again after 1, 2, 4, 8 and then 10 s, and a 429 makes every write
 * wait for Retry-After. A stopped leader finishes its writes and releases the Lease, and a new one
 * takes fresh changes before it reviews settled bindings.
 *
 * <p>Unlike karmada-scheduler, Berth does not renew a settled duplicate's {@code
 * lastScheduledTime}. As there, a {@code rescheduleTriggeredAt} in the same second as that has no
 * effect.
 */
@NullMarked
package dev.berth.adapters.live;

import org.jspecify.annotations.NullMarked;
