package dev.berth.adapters.report;

import dev.berth.adapters.report.Page.Cell;
import dev.berth.adapters.report.Page.Tone;
import dev.berth.engine.model.Quantity;
import dev.berth.engine.model.Resources;
import dev.berth.engine.plan.ClusterUse;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Each cluster's use before and after a plan, and the growth that the plan relies on. */
final class ClusterSection {
  private static final int MOST_CLUSTERS = 100;
  private static final List<String> USUAL = List.of("cpu", "memory", Resources.PODS);
  private static final int MOST_OTHER_RESOURCES = 3;

  private ClusterSection() {}

  static void write(List<ClusterUse> clusters, Page page, boolean everything) {
    if (clusters.isEmpty()) {
      return;
    }
    List<String> resources = resources(clusters, everything);
    List<ClusterUse> shown =
        everything || clusters.size() <= MOST_CLUSTERS ? clusters : fullest(clusters, resources);
    List<String> header = new ArrayList<>(List.of("CLUSTER"));
    header.addAll(resources);
    header.add("MUST GROW BY");
    page.gap();
    page.table(header, shown.stream().map(use -> row(use, resources)).toList());
    if (shown.size() < clusters.size()) {
      String others = Text.number(clusters.size() - shown.size());
      page.line(Tone.FAINT, "These are the fullest; --all lists the other " + others + ".");
    }
    Resources growth =
        clusters.stream().map(ClusterUse::growth).reduce(Resources.NONE, Resources::plus);
    if (!amounts(growth).isEmpty()) {
      page.line(Tone.NOTICE, "The plan relies on autoscalers to add " + amounts(growth) + ".");
    }
  }

  /** The usual resources, and the others in use of which some cluster is fullest. */
  private static List<String> resources(List<ClusterUse> clusters, boolean everything) {
    Map<String, Double> peaks = new TreeMap<>();
    for (ClusterUse use : clusters) {
      for (String resource : use.after().names()) {
        if (use.after().has(resource) && !USUAL.contains(resource)) {
          peaks.merge(resource, fill(use, resource), Math::max);
        }
      }
    }
    Stream<String> others =
        peaks.entrySet().stream()
            .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
            .limit(everything ? peaks.size() : MOST_OTHER_RESOURCES)
            .map(Map.Entry::getKey)
            .sorted();
    return Stream.concat(USUAL.stream(), others).toList();
  }

  private static List<ClusterUse> fullest(List<ClusterUse> clusters, List<String> resources) {
    Comparator<ClusterUse> byFill =
        Comparator.comparingDouble(
            use -> resources.stream().mapToDouble(name -> fill(use, name)).max().orElse(0));
    return clusters.stream()
        .sorted(byFill.reversed())
        .limit(MOST_CLUSTERS)
        .sorted(Comparator.comparing(use -> use.cluster().name()))
        .toList();
  }

  private static double fill(ClusterUse use, String resource) {
    Resources allocatable = use.cluster().allocatable();
    return allocatable.has(resource)
        ? use.after().amount(resource) / allocatable.amount(resource)
        : 0;
  }

  private static List<Cell> row(ClusterUse use, List<String> resources) {
    List<Cell> row = new ArrayList<>(List.of(Cell.of(use.cluster().name())));
    resources.forEach(resource -> row.add(cell(use, resource)));
    row.add(new Cell(amounts(use.growth()), Tone.NOTICE));
    return row;
  }

  private static Cell cell(ClusterUse use, String resource) {
    Quantity before = use.cluster().used().quantity(resource);
    Quantity after = use.after().quantity(resource);
    Quantity capacity = use.cluster().allocatable().quantity(resource);
    if (!use.cluster().allocatable().has(resource)) {
      boolean unused = before.equals(Quantity.ZERO) && after.equals(Quantity.ZERO);
      return Cell.of(unused ? "" : amount(before) + " -> " + amount(after));
    }
    return new Cell(
        percent(before, capacity) + " -> " + percent(after, capacity) + " of " + amount(capacity),
        after.compareTo(capacity) > 0 ? Tone.NOTICE : Tone.PLAIN);
  }

  /** Rounded so that 0% means empty, 100% means exactly full, and any excess shows. */
  private static String percent(Quantity part, Quantity whole) {
    RoundingMode rounding = part.compareTo(whole) > 0 ? RoundingMode.UP : RoundingMode.DOWN;
    BigDecimal percent = part.value().movePointRight(2).divide(whole.value(), 0, rounding);
    boolean trace = percent.signum() == 0 && part.value().signum() > 0;
    String digits = trace ? "<1" : percent.toPlainString();
    return " ".repeat(Math.max(0, 3 - digits.length())) + digits + "%";
  }

  private static String amounts(Resources resources) {
    return resources.names().stream()
        .filter(resources::has)
        .map(name -> resources.quantity(name).roundedUp() + " " + name)
        .collect(Collectors.joining(", "));
  }

  /** Short enough for a column: {@code 7322118Mi} reads as {@code 7Ti}. */
  private static String amount(Quantity quantity) {
    BigDecimal value = quantity.value();
    if (!quantity.binary() && value.compareTo(BigDecimal.valueOf(1_000_000)) < 0) {
      return value.toPlainString();
    }
    BigDecimal step = BigDecimal.valueOf(1024);
    String suffix = "";
    for (String next : List.of("Ki", "Mi", "Gi", "Ti", "Pi", "Ei")) {
      if (value.compareTo(step) >= 0) {
        value = value.divide(step);
        suffix = next;
      }
    }
    return value.setScale(1, RoundingMode.HALF_UP).stripTrailingZeros().toPlainString() + suffix;
  }
}
