package dev.berth.engine.search;

import ai.timefold.solver.core.impl.domain.valuerange.AbstractCountableValueRange;
import dev.berth.engine.problem.Layout;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A binding's value range. Its layouts are too many to list, so the range lists a few for
 * Timefold's stock moves and accepts any: the constraints judge them.
 */
final class SeedLayouts extends AbstractCountableValueRange<Layout> {
  private final List<Layout> seeds;

  SeedLayouts(List<Layout> seeds) {
    this.seeds = seeds;
  }

  @Override
  public long getSize() {
    return seeds.size();
  }

  @Override
  public Layout get(long index) {
    return seeds.get((int) index);
  }

  @Override
  public boolean contains(@Nullable Layout layout) {
    return layout != null;
  }

  @Override
  public Iterator<Layout> createOriginalIterator() {
    return seeds.iterator();
  }

  @Override
  public Iterator<Layout> createRandomIterator(Random random) {
    return Stream.generate(() -> seeds.get(random.nextInt(seeds.size()))).iterator();
  }
}
