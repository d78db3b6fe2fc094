package dev.berth.api.cli;

import dev.berth.adapters.report.Text;
import dev.berth.engine.plan.Progress;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;

/** While open, draws a search's progress for a person who watches, and stops it at Ctrl-C. */
public final class SearchProgress implements Progress, AutoCloseable {
  private static final long QUIET_MILLIS = 700;
  private static final long REDRAW_MILLIS = 200;
  private static final String CLEAR_LINE = "\r\033[K";

  private final Terminal terminal;
  private final String counted;
  private final Interrupt interrupt = Interrupt.catchOne();
  private final Timer timer = new Timer("progress", true);
  private final long start = System.nanoTime();
  private int placed;
  private int total;
  private boolean drawn;
  private boolean closed;

  /** {@code counted} follows the two counts, as in "3 of 5 placed". */
  public SearchProgress(Terminal terminal, String counted) {
    this.counted = counted;
    this.terminal = terminal;
    if (terminal.watched()) {
      TimerTask redraw =
          new TimerTask() {
            @Override
            public void run() {
              draw();
            }
          };
      timer.schedule(redraw, QUIET_MILLIS, REDRAW_MILLIS);
    }
  }

  @Override
  public synchronized void improved(int placed, int total) {
    this.placed = placed;
    this.total = total;
  }

  @Override
  public boolean stopRequested() {
    return interrupt.caught();
  }

  synchronized void draw() {
    if (closed) {
      return;
    }
    String state =
        total == 0 ? "planning" : Text.number(placed) + " of " + Text.number(total) + " " + counted;
    String hint =
        stopRequested() ? "finishing; Ctrl-C again quits" : "Ctrl-C takes the best so far";
    long seconds = Duration.ofNanos(System.nanoTime() - start).toSeconds();
    terminal.err().print(CLEAR_LINE + state + ", " + seconds + " s (" + hint + ")");
    terminal.err().flush();
    drawn = true;
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    interrupt.close();
    if (drawn) {
      terminal.err().print(CLEAR_LINE);
      terminal.err().flush();
    }
  }
}
