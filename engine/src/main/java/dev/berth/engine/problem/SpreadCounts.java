package dev.berth.engine.problem;

import dev.berth.engine.verdict.Rulings;
import dev.berth.engine.verdict.Verdict;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** How many domains each group reaches, of those that must span several. */
public final class SpreadCounts extends GroupCounts {
  /**
   * One verdict, whose domains are counted from {@code offset} on.
   *
   * @param least its minimum, or the domains that the members may use if those are fewer
   */
  public record Span(
      int index, int offset, Verdict.GroupSpread verdict, Domains domains, int least) {}

  private static final Span[] NONE = {};

  private final Span[][] byItem;
  private final int[] shortBefore;
  private final int[] copies;
  private final int[] reached;
  private final int[] running;

  SpreadCounts(
      List<Item> items, Map<String, List<Item>> members, Rulings rulings, ClusterIndex clusters) {
    super(items.size());
    byItem = new Span[items.size()][];
    Arrays.fill(byItem, NONE);
    int spans = 0;
    int offset = 0;
    for (Verdict.GroupSpread verdict : rulings.fleetWide(Verdict.GroupSpread.class)) {
      List<Item> group = members.getOrDefault(verdict.group(), List.of());
      Domains domains = clusters.domains(verdict.topology());
      Span span =
          new Span(
              spans++,
              offset,
              verdict,
              domains,
              usable(group, domains, clusters.size(), verdict.min()));
      offset += domains.count();
      for (Item member : group) {
        Span[] own = Arrays.copyOf(byItem[member.index()], byItem[member.index()].length + 1);
        own[own.length - 1] = span;
        byItem[member.index()] = own;
      }
    }
    shortBefore = new int[spans];
    copies = new int[offset];
    reached = new int[spans];
    running = new int[spans];
    items.forEach(item -> move(item, item.current()));
    Arrays.stream(byItem)
        .flatMap(Arrays::stream)
        .forEach(span -> shortBefore[span.index] = lacking(span));
    breach = 0;
  }

  private SpreadCounts(SpreadCounts original) {
    super(original);
    byItem = original.byItem;
    shortBefore = original.shortBefore;
    copies = original.copies.clone();
    reached = original.reached.clone();
    running = original.running.clone();
  }

  /** How many domains the members may use, counted no further than {@code enough}. */
  private static int usable(List<Item> group, Domains domains, int clusters, int enough) {
    BitSet usable = new BitSet();
    for (int m = 0;
        m < group.size() && usable.cardinality() < Math.min(enough, domains.count() - 1);
        m++) {
      for (int cluster = 0; cluster < clusters; cluster++) {
        if (group.get(m).mayUse(cluster)) {
          for (int domain : domains.named(cluster)) {
            usable.set(domain);
          }
        }
      }
    }
    return Math.min(enough, usable.cardinality());
  }

  @Override
  public SpreadCounts copy() {
    return new SpreadCounts(this);
  }

  @Override
  public boolean binds(Item item) {
    return byItem[item.index()].length > 0;
  }

  public List<Span> spans(Item item) {
    return List.of(byItem[item.index()]);
  }

  public int reached(Span span) {
    return reached[span.index];
  }

  /** How many more domains the members that run should reach. */
  public int lacking(Span span) {
    return Math.max(0, Math.min(span.least, running[span.index]) - reached[span.index]);
  }

  @Override
  public long unmet(Item item, UnenforcedRule rule) {
    return Arrays.stream(byItem[item.index()])
        .filter(span -> rule.answersFor(span.verdict, span.verdict.group()))
        .mapToLong(this::lacking)
        .sum();
  }

  /** Whether its groups lack no domain, or would lack fewer if the item were all on the cluster. */
  boolean widenedBy(Item item, int cluster) {
    Supplier<Integer> lacking = () -> spans(item).stream().mapToInt(this::lacking).sum();
    int now = lacking.get();
    return now == 0 || supposing(item, Layout.single(cluster, 1, Layout.UNPLACED), lacking) < now;
  }

  /** How many of the lacking domains the plan is to blame for. */
  public int excess(Span span) {
    return Math.max(0, lacking(span) - shortBefore[span.index]);
  }

  @Override
  void replace(Item item, Layout last, Layout next) {
    for (Span span : byItem[item.index()]) {
      breach -= excess(span);
    }
    super.replace(item, last, next);
    for (Span span : byItem[item.index()]) {
      running[span.index] += Integer.signum(next.size()) - Integer.signum(last.size());
      breach += excess(span);
    }
  }

  @Override
  void count(Item item, int cluster, int sign) {
    for (Span span : byItem[item.index()]) {
      for (int domain : span.domains.named(cluster)) {
        int had = copies[span.offset + domain];
        copies[span.offset + domain] = had + sign;
        reached[span.index] += Integer.signum(had + sign) - Integer.signum(had);
      }
    }
  }
}
