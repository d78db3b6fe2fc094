package dev.berth.adapters.apply;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Asks the verifier whether changes fit what the clusters report now. */
record CapacityCheck(Fleet fleet, RuleBook rules) {
  /** The same fleet, with newer reports of some clusters. */
  CapacityCheck reported(List<KubeObject> clusters) {
    Map<String, Cluster> all = new TreeMap<>();
    fleet.clusters().forEach(each -> all.put(each.name(), each));
    KubeObjects.read(
            clusters.stream().map(KubeObject::asLiveCluster).toList(), new TreeSet<>(), () -> rules)
        .clusters()
        .forEach(each -> all.put(each.name(), each));
    return new CapacityCheck(fleet.withClusters(all.values()), rules);
  }

  /** What these changes would overfill. */
  List<String> lacks(Map<WorkloadId, LayoutDifference> shifts) {
    List<Proposal> proposals = new ArrayList<>();
    for (Workload each : fleet.workloads()) {
      LayoutDifference shift = shifts.get(each.id());
      Workload before = shift == null ? each : each.toBuilder().clusters(shift.from()).build();
      proposals.add(
          new Proposal(before, shift == null ? each.clusters() : shift.to(), false, List.of()));
    }
    Fleet now = fleet.withWorkloads(proposals.stream().map(Proposal::workload).toList());
    return Verifier.duringWave(now, rules.evaluate(now), proposals);
  }
}
