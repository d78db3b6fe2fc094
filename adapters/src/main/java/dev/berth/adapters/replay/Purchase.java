package dev.berth.adapters.replay;

import dev.berth.engine.model.Resources;
import java.util.SortedMap;

/**
 * The nodes to add for a wait target. Waits are seconds.
 *
 * @param met false if no number of nodes that was tried meets it; {@code add} is then empty
 * @param add how many nodes each cluster gets
 * @param proved whether every way to add one node fewer was replayed, and missed the target
 * @param after the replay with those nodes or, if it is not met, with the most that were tried
 */
public record Purchase(
    WaitStatistic statistic,
    Number target,
    Resources node,
    boolean met,
    int nodes,
    SortedMap<String, Integer> add,
    boolean proved,
    int replays,
    ReplayDocument.ReplaySummary after) {}
