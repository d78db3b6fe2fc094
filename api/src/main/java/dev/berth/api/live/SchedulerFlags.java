package dev.berth.api.live;

import static dev.berth.api.cli.CommandException.require;

import dev.berth.adapters.kube.Election;
import dev.berth.adapters.live.LiveOptions;
import dev.berth.api.cli.Durations;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags of {@code berth serve --kubeconfig}. Most are karmada-scheduler's. */
public final class SchedulerFlags {
  private static final String OFF = "0";
  private static final String NAME = "[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?";
  private static final Duration LONGEST_LEASE = Duration.ofHours(1);

  @Spec private @Nullable CommandSpec spec;

  @Option(names = "--shadow", description = "With --kubeconfig: only compare. The default.")
  private boolean shadow;

  @Option(names = "--write", description = "With --kubeconfig: schedule the bindings.")
  private boolean write;

  @Option(
      names = "--scheduler-name",
      paramLabel = "NAME",
      split = ",",
      description =
          "Whose bindings --write schedules. One that names none is default-scheduler's. "
              + "Default: berth.")
  private List<String> schedulerNames = List.of("berth");

  @Option(
      names = "--ignore-templates",
      paramLabel = "KIND",
      split = ",",
      description = "Kinds whose templates are not read.")
  private @Nullable List<String> ignoredTemplates;

  @Option(names = "--master", paramLabel = "URL", description = "Replaces the kubeconfig's server.")
  private String master = "";

  @Option(
      names = "--kube-api-qps",
      paramLabel = "N",
      description = "Requests a second for bindings and Events, or -1 for no limit. Default: 40.")
  private double qps = 40;

  @Option(
      names = "--kube-api-burst",
      paramLabel = "N",
      description = "Requests beyond that after a quiet time. Default: 60.")
  private int burst = 60;

  @Option(
      names = "--leader-elect",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "Write only while holding a Lease. Default: true.")
  private boolean elect = true;

  @Option(
      names = "--leader-elect-resource-name",
      paramLabel = "NAME",
      description =
          "The only Lease, which the Role in deploy/karmada must name. Default: the "
              + "scheduler's name, and karmada-scheduler for default-scheduler.")
  private String lease = "";

  @Option(
      names = "--leader-elect-resource-namespace",
      paramLabel = "NAME",
      description = "Default: karmada-system.")
  private String leaseNamespace = "karmada-system";

  @Option(
      names = "--leader-elect-lease-duration",
      paramLabel = "TIME",
      converter = Durations.class,
      description = "Default: 15s.")
  private Duration leaseDuration = Duration.ofSeconds(15);

  @Option(
      names = "--leader-elect-renew-deadline",
      paramLabel = "TIME",
      converter = Durations.class,
      description = "Default: 10s.")
  private Duration renewDeadline = Duration.ofSeconds(10);

  @Option(
      names = "--leader-elect-retry-period",
      paramLabel = "TIME",
      converter = Durations.class,
      description = "Default: 2s.")
  private Duration retryPeriod = Duration.ofSeconds(2);

  @Option(
      names = "--health-probe-bind-address",
      paramLabel = "HOST:PORT",
      description =
          "Serves /healthz and /readyz with no token. Default: :10351 in a pod, else 0 for "
              + "off.")
  private @Nullable String healthAddress;

  @Option(
      names = "--metrics-bind-address",
      paramLabel = "HOST:PORT",
      description =
          "Serves /metrics with no token. If it takes 8080, --port defaults to 8081. "
              + "Default: :8080 in a pod, else 0 for off.")
  private @Nullable String metricsAddress;

  @Option(
      names = "--enable-empty-workload-propagation",
      arity = "0..1",
      fallbackValue = "true",
      paramLabel = "BOOL",
      description = "The same as --library empty-workloads.")
  private boolean propagatesEmpty;

  @Option(hidden = true, names = "--feature-gates", split = ",")
  private List<String> gates = new ArrayList<>();

  @Option(hidden = true, names = "--plugins", split = ",")
  private @Nullable List<String> plugins;

  /** Accepted so that a Deployment of karmada-scheduler can keep its arguments. */
  @Option(
      hidden = true,
      arity = "0..1",
      names = {
        "--enable-scheduler-estimator",
        "--disable-scheduler-estimator-in-pull-mode",
        "--insecure-skip-estimator-verify",
        "--scheduler-estimator-port",
        "--scheduler-estimator-timeout",
        "--scheduler-estimator-service-prefix",
        "--scheduler-estimator-service-namespace",
        "--scheduler-estimator-ca-file",
        "--scheduler-estimator-cert-file",
        "--scheduler-estimator-key-file",
        "--enable-pprof",
        "--profiling-bind-address",
        "--rate-limiter-base-delay",
        "--rate-limiter-max-delay",
        "--rate-limiter-qps",
        "--rate-limiter-bucket-size",
        "--logging-format",
        "--v",
        "-v",
        "--vmodule",
        "--add-dir-header",
        "--alsologtostderr",
        "--log-backtrace-at",
        "--log-dir",
        "--log-file",
        "--log-file-max-size",
        "--log-flush-frequency",
        "--log-json-info-buffer-size",
        "--log-json-split-stream",
        "--log-text-info-buffer-size",
        "--log-text-split-stream",
        "--alsologtostderrthreshold",
        "--legacy-stderr-threshold-behavior",
        "--logtostderr",
        "--one-output",
        "--skip-headers",
        "--skip-log-headers",
        "--stderrthreshold"
      })
  private List<String> meaningless = new ArrayList<>();

