package dev.berth.adapters.input;

import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads each distinct value once, so that equal values give the very same result. */
final class Memo<T> {
  private record Memoized<T>(T result, List<Fault> faults) {}

  private final Map<@Nullable Object, Memoized<T>> known = new HashMap<>();
  private final Function<Field, T> reader;

  Memo(Function<Field, T> reader) {
    this.reader = reader;
  }

  /** Reads a field, and reports its faults each time. */
  T read(Field field, Consumer<Fault> report) {
    Memoized<T> entry = known.get(field.value());
    if (entry == null) {
      List<Fault> faults = new ArrayList<>();
      T result = reader.apply(Field.root(field.value(), faults::add));
      entry = new Memoized<>(result, List.copyOf(faults));
      known.put(field.value(), entry);
    }
    for (Fault fault : entry.faults()) {
      boolean joined =
          !field.path().isEmpty() && !fault.field().isEmpty() && !fault.field().startsWith("[");
      report.accept(
          new Fault(
              field.path() + (joined ? "." : "") + fault.field(), fault.message(), fault.fatal()));
    }
    return entry.result();
  }
}
