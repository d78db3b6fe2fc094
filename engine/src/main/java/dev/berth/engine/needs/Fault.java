package dev.berth.engine.needs;

/**
 * Something wrong with a manifest, found while reading it.
 *
 * @param fatal whether the input must be refused; otherwise this is a warning
 */
public record Fault(String field, String message, boolean fatal) {}
