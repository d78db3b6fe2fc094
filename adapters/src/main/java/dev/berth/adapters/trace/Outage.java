package dev.berth.adapters.trace;

import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A time during which a cluster is down, in milliseconds on a trace's clock. */
public record Outage(String cluster, long from, long until) {
  /**
   * Reads a list of them.
   *
   * @throws BadInputException with the line and column of each bad cell
   */
  public static List<Outage> read(String file, byte[] bytes, Trace trace, Set<String> clusters)
      throws IOException {
    CsvTable table = CsvTable.read(file, bytes, List.of("cluster", "from", "until"));
    CsvTimes times = new CsvTimes(table, List.of("from", "until"), trace.origin());
    if (!table.rows().isEmpty() && times.dated() != trace.dated()) {
      table.reject(
          null,
          "",
          "its times must be " + (trace.dated() ? "dates" : "seconds") + ", as the trace's are");
    }
    List<Outage> outages = new ArrayList<>();
    for (CsvRecord row : table.rows()) {
      Outage outage =
          new Outage(
              table.text(row, "cluster"),
              table.required(row, "from", times::millis, Long.MIN_VALUE),
              table.required(row, "until", times::millis, Long.MAX_VALUE));
      if (!clusters.contains(outage.cluster)) {
        table.reject(row, "cluster", "the fleet has no cluster \"" + outage.cluster + "\"");
      }
      if (outage.until <= outage.from) {
        table.reject(row, "until", "must be later than from");
      }
      outages.add(outage);
    }
    table.throwIfRejected();
    return outages;
  }
}
