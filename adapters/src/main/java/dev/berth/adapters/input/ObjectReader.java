package dev.berth.adapters.input;

import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.Field;
import java.util.List;
import java.util.function.Function;

/** Reads a snapshot's objects of further kinds, with faults reported as they are for all input. */
public final class ObjectReader {
  private final Snapshot snapshot;
  private final Findings findings = new Findings();
  private final PlacementReader placements;

  public ObjectReader(Snapshot snapshot) {
    this.snapshot = snapshot;
    placements = new PlacementReader(SnapshotReader.names(snapshot.fleet().clusters()));
  }

  /** Reads each object of the type, from its root. */
  public <T> List<T> all(ResourceType type, Function<Field, T> reader) {
    return snapshot.inventory().all(type).stream().map(findings::read).map(reader).toList();
  }

  public ClusterAffinity affinity(Field field) {
    return placements.affinity(field);
  }

  /**
   * The warnings about what has been read.
   *
   * @throws BadInputException with every problem that was found
   */
  public List<String> finish() {
    findings.throwIfRejected();
    return findings.warnings();
  }
}
