package dev.berth.api.cli;

import dev.berth.adapters.report.Page;
import dev.berth.adapters.report.PlanTable;
import dev.berth.adapters.report.Text;
import dev.berth.engine.plan.Plan;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;

/**
 * A command's streams. Results go to {@code out} and all else to {@code err}.
 *
 * @param colour whether {@code out} may be coloured
 * @param watched whether a person watches {@code err}, so that progress may be drawn there
 */
public record Terminal(
    InputStream in, OutputStream out, PrintWriter err, boolean colour, boolean watched) {
  private static final int MOST_WARNINGS = 20;

  /** Takes over standard output, so that a rule or a library that prints cannot spoil a result. */
  public static Terminal ofProcess() {
    System.setOut(System.err);
    boolean capable = !"dumb".equals(System.getenv("TERM"));
    boolean wantsColour = Objects.requireNonNullElse(System.getenv("NO_COLOR"), "").isEmpty();
    // Java cannot tell the two streams apart, so the launcher says which is a terminal.
    return new Terminal(
        System.in,
        new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), 1 << 16),
        new PrintWriter(System.err, true, StandardCharsets.UTF_8),
        capable && wantsColour && Boolean.getBoolean("berth.stdout.terminal"),
        capable && Boolean.getBoolean("berth.stderr.terminal"));
  }

  /** An empty page, coloured if standard output may be. */
  public Page page() {
    return new Page(colour);
  }

  public void print(Page page) throws IOException {
    out.write(page.toString().getBytes(StandardCharsets.UTF_8));
    out.flush();
  }

  public PrintWriter outWriter() {
    return new PrintWriter(out, true, StandardCharsets.UTF_8);
  }

  /** One line on standard error. */
  public void note(String line) {
    err.print(Text.printable(line) + "\n");
    err.flush();
  }

  public void warn(String warning) {
    note("warning: " + warning);
  }

  /** The first warnings, or all of them. */
  public void warn(List<String> warnings, boolean everything) {
    int shown = everything ? warnings.size() : Math.min(warnings.size(), MOST_WARNINGS);
    warnings.subList(0, shown).forEach(this::warn);
    if (shown < warnings.size()) {
      warn("and " + Text.number(warnings.size() - shown) + " more");
    }
  }

  /** What the reader of a plan has to know of how it ended. */
  public void warnOfCaveats(Plan plan) {
    PlanTable.caveats(plan).forEach(this::warn);
  }
}
