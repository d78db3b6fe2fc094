/**
 * Internal: the answer that karmada-scheduler gives for one binding, over the clusters that the
 * rules leave eligible.
 */
@NullMarked
package dev.berth.engine.karmada;

import org.jspecify.annotations.NullMarked;
