package dev.berth.adapters.apply;

import dev.berth.adapters.input.KubeObject;
import dev.berth.adapters.input.KubeObjects;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.Share;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleBook;
import dev.berth.engine.verify.Proposal;
import dev.berth.engine.verify.Verifier;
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
    return new CapacityCheck(
        Fleet.of(List.copyOf(all.values()), fleet.workloads(), fleet.quotas()), rules);
  }

  /** What these changes would overfill. */
  List<String> lacks(Map<WorkloadId, LayoutDifference> shifts) {
    Fleet now =
        Fleet.of(
            fleet.clusters(),
            fleet.workloads().stream()
                .map(
                    each -> {
                      LayoutDifference shift = shifts.get(each.id());
                      return shift == null ? each : each.toBuilder().clusters(shift.from()).build();
                    })
                .toList(),
            fleet.quotas());
    return Verifier.duringWave(
        now,
        rules.evaluate(now),
        now.workloads().stream()
            .map(
                each -> {
                  LayoutDifference shift = shifts.get(each.id());
                  List<Share> after = shift == null ? each.clusters() : shift.to();
                  return new Proposal(each, after, false, List.of());
                })
            .toList());
  }
}
