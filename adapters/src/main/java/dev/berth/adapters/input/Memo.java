package dev.berth.adapters.input;

import dev.berth.engine.needs.Fault;
import dev.berth.engine.needs.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Reads each distinct value once, so that equal values give the very same result, on any thread.
 */
final class Memo<T> {
  private record Memoized<T>(T result, List<Fault> faults) {}

  private final Map<Optional<Object>, Memoized<T>> known = new ConcurrentHashMap<>();
  private final Function<Field, T> reader;

  Memo(Function<Field, T> reader) {
    this.reader = reader;
  }

  /** Reads a field, and reports its faults each time. */
  T read(Field field, Consumer<Fault> report) {
    Optional<Object> value = Optional.ofNullable(field.value());
    Memoized<T> entry = known.get(value);
    if (entry == null) {
      entry = known.computeIfAbsent(value, this::readAnew);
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

  private Memoized<T> readAnew(Optional<Object> value) {
    List<Fault> faults = new ArrayList<>();
    T result = reader.apply(Field.root(value.orElse(null), faults::add));
    return new Memoized<>(result, List.copyOf(faults));
  }
}
