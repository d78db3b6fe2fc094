package dev.berth.api.mcp;

import static dev.berth.api.cli.CommandException.badInput;

import dev.berth.api.cli.Failures;
import dev.berth.api.cli.Terminal;
import dev.berth.api.service.Caller;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * The stdio transport: a message a line. The SDK's own stops at a malformed line, and drops the
 * answers that are due when the input ends.
 */
final class Stdio {
  private static final int LONGEST_LINE = 16 << 20;
  private static final int MOST_IN_HAND = 16;

  private Stdio() {}

  /** Returns once the input has ended and all is answered. */
  static void serve(FleetView fleet, Terminal terminal) throws IOException {
    Endpoint endpoint = new Endpoint(anyone -> fleet, fault -> Failures.report(fault, terminal));
    InputStream in = new BufferedInputStream(terminal.in());
    PrintWriter out = terminal.outWriter();
    Semaphore room = new Semaphore(MOST_IN_HAND);
    for (String line = line(in); line != null; line = line(in)) {
      if (!line.isBlank()) {
        room.acquireUninterruptibly();
        var unused =
            endpoint
                .handle(line, Caller.ANONYMOUS)
                .thenAccept(reply -> send(reply, out))
                .whenComplete((sent, failure) -> room.release());
      }
    }
    room.acquireUninterruptibly(MOST_IN_HAND);
  }

  private static synchronized void send(Endpoint.Reply reply, PrintWriter out) {
    if (!reply.json().isEmpty()) {
      out.print(reply.json() + "\n");
      out.flush();
    }
  }

  /** Null at the end of the input. */
  private static @Nullable String line(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    int next;
    while ((next = in.read()) >= 0 && next != '\n') {
      if (line.size() == LONGEST_LINE) {
        throw badInput("a message may have at most 16 MiB");
      }
      line.write(next);
    }
    if (next < 0 && line.size() == 0) {
      return null;
    }
    // Some shells begin what they pipe with a byte order mark.
    return line.toString(StandardCharsets.UTF_8).replaceFirst("^\ufeff", "");
  }
}
