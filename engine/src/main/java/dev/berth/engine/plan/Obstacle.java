package dev.berth.engine.plan;

/**
 * One thing that stands in a workload's way.
 *
 * @param cluster where it applies; empty when it is not about one cluster
 * @param rule the rule behind it
 * @param text what is needed and what was found
 * @param curable whether more room or quota would remove it
 */
public record Obstacle(String cluster, String rule, String text, boolean curable) {}
