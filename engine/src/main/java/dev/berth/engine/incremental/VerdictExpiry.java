package dev.berth.engine.incremental;

import dev.berth.engine.model.Now;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.Rulings;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** When time alone may change what the rules have said. */
final class VerdictExpiry {
  private final Alarms byWorkload = new Alarms();
  private Optional<Instant> forAll = Optional.empty();

  /** Runs the rules, and notes how long their verdicts last. A failure may end with time too. */
  Rulings evaluate(Instant time, Function<Now, Rulings> rules) {
    Now now = new Now(time);
    try {
      return rules.apply(now);
    } finally {
      forAll = earlier(forAll, now.nextChange());
      now.nextChangeByWorkload().forEach(byWorkload::set);
    }
  }

  Optional<Instant> next() {
    return earlier(forAll, byWorkload.next());
  }

  /** Whether any verdict may have expired. It says so once. */
  boolean takeAllDue(Instant now) {
    boolean due = forAll.filter(time -> !now.isBefore(time)).isPresent();
    forAll = due ? Optional.empty() : forAll;
    return due;
  }

  List<WorkloadId> takeDue(Instant now) {
    return byWorkload.takeDue(now);
  }

  void forget(WorkloadId id) {
    byWorkload.cancel(id);
  }

  private static Optional<Instant> earlier(Optional<Instant> one, Optional<Instant> other) {
    return Stream.concat(one.stream(), other.stream()).min(Comparator.naturalOrder());
  }
}
