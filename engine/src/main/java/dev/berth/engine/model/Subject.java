package dev.berth.engine.model;

/**
 * What a verdict is about: one {@link Workload}, or every workload of a {@link Placement} or of a
 * {@link ResourceType}. A fleet has few of the last two, so rules on them are cheap.
 */
public interface Subject {}
