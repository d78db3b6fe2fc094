package dev.berth.engine.model;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Some hours of each week by a zone's wall clock, such as {@code Mon-Fri 22:00-06:00 Europe/Paris}.
 *
 * @param days those on which it opens
 * @param start from the midnight that begins such a day
 * @param end from the same midnight, so more than a day if it runs overnight
 */
record WeeklyWindow(Set<DayOfWeek> days, Duration start, Duration end, ZoneId zone) {
  private static final String DAY = "(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*";
  private static final String HOUR = "((?:[01]?\\d|2[0-3]):[0-5]\\d|24:00)";
  private static final Pattern WINDOW =
      Pattern.compile(
          "(?i)(%1$s(?:[,-]%1$s)*)?(?:(?:^| )%2$s-%2$s)?(?: (\\D\\S*))?".formatted(DAY, HOUR));
  private static final Duration ONE_DAY = Duration.ofDays(1);

  /** Two weeks, since a change of the clocks can skip one opening. */
  private static final int DAYS_AHEAD = 15;

  private record Opening(Instant from, Instant until) {}

  static WeeklyWindow parse(String text) {
    Matcher parts =
        WINDOW.matcher(text.strip().replaceAll("\\s+", " ").replaceAll(" ?([,-]) ?", "$1"));
    if (!parts.matches() || (parts.group(1) == null && parts.group(2) == null)) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a weekly window such as Mon-Fri 22:00-06:00 Europe/Paris");
    }
    Duration start = parts.group(2) == null ? Duration.ZERO : sinceMidnight(parts.group(2));
    Duration end = parts.group(3) == null ? ONE_DAY : sinceMidnight(parts.group(3));
    if (start.equals(end) || start.equals(ONE_DAY)) {
      throw new IllegalArgumentException(
          "\""
              + text
              + "\" must start before 24:00 and end at another time; a whole day is 00:00-24:00");
    }
    return new WeeklyWindow(
        parts.group(1) == null ? EnumSet.allOf(DayOfWeek.class) : daysOf(parts.group(1)),
        start,
        end.compareTo(start) < 0 ? end.plus(ONE_DAY) : end,
        TimeText.zone(parts.group(4)));
  }

  private static Duration sinceMidnight(String time) {
    return Duration.parse("PT" + time.replace(':', 'H') + "M");
  }

  private static Set<DayOfWeek> daysOf(String list) {
    Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    for (String range : list.split(",", -1)) {
      List<DayOfWeek> ends = Arrays.stream(range.split("-", 2)).map(WeeklyWindow::dayOf).toList();
      DayOfWeek last = ends.get(ends.size() - 1);
      Stream.iterate(ends.get(0), day -> day != last, day -> day.plus(1)).forEach(days::add);
      days.add(last);
    }
    return days;
  }

  private static DayOfWeek dayOf(String name) {
    return Arrays.stream(DayOfWeek.values())
        .filter(day -> day.name().startsWith(name.toUpperCase(Locale.ROOT)))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("\"" + name + "\" is not a day such as Mon"));
  }

  boolean contains(Instant time) {
    return openingsAround(time)
        .anyMatch(each -> !time.isBefore(each.from) && time.isBefore(each.until));
  }

  /** The first time after this one at which an opening begins or ends. */
  Instant nextEdge(Instant time) {
    return openingsAround(time)
        .flatMap(each -> Stream.of(each.from, each.until))
        .filter(time::isBefore)
        .min(Comparator.naturalOrder())
        .orElseThrow();
  }

  private Stream<Opening> openingsAround(Instant time) {
    LocalDate today = LocalDate.ofInstant(time, zone);
    return today
        .minusDays(1)
        .datesUntil(today.plusDays(DAYS_AHEAD))
        .filter(day -> days.contains(day.getDayOfWeek()))
        .map(LocalDate::atStartOfDay)
        .map(
            midnight ->
                new Opening(
                    at(midnight.plus(start)).withEarlierOffsetAtOverlap().toInstant(),
                    at(midnight.plus(end)).withLaterOffsetAtOverlap().toInstant()))
        .filter(each -> each.from.isBefore(each.until));
  }

  /** A time that the clocks skip is reached when they jump. */
  private ZonedDateTime at(LocalDateTime time) {
    ZoneOffsetTransition change = zone.getRules().getTransition(time);
    return change != null && change.isGap() ? change.getInstant().atZone(zone) : time.atZone(zone);
  }
}
