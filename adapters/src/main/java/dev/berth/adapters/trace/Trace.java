package dev.berth.adapters.trace;

import de.siegmar.fastcsv.reader.CsvRecord;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Jobs, in the order of their file.
 *
 * @param origin when its clock reads 0
 * @param dated whether its times were written as dates
 */
public record Trace(List<TraceJob> jobs, Instant origin, boolean dated, List<String> warnings) {
  private static final List<String> REQUIRED = List.of("name", "submitted", "seconds");
  private static final List<String> OPTIONAL =
      List.of("namespace", "team", "priority", "replicas", "labels");
  private static final Pattern RESOURCE =
      Pattern.compile(
          "cpu|memory|ephemeral-storage|hugepages-\\w+|[a-z0-9-]+(\\.[a-z0-9-]+)+/[\\w.-]+");

  /** To ignore such a column would replay jobs that need less than they did. */
  private static final Pattern MISNAMED =
      Pattern.compile(
          "((num|n|req|requested|requests)[ _.-]?)?(v?cpus?|gpus?|cores?|mem|memory|ram)([ _(-].*)?");

  /**
   * Reads a trace.
   *
   * @param offered the resources that the clusters have, which a column may also be named after
   * @throws BadInputException with the line and column of each bad cell
   */
  public static Trace read(String file, byte[] bytes, Instant origin, Set<String> offered)
      throws IOException {
    CsvTable table = CsvTable.read(file, bytes, REQUIRED);
    List<String> resources = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    for (String column : table.columns()) {
      if (RESOURCE.matcher(column).matches()
          || (offered.contains(column) && !column.equals(Resources.PODS))) {
        resources.add(column);
      } else if (MISNAMED.matcher(column).matches()
          && table.cells(column).allMatch(each -> each.matches("|\\d.*"))) {
        table.reject(
            null,
            column,
            "is no resource; name it as Kubernetes does, such as cpu, memory or nvidia.com/gpu, or remove it");
      } else if (!REQUIRED.contains(column) && !OPTIONAL.contains(column)) {
        warnings.add(file + ": the column " + column + " is ignored");
      }
    }
    if (table.rows().isEmpty()) {
      table.reject(null, "", "has no job below its header");
    } else if (resources.isEmpty()) {
      warnings.add(file + ": no column is a resource, such as cpu, so the jobs need only pods");
    }
    CsvNumbers numbers = new CsvNumbers(table);
    CsvTimes times = new CsvTimes(table, List.of("submitted"), origin);
    List<TraceJob> jobs =
        table.rows().stream().map(row -> job(table, row, numbers, times, resources)).toList();
    table.throwIfRejected();
    if (!times.dated() && areDayNumbers(jobs)) {
      table.reject(
          null,
          "submitted",
          "looks like a spreadsheet's numbers for days; format it as dates or, if it is seconds, count from the first job");
      table.throwIfRejected();
    }
    if (jobs.stream()
        .anyMatch(
            each -> each.requests().has("memory") && each.requests().amount("memory") < 1 << 20)) {
      warnings.add(
          file + ": some jobs ask for less than 1Mi of memory; a number with no unit is bytes");
    }
    return new Trace(jobs, origin, times.dated(), warnings);
  }

  /** Spreadsheets count days from 1900, so these would be a few years between 2009 and 2064. */
  private static boolean areDayNumbers(List<TraceJob> jobs) {
    LongSummaryStatistics times = jobs.stream().mapToLong(TraceJob::submitted).summaryStatistics();
    return times.getMin() >= 40_000_000
        && times.getMax() < 60_000_000
        && times.getMax() - times.getMin() < 1_500_000
        && jobs.stream().anyMatch(each -> each.submitted() % 1000 != 0);
  }

  private static TraceJob job(
      CsvTable table, CsvRecord row, CsvNumbers numbers, CsvTimes times, List<String> resources) {
    Map<String, Quantity> requests = new TreeMap<>();
    resources.forEach(
        name -> requests.put(name, table.optional(row, name, numbers::quantity, Quantity.ZERO)));
    requests.values().removeIf(Quantity.ZERO::equals);
    Map<String, String> labels =
        new TreeMap<>(table.optional(row, "labels", Trace::labels, Map.of()));
    labels.putAll(table.optional(row, "team", team -> Map.of(TraceJob.TEAM, team), Map.of()));
    Function<String, Optional<Integer>> rank =
        cell -> Optional.of(numbers.whole(cell, Integer.MIN_VALUE));
    return new TraceJob(
        table.required(row, "name", name -> name, ""),
        table.optional(row, "namespace", Trace::namespace, "default"),
        table.required(row, "submitted", times::millis, 0L),
        table.required(
            row, "seconds", cell -> numbers.millis(cell, "a number of seconds, or h:mm:ss"), 0L),
        table.optional(row, "replicas", cell -> numbers.whole(cell, 1), 1),
        table.optional(row, "priority", rank, Optional.empty()).orElse(null),
        labels,
        Resources.of(requests));
  }

  private static String namespace(String cell) {
    if (!cell.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
      throw new IllegalArgumentException(
          "\""
              + cell
              + "\" is no namespace, which has only lower-case letters, digits and hyphens");
    }
    return cell;
  }

  private static Map<String, String> labels(String cell) {
    Map<String, String> labels = new TreeMap<>();
    for (String entry : cell.split("[,;\\n]", -1)) {
      String[] parts = entry.split("=", -1);
      if (!entry.isBlank()
          && (parts.length != 2
              || parts[0].isBlank()
              || labels.put(parts[0].strip(), parts[1].strip()) != null)) {
        throw new IllegalArgumentException(
            "\"" + cell + "\" is not a list such as tier=batch;site=eu, with each key once");
      }
    }
    return labels;
  }
}
