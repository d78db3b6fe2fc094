package dev.berth.adapters.input;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.ClusterAffinity;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.needs.Field;
import java.time.Instant;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a snapshot's objects of further kinds, with faults reported as they are for all input. */
public final class ObjectReader {
  private final Snapshot snapshot;
  private final Findings findings = new Findings();
  private final PlacementReader placements;

  public ObjectReader(Snapshot snapshot) {
    this.snapshot = snapshot;
    placements =
        new PlacementReader(
            snapshot.fleet().clusters().stream()
                .map(Cluster::name)
                .collect(Collectors.toCollection(TreeSet::new)));
  }

  /** Reads each object of the type, from its root. */
  public <T> List<T> all(ResourceType type, Function<Field, T> reader) {
    return snapshot.inventory().all(type).stream().map(findings::read).map(reader).toList();
  }

  public @Nullable Instant time(Field field) {
    return Times.read(field);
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
