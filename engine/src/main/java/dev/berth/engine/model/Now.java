package dev.berth.engine.model;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The time of one run of the rules. It notes when each answer that it gives will change, so that a
 * scheduler can sleep until then.
 */
public final class Now {
  private static final BinaryOperator<Instant> EARLIER =
      BinaryOperator.minBy(Comparator.naturalOrder());

  /** A longer wait is as good as for ever, and would overflow a time. */
  private static final long LONGEST_SECONDS = Duration.ofDays(365_000).toSeconds();

  private final Instant time;
  private final AtomicReference<@Nullable Instant> nextChange = new AtomicReference<>();
  private final Map<WorkloadId, Instant> nextChanges = new ConcurrentHashMap<>();

  // A rule may ask the same once for each workload.
  private final Map<String, Boolean> reached = new ConcurrentHashMap<>();
  private final Map<String, Duration> lengths = new ConcurrentHashMap<>();
  private final Map<String, Boolean> open = new ConcurrentHashMap<>();

  public Now(Instant time) {
    this.time = time;
  }

  /** What a rule makes of the time itself is not known, so that counts as changing each minute. */
  public Instant time() {
    changesAt(time.truncatedTo(ChronoUnit.MINUTES).plus(1, ChronoUnit.MINUTES));
    return time;
  }

  public boolean isBefore(String other) {
    return !isAfter(other);
  }

  /** True from that very instant on. */
  public boolean isAfter(String other) {
    return reached.computeIfAbsent(other, first -> hasReached(TimeText.instant(other)));
  }

  /** From the first time on, and before the second. */
  public boolean isBetween(String from, String until) {
    boolean begun = isAfter(from);
    boolean ended = isAfter(until);
    if (!TimeText.instant(from).isBefore(TimeText.instant(until))) {
      throw new IllegalArgumentException(
          "the period from " + from + " until " + until + " must end after it begins");
    }
    return begun && !ended;
  }

  /** Whether a weekly window, such as {@code Sat,Sun 22:00-02:00 Europe/Paris}, is open. */
  public boolean isDuring(String window) {
    return open.computeIfAbsent(
        window,
        first -> {
          WeeklyWindow weekly = WeeklyWindow.parse(window);
          changesAt(weekly.nextEdge(time));
          return weekly.contains(time);
        });
  }

  /** Whether any is open. All are read, so that a malformed one shows at any hour. */
  public boolean isDuringAny(Collection<String> windows) {
    return windows.stream().map(this::isDuring).reduce(false, Boolean::logicalOr);
  }

  /** Whether that many seconds have passed since a time. With no time, they start now. */
  public boolean hasPassed(@Nullable Instant since, long seconds) {
    return since == null
        ? seconds <= 0
        : hasReached(
            since.plusSeconds(Math.max(-LONGEST_SECONDS, Math.min(LONGEST_SECONDS, seconds))));
  }

  /** Whether it runs, and was last scheduled at least that long ago. */
  public boolean hasRun(Workload workload, String duration) {
    return hasLasted(workload, runningSince(workload), duration);
  }

  /** Whether it runs nowhere, and was created at least that long ago. */
  public boolean hasWaited(Workload workload, String duration) {
    return hasLasted(workload, waitingSince(workload), duration);
  }

  /** Whole minutes since it was last scheduled; 0 if it does not run. */
  public long minutesRun(Workload workload) {
    return minutesSince(workload, runningSince(workload));
  }

  /** Whole minutes since it was created; 0 if it runs. */
  public long minutesWaited(Workload workload) {
    return minutesSince(workload, waitingSince(workload));
  }

  /** When the first of the answers given so far changes, but for those about one workload. */
  public Optional<Instant> nextChange() {
    return Optional.ofNullable(nextChange.get());
  }

  /** The same for the answers about each workload. */
  public Map<WorkloadId, Instant> nextChangeByWorkload() {
    return Collections.unmodifiableMap(nextChanges);
  }

  private static @Nullable Instant runningSince(Workload workload) {
    Instant since = workload.lastMoved() == null ? workload.created() : workload.lastMoved();
    return workload.running() ? since : null;
  }

  private static @Nullable Instant waitingSince(Workload workload) {
    return workload.running() ? null : workload.created();
  }

  private boolean hasLasted(Workload workload, @Nullable Instant since, String duration) {
    Duration length = lengths.computeIfAbsent(duration, TimeText::duration);
    if (since == null) {
      return false;
    }
    Instant due = since.plus(length);
    if (time.isBefore(due)) {
      nextChanges.merge(workload.id(), due, EARLIER);
    }
    return !time.isBefore(due);
  }

  private long minutesSince(Workload workload, @Nullable Instant since) {
    if (since == null) {
      return 0;
    }
    long minutes = Math.max(0, Duration.between(since, time).toMinutes());
    nextChanges.merge(workload.id(), since.plus(minutes + 1, ChronoUnit.MINUTES), EARLIER);
    return minutes;
  }

  private boolean hasReached(Instant other) {
    if (time.isBefore(other)) {
      changesAt(other);
    }
    return !time.isBefore(other);
  }

  private void changesAt(Instant when) {
    nextChange.updateAndGet(known -> known == null || when.isBefore(known) ? when : known);
  }

  @Override
  public String toString() {
    return time.toString();
  }
}
