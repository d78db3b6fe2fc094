package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.model.Topology;
import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Checks the hard groups, and knows which clusters they leave open to a member. */
final class GroupCheck {
  private record Key(boolean together, String name, Topology topology) {}

  private record Footprint(Set<String> domains, Set<String> added, boolean newcomer) {}

  private final Map<String, Cluster> clusters;
  private final Map<Key, Map<Footprint, Integer>> groups = new HashMap<>();
  private final Set<Key> withDividedMember = new HashSet<>();

  GroupCheck(List<ProposalWithVerdicts> plan, Map<String, Cluster> clusters) {
    this.clusters = clusters;
    for (ProposalWithVerdicts member : plan) {
      for (Key key : keys(member)) {
        Footprint footprint = footprint(member, key);
        if (!footprint.domains.isEmpty()) {
          groups.computeIfAbsent(key, first -> new HashMap<>()).merge(footprint, 1, Integer::sum);
        }
        if (member.divided) {
          withDividedMember.add(key);
        }
      }
    }
  }

  void check(ProposalWithVerdicts member, Consumer<String> violation) {
    for (Key key : keys(member)) {
      Footprint own = footprint(member, key);
      for (Footprint peer : peers(member, key)) {
        boolean cameFirst = peer.newcomer && own.domains.containsAll(peer.domains);
        if (key.together && !peer.domains.containsAll(own.added) && !cameFirst) {
          violation.accept("is apart from a member of the group " + key.name);
        } else if (!key.together && !Collections.disjoint(own.added, peer.domains)) {
          violation.accept("shares a " + key.topology + " with a member of the group " + key.name);
        }
      }
    }
  }

  Predicate<Cluster> openTo(ProposalWithVerdicts member) {
    Predicate<Cluster> open = cluster -> true;
    for (Key key : keys(member)) {
      Set<String> held = domains(member.before.keySet(), key);
      List<Footprint> peers = peers(member, key);
      open =
          open.and(
              cluster ->
                  ProposalWithVerdicts.domains(key.topology, cluster).stream()
                      .allMatch(
                          domain ->
                              peers.stream()
                                  .allMatch(
                                      peer ->
                                          key.together
                                              ? held.contains(domain)
                                                  || peer.domains.contains(domain)
                                              : !(held.contains(domain) ? peer.added : peer.domains)
                                                  .contains(domain))));
    }
    return open;
  }

  /** Whether gaining a cluster could change the right split of a peer that follows it. */
  boolean leadsDividedPeer(ProposalWithVerdicts member) {
    return keys(member).stream().anyMatch(key -> key.together && withDividedMember.contains(key));
  }

  private List<Footprint> peers(ProposalWithVerdicts member, Key key) {
    Footprint own = footprint(member, key);
    List<Footprint> peers = new ArrayList<>();
    groups
        .getOrDefault(key, Map.of())
        .forEach(
            (footprint, count) -> {
              if (count > 1 || !footprint.equals(own)) {
                peers.add(footprint);
              }
            });
    return peers;
  }

  private static Set<Key> keys(ProposalWithVerdicts member) {
    if (!member.has(Verdict.Member.class)) {
      return Set.of();
    }
    Set<Key> keys = new LinkedHashSet<>();
    for (Verdict.Member verdict : member.all(Verdict.Member.class)) {
      if (verdict.weight() == 0) {
        keys.add(new Key(verdict.together(), verdict.group(), verdict.topology()));
      }
    }
    return keys;
  }

  private Footprint footprint(ProposalWithVerdicts member, Key key) {
    Set<String> domains = domains(member.after.keySet(), key);
    Set<String> added = new HashSet<>(domains);
    added.removeAll(domains(member.before.keySet(), key));
    return new Footprint(domains, added, member.before.isEmpty());
  }

  private Set<String> domains(Set<String> names, Key key) {
    Set<String> domains = new HashSet<>();
    for (String name : names) {
      Cluster cluster = clusters.get(name);
      if (cluster != null) {
        domains.addAll(ProposalWithVerdicts.domains(key.topology, cluster));
      }
    }
    return domains;
  }
}
