package dev.berth.engine.needs;

/** Something wrong with a manifest, found while a rule read it. */
public record Fault(String field, String message) {}
