package dev.berth.adapters.replay;

import dev.berth.adapters.trace.Trace;
import dev.berth.adapters.trace.TraceJob;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Groups jobs by powers of two of the device that most of them ask for, or else of cpu. */
final class JobSizes {
  private final String resource;

  JobSizes(Trace trace) {
    Map<String, Long> askers =
        trace.jobs().stream()
            .flatMap(each -> each.requests().names().stream())
            .filter(name -> name.contains("/"))
            .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()));
    resource =
        askers.entrySet().stream()
            .max(Map.Entry.comparingByValue())
            .map(Map.Entry::getKey)
            .orElse("cpu");
  }

  /** 0 for none, 1 for one, 2 for two or three, and so on. A fraction is rounded up. */
  int rank(TraceJob job) {
    return Long.SIZE
        - Long.numberOfLeadingZeros(
            (long) Math.ceil(job.requests().amount(resource) * job.replicas()));
  }

  String name(int rank) {
    long least = 1L << (rank - 1);
    return (rank == 0 ? "no" : rank == 1 ? "1" : least + "-" + (2 * least - 1)) + " " + resource;
  }
}
