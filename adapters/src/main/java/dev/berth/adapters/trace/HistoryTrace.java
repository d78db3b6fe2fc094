package dev.berth.adapters.trace;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.berth.adapters.store.EndedJob;
import dev.berth.engine.model.Resources;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The service's history as a trace. */
public final class HistoryTrace {
  private HistoryTrace() {}

  /** Those that ran, for as long as their last run lasted. The others' run time is not known. */
  public static String csv(List<EndedJob> history) {
    List<EndedJob> jobs =
        history.stream()
            .filter(each -> each.started() != null)
            .sorted(Comparator.comparing(EndedJob::submitted).thenComparing(EndedJob::sequence))
            .toList();
    List<String> resources =
        jobs.stream()
            .flatMap(each -> each.requests().names().stream())
            .filter(name -> !name.equals(Resources.PODS))
            .distinct()
            .sorted()
            .toList();
    StringWriter text = new StringWriter();
    try (CsvWriter writer = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(text)) {
      writer.writeRecord(
          Stream.concat(
                  Stream.of(
                      "name", "namespace", "team", "priority", "replicas", "submitted", "seconds"),
                  resources.stream().map(HistoryTrace::asText))
              .toList());
      jobs.forEach(job -> writer.writeRecord(row(job, resources)));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return text.toString();
  }

  private static List<String> row(EndedJob job, List<String> resources) {
    long millis =
        Math.max(
            0, Duration.between(Objects.requireNonNull(job.started()), job.ended()).toMillis());
    return Stream.concat(
            Stream.of(
                asText(job.name()),
                asText(job.namespace()),
                asText(job.team()),
                Integer.toString(job.priority()),
                Integer.toString(Math.max(1, job.replicas())),
                job.submitted().toString(),
                BigDecimal.valueOf(millis, 3).stripTrailingZeros().toPlainString()),
            resources.stream().map(name -> job.requests().quantity(name).canonical()))
        .toList();
  }

  /** A spreadsheet would take a cell that starts so for a formula. */
  private static String asText(String cell) {
    return cell.matches("(?s)\\s*[=+@-].*") ? "'" + cell : cell;
  }
}
