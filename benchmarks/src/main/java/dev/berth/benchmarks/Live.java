package dev.berth.benchmarks;

import dev.berth.adapters.input.ObjectKey;
import dev.berth.benchmarks.fleet.PlantedFleet;
import dev.berth.benchmarks.fleet.Recipe;
import dev.berth.benchmarks.fleet.Recipe.Kind;
import dev.berth.benchmarks.live.Progress;
import dev.berth.benchmarks.live.Scheduler;
import dev.berth.benchmarks.live.Scheduler.Rate;
import dev.berth.benchmarks.live.Stage;
import dev.berth.benchmarks.measure.Table;
import dev.berth.engine.model.Share;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Schedulers on a real API server, each timed once, from its launch, on a new control plane. */
@Command(
    name = "live",
    description = "Berth, and any other scheduler, placing pending bindings on a real API server.")
final class Live extends Scenario {
  /** Those that karmada-scheduler places with no feature gate. */
  private static final List<Kind> KINDS =
      List.of(Kind.JOB, Kind.JOB, Kind.SERVICE, Kind.SERVICE, Kind.WEIGHTED, Kind.COPIES);

  /** Roomy, so that both place everything. */
  private static final double FILL = 0.35;

  private static final Duration QUIET = Duration.ofSeconds(5);

  private record Contender(String name, List<String> command) {}

  private record Timing(double first, double scheduled, double observed, double cpu) {}

  private record Succession(String from, String to, int moved, int reordered) {}

  @Option(
      names = "--peer",
      paramLabel = "COMMAND",
      description = "A scheduler to compare with. It is given karmada-scheduler's flags.")
  private String peer = "";

  @Option(
      names = "--control-plane",
      paramLabel = "PROGRAM",
      required = true,
      description =
          "Starts etcd and kube-apiserver with \"up DIR\", and stops them with \"down DIR\".")
  private Path tool = Path.of("");

  @Option(names = "--bindings", paramLabel = "N", description = "Default: 3000.")
  private int bindings = 3000;

  @Option(names = "--clusters", paramLabel = "N", description = "Default: 100.")
  private int clusters = 100;

  @Option(
      names = "--qps",
      paramLabel = "N",
      split = ",",
      description = "The request rates to run at, with 0 for unthrottled. Default: 0,40.")
  private List<Integer> rates = List.of(0, 40);

  private final List<Succession> successions = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Path fleet = bench.file("live.json");
    new PlantedFleet(new Recipe("live", clusters, bindings, FILL, KINDS, false), bench.seed())
        .write(fleet);
    bench.prime();
    Contender berth = new Contender("berth", List.of(Bench.BERTH, "serve", "--write", "--port=0"));
    Contender other =
        peer.isBlank() ? null : new Contender("peer", List.of(peer.strip().split("\\s+")));
    Table table =
        Table.of(
            String.format(Locale.ROOT, "%,d pending bindings on %,d clusters", bindings, clusters),
            "Requests a second | Scheduler | First Scheduled | All Scheduled | All at their generation | Its CPU time");
    for (int qps : rates) {
      // The burst is in karmada-scheduler's proportion.
      Rate rate = qps <= 0 ? Rate.UNTHROTTLED : new Rate(qps, qps + qps / 2);
      Object label = qps <= 0 ? "unthrottled" : qps;
      Timing ours = time(berth, fleet, rate, qps <= 0 ? other : null);
      row(table, label, berth, ours);
      if (other != null) {
        Timing theirs = time(other, fleet, rate, qps <= 0 ? berth : null);
        row(table, label, other, theirs);
        String scheduled = ratio(theirs.scheduled / ours.scheduled);
        table.row(label, "peer / berth", "", scheduled, ratio(theirs.observed / ours.observed), "");
      }
    }
    if (!successions.isEmpty()) {
      Table handovers = Table.of("Taking over", "From | To | Moved | Only reordered");
      successions.forEach(each -> handovers.row(each.from, each.to, each.moved, each.reordered));
    }
    return successions.stream().allMatch(each -> each.moved == 0) ? 0 : 1;
  }

  private static void row(Table table, Object rate, Contender who, Timing timing) {
    table.row(
        rate,
        who.name,
        seconds(timing.first),
        seconds(timing.scheduled),
        seconds(timing.observed),
        seconds(timing.cpu));
  }

  private static String seconds(double value) {
    return String.format(Locale.ROOT, "%.1f s", value);
  }

  private static String ratio(double value) {
    return String.format(Locale.ROOT, "%.2f", value);
  }

  private Timing time(Contender who, Path fleet, Rate rate, @Nullable Contender successor)
      throws IOException, InterruptedException {
    try (Stage stage = new Stage(tool)) {
      int all = stage.load(fleet);
      try (Progress progress = stage.watch()) {
        Timing timing;
        Path log = bench.file("live-" + who.name + "-" + rate.perSecond() + ".log");
        try (Scheduler scheduler = new Scheduler(who.command, stage, rate, log)) {
          timing =
              new Timing(
                  scheduler.secondsUntil(progress, () -> progress.scheduled() > 0),
                  scheduler.secondsUntil(progress, () -> progress.scheduled() == all),
                  scheduler.secondsUntil(progress, () -> progress.observed() == all),
                  scheduler.cpuSeconds());
        }
        if (successor != null) {
          successions.add(handOver(who, successor, stage, progress));
        }
        return timing;
      }
    }
  }

  /** The successor has seen all once it has placed one more binding, and then fallen silent. */
  private Succession handOver(Contender from, Contender to, Stage stage, Progress progress)
      throws IOException, InterruptedException {
    Map<ObjectKey, List<Share>> before = progress.clusters();
    stage.addMarker();
    Path log = bench.file("live-" + to.name + "-takeover.log");
    try (Scheduler scheduler = new Scheduler(to.command, stage, Rate.UNTHROTTLED, log)) {
      scheduler.secondsUntil(
          progress, () -> progress.observed() > before.size() && progress.quietFor(QUIET));
    }
    Map<ObjectKey, List<Share>> after = progress.clusters();
    int moved = 0;
    int reordered = 0;
    for (Map.Entry<ObjectKey, List<Share>> was : before.entrySet()) {
      List<Share> now = after.getOrDefault(was.getKey(), List.of());
      if (!Set.copyOf(now).equals(Set.copyOf(was.getValue()))) {
        moved++;
      } else if (!now.equals(was.getValue())) {
        reordered++;
      }
    }
    return new Succession(from.name, to.name, moved, reordered);
  }
}
