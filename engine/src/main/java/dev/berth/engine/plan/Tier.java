package dev.berth.engine.plan;

/**
 * The outcome for the bindings of one priority that needed a decision.
 *
 * @param placed how many got a valid layout, whole or partial
 * @param oneAtATime how many Karmada's algorithm places validly under the same rules
 * @param bound no valid plan that serves each higher priority as well, in its count and in what its
 *     partial bindings get, places more than this
 */
public record Tier(int priority, int bindings, int placed, int oneAtATime, int bound) {}
