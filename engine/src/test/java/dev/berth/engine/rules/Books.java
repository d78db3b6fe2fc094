package dev.berth.engine.rules;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Subject;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.verdict.Rulings;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Small books and fleets for the tests of this package. */
final class Books {
  static final RuleCache CACHE = RuleCache.inMemory();
  static final ResourceType DEPLOYMENT = new ResourceType("apps/v1", "Deployment");

  private Books() {}

  /** The texts as the files 0.drl, 1.drl and so on, with no built-in rules. */
  static RuleBook of(String... texts) {
    List<RuleFile> files =
        IntStream.range(0, texts.length).mapToObj(i -> new RuleFile(i + ".drl", texts[i])).toList();
    return RuleBook.compile(RuleSet.shipped(List.of()).plus(files), CACHE);
  }

  static Workload workload(String name, Map<String, String> labels) {
    return Workload.builder(new WorkloadId("shop", name), DEPLOYMENT).labels(labels).build();
  }

  static Cluster cluster(String name, Map<String, String> labels) {
    return Cluster.builder(name).labels(labels).build();
  }

  /** Workloads w0, w1, ... and clusters c0, c1, ..., none with a label. */
  static Fleet fleet(int workloads, int clusters) {
    return Fleet.of(
        IntStream.range(0, clusters).mapToObj(i -> cluster("c" + i, Map.of())).toList(),
        IntStream.range(0, workloads).mapToObj(i -> workload("w" + i, Map.of())).toList(),
        List.of());
  }

  static List<String> reasons(Rulings rulings, Subject subject) {
    return rulings.on(subject).stream().map(verdict -> verdict.reason().text()).sorted().toList();
  }
}
