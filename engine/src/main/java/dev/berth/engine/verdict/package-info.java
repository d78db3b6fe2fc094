/**
 * The vocabulary in which rules say what must hold. The solver and verifier know only this.
 *
 * <p>{@code Rulings} holds the verdicts of soft and warning rules apart, so pruning, the bounds and
 * the verifier never see them. The catalogue measures layouts against the problem with one such
 * rule enforced. A breach of room is listed on the bindings that come last: the changed, then by
 * priority and age. Under warn, breaches of {@code fitNodes}, {@code hold}, {@code alternative} and
 * weights are listed too.
 */
@NullMarked
package dev.berth.engine.verdict;

import org.jspecify.annotations.NullMarked;
