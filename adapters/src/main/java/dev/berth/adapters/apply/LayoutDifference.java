package dev.berth.adapters.apply;

import dev.berth.engine.model.Share;
import dev.berth.engine.waves.Move;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The difference between two layouts of one binding. */
record LayoutDifference(List<Share> from, List<Share> to) {
  /** Below the 0 replicas of an object without pods. */
  private static final int ABSENT = -1;

  static LayoutDifference of(Move move) {
    return new LayoutDifference(move.from(), move.to());
  }

  static int count(List<Share> layout, String cluster) {
    return layout.stream()
        .filter(share -> share.cluster().equals(cluster))
        .mapToInt(Share::replicas)
        .findFirst()
        .orElse(ABSENT);
  }

  static Set<String> names(List<Share> layout) {
    return layout.stream().map(Share::cluster).collect(Collectors.toSet());
  }

  static String text(List<Share> layout) {
    return layout.isEmpty()
        ? "no cluster"
        : layout.stream().map(Share::toString).sorted().collect(Collectors.joining(", "));
  }

  static List<Share> without(List<Share> layout, Collection<String> clusters) {
    return layout.stream().filter(share -> !clusters.contains(share.cluster())).toList();
  }

  LayoutDifference reversed() {
    return new LayoutDifference(to, from);
  }

  boolean none() {
    return Set.copyOf(from).equals(Set.copyOf(to));
  }

  /** The clusters that get a copy, or more replicas. */
  List<String> gaining() {
    return to.stream()
        .filter(share -> share.replicas() > count(from, share.cluster()))
        .map(Share::cluster)
        .toList();
  }

  /** The clusters that lose their copy, or some replicas. */
  List<String> losing() {
    return reversed().gaining();
  }

  /** The clusters that lose their copy. */
  List<String> left() {
    return losing().stream().filter(cluster -> count(to, cluster) == ABSENT).toList();
  }

  /** Whether a copy that stays gets more replicas. */
  boolean growsInPlace() {
    return gaining().size() > reversed().left().size();
  }

  /** The target layout, but with no copy scaled down yet. */
  List<Share> surged() {
    return to.stream()
        .map(
            share ->
                new Share(
                    share.cluster(), Math.max(share.replicas(), count(from, share.cluster()))))
        .toList();
  }

  /** All that runs while old and new copies overlap. */
  List<Share> overlapping() {
    return Stream.concat(
            surged().stream(), from.stream().filter(share -> count(to, share.cluster()) == ABSENT))
        .toList();
  }

  /** The first half of the change, which for a dip only stops replicas. */
  LayoutDifference midway(boolean dip) {
    return new LayoutDifference(from, dip ? common() : overlapping());
  }

  /** What runs both before and after. */
  List<Share> common() {
    return without(to, reversed().left()).stream()
        .map(
            share ->
                new Share(
                    share.cluster(), Math.min(share.replicas(), count(from, share.cluster()))))
        .toList();
  }

  /** Whether a layout is the target, perhaps with copies that a scheduler has added elsewhere. */
  boolean reachedBy(List<Share> layout) {
    return layout.containsAll(to) && without(layout, left()).equals(layout);
  }

  long replicasAdded() {
    return to.stream().mapToLong(Share::replicas).sum()
        - from.stream().mapToLong(Share::replicas).sum();
  }
}
