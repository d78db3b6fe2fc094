package dev.berth.engine.problem;

import dev.berth.engine.verdict.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The items that start all together or not at all, and are stopped in the same way. */
public final class Gang {
  private final Verdict.Gang verdict;
  private final List<Item> members;
  private final List<Item> waiting;
  private final long running;
  private final @Nullable Item held;

  private Gang(Verdict.Gang verdict, List<Item> members) {
    this.verdict = verdict;
    this.members = members;
    waiting =
        members.stream().filter(Gang::waits).sorted(Comparator.comparingInt(Item::rank)).toList();
    running = members.stream().filter(Gang::runs).count();
    held = waiting.stream().filter(each -> each.role() == Item.Role.FIXED).findFirst().orElse(null);
    members.forEach(member -> member.bind(this));
  }

  /**
   * Forms the gangs of items that have their ranks. The largest size that a member names counts.
   */
  static List<Gang> of(Map<Item, Verdict.Gang> verdicts) {
    Map<String, List<Item>> members = new LinkedHashMap<>();
    Map<String, Verdict.Gang> largest = new HashMap<>();
    verdicts.forEach(
        (item, verdict) -> {
          members.computeIfAbsent(verdict.name(), first -> new ArrayList<>()).add(item);
          largest.merge(verdict.name(), verdict, (old, own) -> own.size() > old.size() ? own : old);
        });
    return members.entrySet().stream()
        .map(each -> new Gang(Objects.requireNonNull(largest.get(each.getKey())), each.getValue()))
        .toList();
  }

  static boolean waits(Item item) {
    return !item.workload().running() && active(item);
  }

  private static boolean runs(Item item) {
    return item.current().size() > 0 && active(item);
  }

  /** One that has finished or is scaled to zero counts towards the size, and for nothing else. */
  private static boolean active(Item item) {
    return !item.finished() && !item.workload().needs().scaledToZero();
  }

  public static boolean starts(Item item, Layout layout) {
    return layout.size() > 0 && waits(item);
  }

  public static boolean stops(Item item, Layout layout) {
    return layout.size() == 0 && runs(item);
  }

  public Verdict.Gang verdict() {
    return verdict;
  }

  public List<Item> members() {
    return members;
  }

  /** The members that have yet to start, in the order of the queue. */
  public List<Item> waiting() {
    return waiting;
  }

  /** Whether its waiting members are all there, and none of them is held. */
  public boolean mayStart() {
    return members.size() >= verdict.size() && held == null;
  }

  /** A waiting member that no plan may place. */
  public @Nullable Item held() {
    return held;
  }

  /** Why it is not whole if that many of its waiting members start, after the rule's own words. */
  public String whySplit(long started) {
    String why =
        members.size() < verdict.size()
            ? "has " + members.size() + " of its " + verdict.size() + " members"
            : held != null
                ? "waits for " + held + ", which is suspended"
                : "has room for " + started + " of its " + waiting.size() + " waiting members";
    return verdict.reason().text() + " " + why;
  }

  /** The members that run without the others, if that many start and that many are stopped. */
  public long breach(long started, long stopped) {
    boolean whole = started == waiting.size() && mayStart() && stopped == 0;
    return (whole ? 0 : started) + (stopped == 0 ? 0 : running - stopped);
  }

  /** The same under some layouts. A gang that was split before the plan is nobody's breach. */
  public long breach(Function<Item, Layout> layouts) {
    return breach(started(layouts), stopped(layouts));
  }

  public long started(Function<Item, Layout> layouts) {
    return waiting.stream().filter(each -> starts(each, layouts.apply(each))).count();
  }

  public long stopped(Function<Item, Layout> layouts) {
    return members.stream().filter(each -> stops(each, layouts.apply(each))).count();
  }
}
