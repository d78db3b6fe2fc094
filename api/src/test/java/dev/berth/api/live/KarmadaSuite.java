package dev.berth.api.live;

import static dev.berth.api.live.Bound.BY_ROOM;
import static dev.berth.api.live.Bound.COPIED;
import static dev.berth.api.live.Bound.EVEN;
import static dev.berth.api.live.Bound.clusters;
import static dev.berth.api.live.Plane.DEPLOYMENTS;
import static dev.berth.api.live.Plane.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.berth.adapters.kube.ApiResource;
import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Berth under its shipped role, between Karmada's own components and two members. */
@EnabledIfSystemProperty(named = "berth.gates", matches = ".+", disabledReason = "run .ci/karmada")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class KarmadaSuite {
  private static final boolean ALL_GATES = "all".equals(System.getProperty("berth.gates"));
  private static final String NAMES = "--scheduler-name=default-scheduler,berth";
  private static final String EAST_THEN_WEST =
      "placement: {clusterAffinities: [{affinityName: home, clusterNames: [east]}, {affinityName: spare, clusterNames: [west]}], "
          + COPIED
          + "}";
  private static final ApiResource SECRETS = new ApiResource("v1", "Secret", "secrets");
  private static final ApiResource CONFIG_MAPS = new ApiResource("v1", "ConfigMap", "configmaps");
  private static final ApiResource ACCOUNTS =
      new ApiResource("v1", "ServiceAccount", "serviceaccounts");
  private static final ApiResource CLAIMS =
      new ApiResource("v1", "PersistentVolumeClaim", "persistentvolumeclaims");

  private Plane plane;
  private Member east;
  private Member west;
  private Replica scheduler;
  private Tenant tenant;
  private Path plan;

  @BeforeAll
  void start() throws IOException {
    plane = Plane.current();
    east = new Member(plane, "east", 0);
    west = new Member(plane, "west", 8);
    for (var server : List.of(plane.admin, east.admin, west.admin)) {
      Member.ensure(
          server,
          "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
          """
          metadata: {name: pytorchjobs.kubeflow.org}
          spec:
            group: kubeflow.org
            scope: Namespaced
            names: {kind: PyTorchJob, plural: pytorchjobs}
            versions:
              - name: v1
                served: true
                storage: true
                subresources: {status: {}}
                schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
          """);
    }
    plane.delete(Plane.LEASES.path("karmada-system"));
    for (Member member : List.of(east, west)) {
      eventually(
          () -> {
            JsonNode status = plane.get(Plane.clusterPath(member.name)).path("status");
            assertThat(status.at("/resourceSummary/allocatable/cpu").asInt()).isEqualTo(64);
            assertThat(status.findValuesAsText("kind")).contains("PyTorchJob");
          });
    }
    scheduler = new Replica(plane, "--write", NAMES);
    Plane.await("Berth to lead", scheduler::leads);
  }

  @AfterAll
  void stop() {
    scheduler.close();
    east.close();
    west.close();
  }

  @BeforeEach
  void newTenant(@TempDir Path folder) {
    tenant = new Tenant(plane);
    plan = folder.resolve("plan.json");
  }

  @AfterEach
  void clear() {
    west.kubelet.stalled = false;
    plane.patch(Plane.clusterPath("east"), "spec: {taints: null}");
    tenant.close();
    assertThat(scheduler.log()).doesNotContainIgnoringCase("forbidden");
  }

  private Cli berth(int exitCode, Object... args) {
    Cli run =
        Cli.run(
            Stream.concat(Stream.of(args), Stream.of("--kubeconfig", plane.berthConfig)).toArray());
    assertThat(run.exitCode()).as(run.out() + run.err()).isEqualTo(exitCode);
    return run;
  }

  private Cli apply(int exitCode, Path file, String... flags) {
    String timeout = exitCode == 0 ? "2m" : "5s";
    return berth(
        exitCode,
        Stream.concat(
                Stream.of("apply", file, "--yes", NAMES, "--timeout", timeout), Stream.of(flags))
            .toArray());
  }

  /** Waits until a Deployment has just so many replicas on each member, and Karmada knows it. */
  private Bound awaitReady(String name, int onEast, int onWest) {
    String path = DEPLOYMENTS.path(tenant.namespace, name);
    Bound binding = tenant.binding(name, DEPLOYMENTS);
    eventually(
        () -> {
          assertThat(Stream.of(east, west).map(each -> readyReplicas(each.find(path))))
              .as(() -> "ready on east and west: " + binding.get())
              .containsExactly(onEast, onWest);
          assertThat(readyReplicas(plane.get(path))).isEqualTo(onEast + onWest);
        });
    binding.scheduled();
    return binding;
  }

  private static int readyReplicas(JsonNode deployment) {
    return deployment.at("/status/readyReplicas").asInt();
  }

  private void scale(String deployment, int replicas) {
    plane.patch(deployment, "spec: {replicas: " + replicas + "}");
  }

  private static void awaitGone(Member member, List<String> paths) {
    eventually(() -> assertThat(paths).allMatch(each -> member.find(each).isMissingNode()));
  }

  @Test
  void whatIsScheduledReachesTheMembers() {
    tenant.policy("split", "placement: {" + EVEN + "}", DEPLOYMENTS);
    tenant.policy("copied", "schedulerName: berth, placement: {}", DEPLOYMENTS, CONFIG_MAPS);
    tenant.deployment("split", 4, "");
    tenant.deployment("copied", 1, "");
    String settings = tenant.create(CONFIG_MAPS, "copied", "data: {colour: green}");

    awaitReady("split", 2, 2);
    awaitReady("copied", 1, 1);
    eventually(
        () ->
            assertThat(Stream.of(east, west).map(each -> each.find(settings).at("/data/colour")))
                .extracting(JsonNode::asText)
                .containsExactly("green", "green"));
  }

  @Test
  void theMembersFollowAScaledTemplate() {
    tenant.policy("web", "placement: {" + EVEN + "}", DEPLOYMENTS);
    String web = tenant.deployment("web", 2, "");
    awaitReady("web", 1, 1);
    String uid = east.uid(web);

    scale(web, 6);
    awaitReady("web", 3, 3);
    scale(web, 4);
    awaitReady("web", 2, 2);
    assertThat(east.uid(web)).isEqualTo(uid);
  }

  @ParameterizedTest(name = "dependencies follow: {0}")
  @ValueSource(booleans = {true, false})
  void aDrainThatIsHaltedAndUndoneCostsNothing(boolean follow) {
    if (!follow) {
      tenant.policy("books", EAST_THEN_WEST, SECRETS, CONFIG_MAPS, ACCOUNTS, CLAIMS);
    }
    tenant.policy("ledger", "propagateDeps: " + follow + ", " + EAST_THEN_WEST, DEPLOYMENTS);
    List<String> objects = ledger();
    awaitReady("ledger", 2, 0);
    List<String> uids = objects.stream().map(east::uid).toList();
    assertThat(uids).doesNotContain("");
    Stream.of(east, west).forEach(each -> each.kubelet.missed.clear());

    west.kubelet.stalled = true;
    berth(0, "rebalance", "--goal", "drain=east", "--out", plan);
    // A run may time out at an earlier step. The next one resumes it.
    eventually(
        () -> {
          assertThat(apply(1, plan).err()).contains("ledger", "west");
          assertThat(objects.stream().map(west::uid)).doesNotContain("");
        });
    assertThat(objects.stream().map(east::uid)).as("after the halt").isEqualTo(uids);

    apply(0, plan.resolveSibling("plan.undo.json"));
    awaitGone(west, objects);
    awaitReady("ledger", 2, 0);
    assertThat(objects.stream().map(east::uid)).as("after the undo").isEqualTo(uids);

    west.kubelet.stalled = false;
    berth(0, "rebalance", "--goal", "drain=east", "--out", plan);
    apply(0, plan);
    awaitGone(east, objects);
    awaitReady("ledger", 0, 2);
    assertThat(east.kubelet.missed).as("taken from under the old copy").isEmpty();
    assertThat(west.kubelet.missed).as("later than the new copy").isEmpty();
  }

  /** Creates a Deployment and all that its pods need, and gives their paths. */
  private List<String> ledger() {
    return List.of(
        tenant.create(SECRETS, "books", "stringData: {key: value}"),
        tenant.create(CONFIG_MAPS, "books", "data: {key: value}"),
        tenant.create(ACCOUNTS, "books", ""),
        tenant.create(
            CLAIMS,
            "books",
            "spec: {accessModes: [ReadWriteMany], resources: {requests: {storage: 1Gi}}}"),
        tenant.deployment(
            "ledger",
            2,
            """
            serviceAccountName: books, volumes: [
              {name: keys, secret: {secretName: books}},
              {name: settings, configMap: {name: books}},
              {name: data, persistentVolumeClaim: {claimName: books}}]
            """));
  }

  @Test
  void aFailoverCarriesItsStateWhereTheGatesAllow() {
    tenant.policy(
        "stream",
        "failover: {cluster: {purgeMode: Directly, statePreservation: {rules: [{aliasLabelName: was-ready, jsonPath: '{.readyReplicas}'}]}}}, "
            + EAST_THEN_WEST,
        DEPLOYMENTS);
    String stream = tenant.deployment("stream", 3, "");
    Bound binding = awaitReady("stream", 3, 0);

    west.kubelet.stalled = true;
    plane.patch(Plane.clusterPath("east"), "spec: {taints: [{key: outage, effect: NoExecute}]}");
    if (!ALL_GATES) {
      // Karmada evicts nothing by itself.
      berth(0, "failover", "--out", plan);
      assertThat(clusters(binding.get())).isEqualTo("east:3");
      eventually(
          () -> {
            apply(1, plan);
            assertThat(west.uid(stream)).isNotEmpty();
          });
    }

    Plane.await("the new copy", () -> !west.uid(stream).isEmpty());
    assertThat(west.find(stream).at("/metadata/labels/was-ready").asText())
        .isEqualTo(ALL_GATES ? "3" : "");
    assertThat(east.uid(stream)).isEmpty();
    west.kubelet.stalled = false;
    awaitReady("stream", 0, 3).await(each -> each.at("/spec/gracefulEvictionTasks").isEmpty());
  }

  @Test
  void aQuotaHoldsWorkBackUntilItIsRaised() {
    String quota = tenant.create(Plane.QUOTAS, "team", "spec: {overall: {cpu: '3'}}");
    eventually(
        () -> scheduler.get("/v1/objects/FederatedResourceQuota/" + tenant.namespace + "/team"));
    tenant.policy("web", "placement: {" + EVEN + "}", DEPLOYMENTS);
    tenant.deployment("web", 4, "");

    assertThat(clusters(tenant.binding("web", DEPLOYMENTS).failed("QuotaExceeded"))).isEmpty();

    plane.patch(quota, "spec: {overall: {cpu: '4'}}");
    awaitReady("web", 2, 2);
  }

  @Test
  void aFullQuotaRefusesASurgeOnlyWhereItIsEnforced() {
    String quota = tenant.create(Plane.QUOTAS, "team", "spec: {overall: {cpu: '4'}}");
    String policy =
        tenant.policy("web", "placement: {" + Bound.on("east") + BY_ROOM + "}", DEPLOYMENTS);
    tenant.deployment("web", 4, "");
    Bound binding = awaitReady("web", 4, 0);
    plane.patch(policy, "spec: {placement: {clusterAffinity: null}}");
    binding.await(each -> each.at("/spec/placement/clusterAffinity").isMissingNode());
    awaitReady("web", 4, 0);
    berth(0, "migrate", "--from", "east", "--to", "west", "--step", "50%", "--out", plan);

    if (ALL_GATES) {
      eventually(
          () -> assertThat(plane.get(quota).at("/status/overallUsed/cpu").asInt()).isEqualTo(4));
      assertThat(apply(1, plan).err()).contains("exceeded for resource cpu", "--no-surge");
      assertThat(clusters(binding.get())).isEqualTo("east:4");
      apply(0, plan, "--no-surge");
    } else {
      apply(0, plan);
    }
    awaitReady("web", 0, 4);
  }

  @Test
  void aPyTorchJobGoesOnlyWhereItsGpusAre() {
    String oneCluster =
        "placement: {spreadConstraints: [{spreadByField: cluster, minGroups: 1, maxGroups: 1}]}";
    Stream.of("huge", "small", "second")
        .forEach(name -> tenant.policy(name, oneCluster, Tenant.PYTORCH_JOBS));
    String huge = tenant.training("huge", 800);
    String small = tenant.training("small", 6);

    assertWaitsForGpus("huge");
    JsonNode placed = tenant.binding("small", Tenant.PYTORCH_JOBS).scheduled();
    assertThat(placed.get("spec").has("components")).isEqualTo(ALL_GATES);
    assertThat(placed.at("/spec/clusters").valueStream().map(each -> each.get("name").asText()))
        .containsExactly("west");
    Plane.await("the job on west", () -> !west.uid(small).isEmpty());
    assertThat(west.find(small).get("spec")).isEqualTo(plane.get(small).get("spec"));

    tenant.training("second", 3);
    assertWaitsForGpus("second");
    assertThat(List.of(east.uid(small), east.uid(huge), west.uid(huge))).containsOnly("");
  }

  private void assertWaitsForGpus(String job) {
    JsonNode binding =
        tenant
            .binding(job, Tenant.PYTORCH_JOBS)
            .await(each -> !Bound.condition(each).isMissingNode());
    assertThat(clusters(binding)).as(job).isEmpty();
    assertThat(Bound.condition(binding).get("message").asText()).contains("nvidia.com/gpu");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void karmadaSchedulerTakesBackWhatBerthPlacedAndMovesNothing() throws IOException {
    tenant.policy("split", "placement: {" + BY_ROOM + "}", DEPLOYMENTS);
    tenant.policy("ordered", EAST_THEN_WEST, DEPLOYMENTS);
    tenant.policy("scaled", "placement: {" + EVEN + "}", DEPLOYMENTS);
    tenant.deployment("split", 5, "");
    tenant.deployment("ordered", 1, "");
    String scaled = tenant.deployment("scaled", 2, "");
    awaitReady("scaled", 1, 1);
    List<Bound> settled =
        List.of(tenant.binding("split", DEPLOYMENTS), awaitReady("ordered", 1, 0));
    List<String> before = settled.stream().map(each -> clusters(each.scheduled())).toList();

    Process theirs = karmadaScheduler();
    try {
      scheduler.stop();
      scale(scaled, 4);
      awaitReady("scaled", 2, 2);
      assertThat(settled.stream().map(each -> clusters(each.scheduled()))).isEqualTo(before);
    } finally {
      theirs.destroyForcibly().onExit().join();
    }
  }

  private Process karmadaScheduler() throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(
            System.getProperty("berth.karmadaScheduler"),
            "--kubeconfig=" + plane.adminConfig,
            "--metrics-bind-address=0",
            "--health-probe-bind-address=0",
            "--feature-gates=" + (ALL_GATES ? "AllAlpha=true,AllBeta=true" : ""));
    builder.environment().clear();
    return builder
        .redirectErrorStream(true)
        .redirectOutput(plane.folder.resolve("scheduler.log").toFile())
        .start();
  }
}
