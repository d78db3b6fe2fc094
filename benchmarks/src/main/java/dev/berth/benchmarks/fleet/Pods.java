package dev.berth.benchmarks.fleet;

/** A number of pods, and what they request in all. */
record Pods(long count, long milliCpu, long mebibytes, long gpus) {
  Pods plus(Pods other) {
    return new Pods(
        count + other.count,
        milliCpu + other.milliCpu,
        mebibytes + other.mebibytes,
        gpus + other.gpus);
  }

  Pods times(long factor) {
    return new Pods(count * factor, milliCpu * factor, mebibytes * factor, gpus * factor);
  }

  /** The members of a resource list, without its braces. */
  String resourcesJson() {
    return "\"cpu\": \"%sm\", \"memory\": \"%sMi\"".formatted(milliCpu, mebibytes)
        + (gpus > 0 ? ", \"nvidia.com/gpu\": \"" + gpus + "\"" : "");
  }
}
