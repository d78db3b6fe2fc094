package dev.berth.adapters.input.document;

import dev.berth.engine.needs.Fault;
import java.util.List;

/**
 * One top-level value of a file, or one item of a List.
 *
 * @param line where it starts, from 1; 0 if it did not come from text
 * @param tree immutable maps, lists, strings, numbers and booleans
 * @param faults the keys that it has twice
 */
public record Document(int line, Object tree, List<Fault> faults) {}
