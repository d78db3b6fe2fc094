package dev.berth.adapters.trace;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.input.document.Encodings;
import dev.berth.adapters.report.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A CSV file with a header, as spreadsheets save it. It gathers what is wrong with its cells. */
final class CsvTable {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
  private static final int MOST_PROBLEMS = 20;

  /** A title may stand above the header, in up to this many rows. */
  private static final int TITLE_ROWS = 20;

  private final String file;
  private final char separator;
  private final List<String> header;
  private final List<CsvRecord> rows;
  private final List<Problem> problems = new ArrayList<>();

  private CsvTable(String file, char separator, CsvRecord head, List<CsvRecord> rows) {
    this.file = file;
    this.separator = separator;
    this.header = titles(head);
    this.rows = rows;
    List<String> named = columns();
    named.stream()
        .filter(title -> named.indexOf(title) != named.lastIndexOf(title))
        .distinct()
        .forEach(title -> reject(head, title, "is in the header twice"));
    for (CsvRecord row : rows) {
      if (row.getFieldCount() < header.indexOf(named.get(named.size() - 1)) + 1
          || row.getFields().stream().skip(header.size()).anyMatch(cell -> !cell.isBlank())) {
        String cells = Text.count(row.getFieldCount(), "cell");
        reject(row, "", "has " + cells + ", and the header has " + header.size());
      }
    }
    throwIfRejected();
  }

  /** The header is the first row that has the required columns, under any usual separator. */
  static CsvTable read(String file, byte[] bytes, List<String> required) throws IOException {
    String text = Encodings.decode(bytes);
    List<String> missing = required;
    for (char separator : SEPARATORS) {
      for (CsvRecord row : firstRecords(text, separator)) {
        List<String> lacking =
            required.stream().filter(each -> !titles(row).contains(each)).toList();
        if (lacking.isEmpty()) {
          return new CsvTable(
              file,
              separator,
              row,
              records(file, text, separator).stream()
                  .filter(each -> each.getStartingLineNumber() > row.getStartingLineNumber())
                  // Files that were joined end to end repeat their header.
                  .filter(each -> !each.getFields().equals(row.getFields()))
                  .toList());
        }
        missing = lacking.size() < missing.size() ? lacking : missing;
      }
    }
    String why =
        "has no column %s; it must be CSV with a header that has %s"
            .formatted(String.join(" or ", missing), String.join(", ", required));
    throw new BadInputException(new Problem(file, "", "", text.isBlank() ? "is empty" : why));
  }

  private static List<CsvRecord> firstRecords(String text, char separator) {
    List<CsvRecord> first = new ArrayList<>();
    try (Stream<CsvRecord> rows = parse(text, separator)) {
      rows.limit(TITLE_ROWS).forEach(first::add);
    } catch (CsvParseException malformed) {
      // Under the wrong separator, quotes are out of place.
    }
    return first;
  }

  private static List<CsvRecord> records(String file, String text, char separator) {
    try (Stream<CsvRecord> rows = parse(text, separator)) {
      return rows.toList();
    } catch (CsvParseException malformed) {
      String cause = malformed.getCause() == null ? "" : ": " + malformed.getCause().getMessage();
      throw new BadInputException(
          new Problem(file, "", "", "is not CSV: " + malformed.getMessage() + cause));
    }
  }

  private static Stream<CsvRecord> parse(String text, char separator) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .allowExtraFields(true)
        .allowMissingFields(true)
        .trimWhitespacesAroundQuotes(true)
        .ofCsvRecord(text)
        .stream()
        .filter(row -> !row.getFields().stream().allMatch(String::isBlank));
  }

  /** In lower case, but for a resource's name, in which case counts after the slash. */
  private static List<String> titles(CsvRecord row) {
    return row.getFields().stream()
        .map(CsvTable::stripped)
        .map(
            each ->
                each.matches("[a-z0-9.-]+/.*|hugepages-.*") ? each : each.toLowerCase(Locale.ROOT))
        .toList();
  }

  private static String stripped(String cell) {
    return cell.replace('\u00a0', ' ').strip();
  }

  char separator() {
    return separator;
  }

  List<String> columns() {
    return header.stream().filter(title -> !title.isEmpty()).toList();
  }

  List<CsvRecord> rows() {
    return rows;
  }

  Stream<String> cells(String column) {
    return rows.stream().map(row -> text(row, column));
  }

  /** Empty if there is no such column. */
  String text(CsvRecord row, String column) {
    int at = header.indexOf(column);
    return at < 0 ? "" : stripped(row.getField(at));
  }

  /** A cell's value, or {@code otherwise} if the parser refuses it, which is noted. */
  <T> T required(CsvRecord row, String column, Function<String, T> parser, T otherwise) {
    if (text(row, column).isEmpty()) {
      reject(row, column, "is empty");
    }
    return optional(row, column, parser, otherwise);
  }

  /** The same for a cell that may be empty. */
  <T> T optional(CsvRecord row, String column, Function<String, T> parser, T otherwise) {
    String text = text(row, column);
    if (text.contains("\uFFFD")) {
      reject(row, column, "is not UTF-8 text; save the file as CSV UTF-8");
      return otherwise;
    }
    try {
      return text.isEmpty() ? otherwise : parser.apply(text);
    } catch (IllegalArgumentException refused) {
      reject(row, column, String.valueOf(refused.getMessage()));
      return otherwise;
    }
  }

  void reject(@Nullable CsvRecord row, String column, String why) {
    String line = row == null ? "" : "line " + row.getStartingLineNumber();
    problems.add(new Problem(file, line, column.isEmpty() ? "" : "column " + column, why));
  }

  void throwIfRejected() {
    if (problems.isEmpty()) {
      return;
    }
    List<Problem> shown = new ArrayList<>(problems.stream().limit(MOST_PROBLEMS).toList());
    if (problems.size() > MOST_PROBLEMS) {
      String rest = "and " + Text.number(problems.size() - MOST_PROBLEMS) + " more";
      shown.add(new Problem(file, "", "", rest));
    }
    throw new BadInputException(shown);
  }
}
