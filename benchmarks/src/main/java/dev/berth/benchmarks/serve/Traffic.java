package dev.berth.benchmarks.serve;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** New bindings without end: a fleet's own, over and over, under new names and in new groups. */
public final class Traffic {
  private static final Pattern IDENTITY =
      Pattern.compile("\"namespace\": \"([^\"]+)\", \"name\": \"([^\"]+)\"");

  /** A binding to schedule, and where to delete it. */
  public record Request(String body, String path) {}

  /** What some clients saw. */
  public record Load(long[] sortedNanos, int placed, double seconds) {
    public String percentile(double percent) {
      int rank = (int) Math.ceil(sortedNanos.length * percent / 100) - 1;
      return String.format(Locale.ROOT, "%.1f ms", sortedNanos[rank] / 1e6);
    }

    public int perSecond() {
      return (int) (sortedNanos.length / seconds);
    }
  }

  private final List<String> bindings;
  private final AtomicInteger issued = new AtomicInteger();

  public Traffic(List<String> bindings) {
    this.bindings = bindings;
  }

  public Request next() {
    int number = issued.getAndIncrement();
    int round = number / bindings.size();
    String body =
        bindings
            .get(number % bindings.size())
            .replace("\"app-", "\"new" + round + "-")
            .replace("ffinityGroup\": \"", "ffinityGroup\": \"new" + round);
    Matcher identity = IDENTITY.matcher(body);
    if (!identity.find()) {
      throw new IllegalStateException("not a planted binding: " + body);
    }
    return new Request(
        body, "/v1/objects/ResourceBinding/" + identity.group(1) + "/" + identity.group(2));
  }

  /** Each client sends its next request as soon as it has an answer. */
  public Load drive(Served server, int clients, int requests)
      throws InterruptedException, ExecutionException {
    List<String> bodies = Stream.generate(this::next).limit(requests).map(Request::body).toList();
    long[] nanos = new long[requests];
    AtomicInteger sent = new AtomicInteger();
    AtomicInteger placed = new AtomicInteger();
    Callable<Integer> caller =
        () -> {
          try (Client client = server.connect()) {
            for (int at = sent.getAndIncrement(); at < requests; at = sent.getAndIncrement()) {
              long start = System.nanoTime();
              String answer = client.send("POST", "/v1/schedule", bodies.get(at));
              nanos[at] = System.nanoTime() - start;
              placed.addAndGet(answer.contains("\"status\":\"Placed\"") ? 1 : 0);
            }
          }
          return 0;
        };
    ExecutorService pool = Executors.newFixedThreadPool(clients);
    long start = System.nanoTime();
    try {
      for (Future<Integer> each : pool.invokeAll(Collections.nCopies(clients, caller))) {
        each.get();
      }
    } finally {
      pool.shutdownNow();
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    Arrays.sort(nanos);
    return new Load(nanos, placed.get(), seconds);
  }
}
