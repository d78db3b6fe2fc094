package dev.berth.api.http;

import dev.berth.adapters.kube.ControlPlane;
import dev.berth.adapters.live.LiveOptions;
import dev.berth.adapters.live.LiveStore;
import dev.berth.adapters.loop.LoopOptions;
import dev.berth.api.cli.RuleOptions;
import dev.berth.api.live.KarmadaMetrics;
import dev.berth.api.live.Probes;
import dev.berth.api.live.SchedulerFlags;
import dev.berth.api.service.RuleWatch;
import dev.berth.api.service.Service;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code berth serve --kubeconfig}. */
final class LiveServing {
  private static final Logger LOG = LoggerFactory.getLogger(LiveServing.class);

  private LiveServing() {}

  static void run(
      Path kubeconfig,
      SchedulerFlags flags,
      ListenOptions listen,
      RuleOptions rules,
      LoopOptions loop)
      throws InterruptedException {
    LiveOptions options = flags.options();
    Optional<InetSocketAddress> health = flags.healthAddress();
    Optional<InetSocketAddress> metrics = flags.metricsAddress();
    int usual = ListenOptions.USUAL_PORT;
    boolean taken = metrics.filter(each -> each.getPort() == usual).isPresent();
    Settings settings = listen.settings(taken ? usual + 1 : usual);
    flags.notes().forEach(LOG::warn);
    if (flags.propagatesEmpty()) {
      rules.switchOn("empty-workloads");
    }
    RuleWatch.Sources sources =
        RuleWatch.Sources.of(rules.folders(), rules.library(), rules.modes());
    rules.loadInBackground();
    LiveStore store = new LiveStore(ControlPlane.of(kubeconfig, flags.master()), options);
    Service service = new Service(store, rules.get(), sources, loop);
    KarmadaMetrics.attach(service, store, options);
    try (Probes unused = Probes.start(health, metrics, service)) {
      Serving.run(settings, service, List.of());
    }
  }
}
