package dev.berth.api.http;

import static dev.berth.api.http.Manifests.binding;
import static dev.berth.api.http.Manifests.cluster;
import static dev.berth.api.http.TestServer.eventually;
import static dev.berth.api.http.TestServer.ok;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.adapters.input.Source;
import dev.berth.adapters.loop.StoreException;
import dev.berth.adapters.rules.RuleLoader;
import dev.berth.adapters.store.ObjectStore;
import dev.berth.adapters.store.ServedStore;
import dev.berth.api.Fleets;
import dev.berth.api.service.RuleWatch;
import dev.berth.api.service.Service;
import dev.berth.api.service.Tokens;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloadTest {
  private static final String LOOPING =
      Fleets.DENY_PARIS
          .replace("verdicts.deny", "while ($cluster != null) {}\n verdicts.deny")
          .replace("name == \"paris\"", "");

  private static final String FAILING_CASE =
      """
      clusters: {paris: {capacity: {cpu: 9}}}
      cases:
        - name: paris is open
          workloads: {shop/web: {replicas: 1, requests: {cpu: 1}, strategy: aggregated}}
          expect: {shop/web: {clusters: {paris: 1}}}
      """;

  @TempDir Path data;
  @TempDir Path rules;
  private int edits;

  /** As the kubelet updates a mounted ConfigMap: a new hidden folder, and one link swapped. */
  private void mount(String rule) throws IOException {
    Path version = Files.createDirectory(rules.resolve("..v" + ++edits));
    Files.writeString(version.resolve("own.drl"), rule);
    Files.move(
        Files.createSymbolicLink(rules.resolve("..new"), version.getFileName()),
        rules.resolve("..data"),
        StandardCopyOption.ATOMIC_MOVE);
    if (edits == 1) {
      Files.createSymbolicLink(rules.resolve("own.drl"), Path.of("..data", "own.drl"));
    }
  }

  @Test
  void badEditsDropNoRequestAndAGoodOneFreesWaitingWork() throws IOException, InterruptedException {
    mount(Fleets.DENY_PARIS);
    try (TestServer berth = new TestServer(data, Settings.loopback(Tokens.NONE), List.of(rules))) {
      ok(
          berth.post(
              "/v1/objects",
              cluster("paris", 9, 0)
                  + cluster("rome", 90_000, 0)
                  + binding("ns", "waits", 1, "paris")));
      AtomicBoolean asking = new AtomicBoolean(true);
      CompletableFuture<Integer> answered =
          CompletableFuture.supplyAsync(() -> ask(berth, asking), work -> new Thread(work).start());
      try {
        mount(Fleets.DENY_PARIS.replace("name ==", "nmae =="));
        awaitProblem(berth, "own.drl:4");
        assertThat(berth.get("/health").body())
            .isEqualTo("{\"status\":\"UP\",\"rules\":\"stale\"}");
        assertThat(berth.get("/metrics").body()).contains("berth_rules_stale 1.0");
        mount(LOOPING);
        awaitProblem(berth, "own.drl:1");
        mount(Fleets.DENY_PARIS.replace("closed", "shut"));
        Path cases = Files.writeString(rules.resolve("own.test.yaml"), FAILING_CASE);
        awaitProblem(berth, "paris is open");
        assertThat(berth.get("/v1/bindings/ns/waits").body())
            .contains("Pending", "paris is closed");

        Files.delete(cases);
        mount(Fleets.DENY_PARIS.replace("\"paris\"", "\"oslo\""));
        eventually(() -> !berth.get("/v1/bindings/ns/waits").body().contains("Pending"));
        eventually(() -> !berth.get("/health").body().contains("stale"));
      } finally {
        asking.set(false);
      }
      assertThat(answered.join()).isPositive();
      assertThat(ok(berth.get("/v1/decisions?namespace=ns&name=waits")).findValuesAsText("rules"))
          .hasSize(2)
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void aFileThatKeepsItsSizeAndTimeIsReloaded() throws IOException, InterruptedException {
    Path file = Files.writeString(rules.resolve("own.drl"), Fleets.DENY_PARIS);
    try (TestServer berth = new TestServer(data, Settings.loopback(Tokens.NONE), List.of(rules))) {
      ok(berth.post("/v1/objects", cluster("paris", 9, 0) + binding("ns", "waits", 1, "")));
      Path twin =
          Files.writeString(data.resolve("twin"), Fleets.DENY_PARIS.replace("paris", "milan"));
      Files.setLastModifiedTime(twin, Files.getLastModifiedTime(file));
      Files.move(twin, file, StandardCopyOption.ATOMIC_MOVE);

      eventually(() -> berth.get("/v1/bindings/ns/waits").body().contains("Placed"));
    }
  }

  @Test
  void anEditWhileTheDiskIsFullServesAndItsWorkIsDoneLater()
      throws IOException, InterruptedException {
    mount(Fleets.DENY_PARIS);
    AtomicBoolean full = new AtomicBoolean();
    Queue<String> refused = new ConcurrentLinkedQueue<>();
    Queue<String> done = new ConcurrentLinkedQueue<>();
    ObjectStore disk = ObjectStore.open(data);
    InvocationHandler fillable =
        (proxy, method, arguments) -> {
          if (full.get() && List.of("commit", "reinterpret").contains(method.getName())) {
            refused.add(method.getName());
            throw new StoreException("the disk is full", null);
          }
          done.add(method.getName());
          return method.invoke(disk, arguments);
        };
    try (Service service =
        new Service(
            (ServedStore)
                Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {ServedStore.class}, fillable),
            RuleLoader.load(List.of(rules), List.of()),
            RuleWatch.Sources.of(List.of(rules), List.of(), Map.of()),
            TestServer.DEFAULTS)) {
      service.start(
          List.of(
              Source.of(
                  Requests.BODY,
                  new ByteArrayInputStream(
                      (cluster("paris", 9, 0) + binding("ns", "waits", 1, ""))
                          .getBytes(StandardCharsets.UTF_8)))));
      String before = service.loop().rules().hash();
      full.set(true);
      mount(Fleets.DENY_PARIS.replace("paris", "oslo"));
      eventually(
          () -> refused.contains("commit") && Collections.frequency(refused, "reinterpret") > 1);

      assertThat(service.loop().rules().hash()).isNotEqualTo(before);
      assertThat(service.rules().problems()).isEmpty();

      full.set(false);
      eventually(() -> done.contains("reinterpret"));
      eventually(
          () ->
              service.loop().state().bindings().values().stream()
                  .allMatch(each -> each.workload().running()));
    }
  }

  private static int ask(TestServer berth, AtomicBoolean asking) {
    int count = 0;
    while (asking.get()) {
      assertThat(
              ok(berth.post("/v1/schedule", binding("ns", "w" + count++, 1, "rome")))
                  .get("status")
                  .asText())
          .isEqualTo("Placed");
      LockSupport.parkNanos(50_000_000);
    }
    return count;
  }

  private static void awaitProblem(TestServer berth, String text) throws InterruptedException {
    eventually(() -> berth.service.rules().problems().toString().contains(text));
  }
}
