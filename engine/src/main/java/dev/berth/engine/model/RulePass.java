package dev.berth.engine.model;

/**
 * Which of their two passes over a fleet the rules are in.
 *
 * @param dependencies whether the workloads and types that they see stand for dependencies
 */
public record RulePass(boolean dependencies) {}
