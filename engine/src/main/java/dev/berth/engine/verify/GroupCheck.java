package dev.berth.engine.verify;

import dev.berth.engine.model.Cluster;
import dev.berth.engine.verdict.Verdict;
import dev.berth.engine.verdict.Verdict.GroupKey;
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

  private record Footprint(Set<String> domains, Set<String> added, boolean newcomer) {
    /** Whether another member may be in the domain, where it was before or not. */
    boolean allows(GroupKey key, String domain, boolean held) {
      return key.together()
          ? held || domains.contains(domain)
          : !(held ? added : domains).contains(domain);
    }
  }

  private final Map<GroupKey, Map<Footprint, Integer>> groups = new HashMap<>();
  private final Set<GroupKey> withDividedMember = new HashSet<>();

  GroupCheck(List<ProposalWithVerdicts> plan) {
    for (ProposalWithVerdicts member : plan) {
      for (GroupKey key : keys(member)) {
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
    for (GroupKey key : keys(member)) {
      Footprint own = footprint(member, key);
      for (Footprint peer : peers(member, key)) {
        boolean cameFirst = peer.newcomer && own.domains.containsAll(peer.domains);
        if (key.together() && !peer.domains.containsAll(own.added) && !cameFirst) {
          violation.accept("is apart from a member of the group " + key.name());
        } else if (!key.together() && !Collections.disjoint(own.added, peer.domains)) {
          violation.accept(
              "shares a " + key.topology() + " with a member of the group " + key.name());
        }
      }
    }
  }

  Predicate<Cluster> openTo(ProposalWithVerdicts member) {
    Predicate<Cluster> open = cluster -> true;
    for (GroupKey key : keys(member)) {
      Set<String> held = member.domains(key.topology(), member.before);
      List<Footprint> peers = peers(member, key);
      Predicate<String> allowed =
          domain ->
              peers.stream().allMatch(peer -> peer.allows(key, domain, held.contains(domain)));
      open =
          open.and(
              cluster ->
                  ProposalWithVerdicts.domains(key.topology(), cluster).stream().allMatch(allowed));
    }
    return open;
  }

  /** Whether gaining a cluster could change the right split of a peer that follows it. */
  boolean leadsDividedPeer(ProposalWithVerdicts member) {
    return keys(member).stream().anyMatch(key -> key.together() && withDividedMember.contains(key));
  }

  private List<Footprint> peers(ProposalWithVerdicts member, GroupKey key) {
    Footprint own = footprint(member, key);
    return groups.getOrDefault(key, Map.of()).entrySet().stream()
        .filter(alike -> alike.getValue() > 1 || !alike.getKey().equals(own))
        .map(Map.Entry::getKey)
        .toList();
  }

  private static Set<GroupKey> keys(ProposalWithVerdicts member) {
    if (!member.has(Verdict.Member.class)) {
      return Set.of();
    }
    Set<GroupKey> keys = new LinkedHashSet<>();
    for (Verdict.Member verdict : member.all(Verdict.Member.class)) {
      if (verdict.weight() == 0) {
        keys.add(verdict.key());
      }
    }
    return keys;
  }

  private Footprint footprint(ProposalWithVerdicts member, GroupKey key) {
    Set<String> domains = member.domains(key.topology(), member.after);
    Set<String> added = new HashSet<>(domains);
    added.removeAll(member.domains(key.topology(), member.before));
    return new Footprint(domains, added, member.before.isEmpty());
  }
}
