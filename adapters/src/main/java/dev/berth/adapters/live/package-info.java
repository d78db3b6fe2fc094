/** The loop's store on a live Karmada control plane: karmada-scheduler's protocol, or a shadow. */
@NullMarked
package dev.berth.adapters.live;

import org.jspecify.annotations.NullMarked;