  /** The flags of this class that the command line has. */
  public List<String> given() {
    CommandSpec own = Objects.requireNonNull(spec);
    return own.commandLine().getParseResult().originalArgs().stream()
        .map(argument -> argument.split("=", 2)[0])
        .filter(own.optionsMap()::containsKey)
        .distinct()
        .toList();
  }

  /** A line for each flag that has no effect. */
  public List<String> notes() {
    return given().stream()
        .filter(flag -> !meaningless.isEmpty() || !gates.isEmpty() || plugins != null)
        .filter(flag -> Objects.requireNonNull(spec).findOption(flag).hidden())
        .map(flag -> flag + " is ignored: " + whyIgnored(flag))
        .toList();
  }

  private static String whyIgnored(String flag) {
    if (flag.contains("estimator")) {
      return "Berth calls no estimator, and judges by each Cluster's summary and resource models";
    }
    return switch (flag) {
      case "--feature-gates" -> "every gate is on";
      case "--plugins" -> "rules take the place of plugins";
      default -> "it has no meaning for Berth";
    };
  }

  public boolean propagatesEmpty() {
    return propagatesEmpty;
  }

  public String master() {
    return master;
  }

  public LiveOptions options() {
    require(!(shadow && write), "--shadow and --write exclude each other");
    require(
        !schedulerNames.isEmpty() && schedulerNames.stream().noneMatch(String::isBlank),
        "--scheduler-name is empty");
    require(qps < 0 || qps >= 0.01, "--kube-api-qps must be at least 0.01, or -1 for no limit");
    require(
        qps < 0 || (burst > 0 && burst <= 1_000_000), "--kube-api-burst must be from 1 to 1000000");
    gates.forEach(KarmadaSwitches::checkGate);
    if (plugins != null) {
      KarmadaSwitches.checkPlugins(plugins);
    }
    List<String> names = schedulerNames.stream().map(String::strip).toList();
    return new LiveOptions(
        write,
        names,
        elect ? terms(names) : null,
        qps,
        burst,
        Set.copyOf(Objects.requireNonNullElse(ignoredTemplates, List.<String>of())));
  }

  private Election.Terms terms(List<String> names) {
    require(
        retryPeriod.compareTo(renewDeadline) < 0
            && renewDeadline.compareTo(leaseDuration) < 0
            && leaseDuration.compareTo(LONGEST_LEASE) <= 0,
        "the Lease's retry period must be below its renew deadline, that below its duration, and that at most 1h");
    // To take karmada-scheduler's bindings is to take its Lease, or both would write.
    String usual =
        names.stream()
            .filter(each -> !each.equals(LiveOptions.KARMADA))
            .findFirst()
            .orElse(Election.KARMADAS_LEASE);
    String name = lease.isEmpty() ? usual : lease;
    require(
        name.matches(NAME) && leaseNamespace.matches(NAME),
        "\""
            + leaseNamespace
            + "/"
            + name
            + "\" is no name for a Lease; set --leader-elect-resource-name and --leader-elect-resource-namespace");
    return new Election.Terms(
        leaseNamespace,
        name,
        lease.isEmpty()
            && names.contains(LiveOptions.KARMADA)
            && !name.equals(Election.KARMADAS_LEASE),
        Objects.requireNonNullElse(System.getenv("HOSTNAME"), "berth") + "_" + UUID.randomUUID(),
        leaseDuration,
        renewDeadline,
        retryPeriod);
  }

  public Optional<InetSocketAddress> healthAddress() {
    return address("--health-probe-bind-address", healthAddress, ":10351");
  }

  public Optional<InetSocketAddress> metricsAddress() {
    return address("--metrics-bind-address", metricsAddress, ":8080");
  }

  /** On a workstation, nothing listens beyond loopback unless it is asked to. */
  private static Optional<InetSocketAddress> address(
      String flag, @Nullable String given, String inPod) {
    String text =
        Objects.requireNonNullElse(
            given, System.getenv("KUBERNETES_SERVICE_HOST") == null ? OFF : inPod);
    if (text.equals(OFF)) {
      return Optional.empty();
    }
    int colon = text.lastIndexOf(':');
    String digits = text.substring(colon + 1);
    require(
        colon >= 0 && digits.matches("\\d{1,5}") && Integer.parseInt(digits) <= 65_535,
        flag + " \"" + text + "\" is not HOST:PORT, :PORT or 0");
    int port = Integer.parseInt(digits);
    InetSocketAddress address =
        colon == 0
            ? new InetSocketAddress(port)
            : new InetSocketAddress(text.substring(0, colon), port);
    require(!address.isUnresolved(), flag + " \"" + text + "\" is no address");
    return Optional.of(address);
  }
}
