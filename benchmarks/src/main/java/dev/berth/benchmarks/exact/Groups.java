package dev.berth.benchmarks.exact;

import com.google.ortools.sat.Literal;
import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Topology;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The hard groups: who must share domains, and who may not. */
final class Groups {
  private record Group(boolean together, String name, Topology topology) {}

  private final Logic logic;
  private final Map<Group, List<Tenant>> members = new LinkedHashMap<>();

  Groups(List<Tenant> tenants, Logic logic) {
    this.logic = logic;
    for (Tenant tenant : tenants) {
      groupsOf(tenant)
          .forEach(group -> members.computeIfAbsent(group, first -> new ArrayList<>()).add(tenant));
    }
    members.forEach(
        (group, all) -> {
          for (Tenant one : all) {
            peers(group, one).forEach(peer -> relate(group, one, peer));
          }
        });
  }

  private static Stream<Group> groupsOf(Tenant tenant) {
    return tenant
        .terms
        .all(Verdict.Member.class)
        .filter(member -> member.weight() == 0)
        .map(member -> new Group(member.together(), member.group(), member.topology()))
        .distinct();
  }

  private Stream<Tenant> peers(Group group, Tenant tenant) {
    return members.getOrDefault(group, List.of()).stream().filter(peer -> !peer.equals(tenant));
  }

  /** Only the domains that {@code one} adds can put it at fault. */
  private void relate(Group group, Tenant one, Tenant peer) {
    Topology topology = group.topology();
    Literal excused = group.together() ? leads(topology, one, peer) : logic.no;
    one.presence(topology)
        .forEach(
            (domain, there) -> {
              if (!one.wasIn(topology, domain)) {
                Literal shared = peer.in(topology, domain);
                logic.forbid(there, group.together() ? shared.not() : shared, excused.not());
              }
            });
  }

  /** Whether the peer is nowhere, or is new and nested within the domains of {@code one}. */
  private Literal leads(Topology topology, Tenant one, Tenant peer) {
    if (peer.terms.workload.running() || one.terms.followsOpenClusters()) {
      return nowhere(peer);
    }
    return logic.all(
        peer.presence(topology).entrySet().stream()
            .map(theirs -> logic.any(theirs.getValue().not(), one.in(topology, theirs.getKey()))));
  }

  private Literal nowhere(Tenant tenant) {
    return logic.any(tenant.slots.stream().map(Tenant.Slot::present)).not();
  }

  /** Whether the tenant's peers, as they are after the plan, leave the cluster open to it. */
  Literal leaveOpen(Tenant tenant, Cluster cluster) {
    List<Literal> conditions = new ArrayList<>();
    for (Group group : groupsOf(tenant).toList()) {
      Topology topology = group.topology();
      for (String domain : Tenant.domains(topology, cluster)) {
        boolean stays = tenant.wasIn(topology, domain);
        for (Tenant peer : peers(group, tenant).toList()) {
          if (group.together() && !stays) {
            conditions.add(logic.any(nowhere(peer), peer.in(topology, domain)));
          } else if (!group.together() && !(stays && peer.wasIn(topology, domain))) {
            conditions.add(peer.in(topology, domain).not());
          }
        }
      }
    }
    return logic.all(conditions.stream());
  }
}
