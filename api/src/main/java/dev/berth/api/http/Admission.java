package dev.berth.api.http;

import dev.berth.api.service.BusyException;
import dev.berth.api.service.Service;
import io.micronaut.http.HttpStatus;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Counts the requests in hand and their bodies, and refuses at once what would only wait. */
@Singleton
final class Admission {
  /** The bodies in hand may add up to this many of the largest. */
  private static final int LARGEST_BODIES = 2;

  /** So much of a body is never refused, so that large uploads cannot shut out small requests. */
  private static final int SMALL_BODY = 16 << 10;

  private final Settings settings;
  private final Service service;
  private int requests;
  private long bytes;

  Admission(Settings settings, Service service) {
    this.settings = settings;
    this.service = service;
  }

  /** A declared length is only checked. What counts is the bytes that arrive. */
  synchronized Ticket enter(long length) {
    if (!service.ready()) {
      throw new Refusal(HttpStatus.SERVICE_UNAVAILABLE, "the server is starting or stopping");
    }
    if (length > settings.largestBody()) {
      throw Requests.tooLarge(settings);
    }
    if (requests >= settings.longestQueue()) {
      throw new BusyException("the queue of requests is full");
    }
    requests++;
    return new Ticket();
  }

  /** One request in hand. */
  final class Ticket {
    private long held;
    private boolean left;

    void hold(int more) {
      synchronized (Admission.this) {
        if (left
            || (held + more > SMALL_BODY
                && bytes + more > (long) LARGEST_BODIES * settings.largestBody())) {
          throw new BusyException("the bodies in hand take all the memory that is kept for them");
        }
        held += more;
        bytes += more;
      }
    }

    /** A request that only waits may leave before it is answered. */
    void leave() {
      synchronized (Admission.this) {
        if (left) {
          return;
        }
        left = true;
        requests--;
        bytes -= held;
        if (requests == 0) {
          Admission.this.notifyAll();
        }
      }
    }
  }

  /** Waits until every request in hand is answered, or the time is up. */
  synchronized void awaitEmpty(Duration patience) throws InterruptedException {
    long end = System.nanoTime() + patience.toNanos();
    while (requests > 0 && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
  }
}
