package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Berth;
import dev.berth.api.Cli;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Element;

class TestCommandTest {
  private static final String RULE = "production-stays-on-production";

  @TempDir Path folder;
  private Path cases;

  @BeforeEach
  void startFromTheStarter() {
    assertThat(Cli.run("rules", "init", folder).exitCode()).isZero();
    cases = folder.resolve("production.test.yaml");
  }

  @ParameterizedTest(name = "expect: {0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      web: Pending                                | expected: Pending
      web: {clusters: [staging]}                  | because:  staging: needs env=production, found staging [production-stays-on-production]
      web: {clusters: {live: 2}}                  | actual:   Placed on live:3
      web: {within: [staging]}                    | expected: on some of staging
      web: {spread: {by: cluster, atLeast: 2}}    | by cluster {live=3}
      web: {spread: {by: cluster, maxPercent: 99}} | at most 99% in one
      web: {spread: {by: zone, atMost: 5}}        | in no zone
      web: {denied: {live: cluster-affinity}}     | expected: kept off live by cluster-affinity
      web: {denied: {staging: cluster-affinity}}  | actual:   kept off staging by production-stays-on-production
      web: {blockedBy: production-stays-on-production} | actual:   Placed on live:3
      web: {breaches: [cluster-affinity]}         | actual:   in breach of no rule
      wbe: Placed                                 | the fleet has no workload "wbe"; did you mean web?
      web: {within: [live, stagign]}              | there is no cluster "stagign"; did you mean staging?
      web: {denied: {staging: no-such}}           | there is no rule "no-such"
      web: {cluster: [live]}                      | cluster is not known; did you mean clusters?
      web: Placd                                  | must be one of placed
      web: {}                                     | must expect something
      web: {spread: {by: zone}}                   | needs atLeast
      ''                                          | must name at least one workload
      """)
  void aWrongOrEmptyExpectationFails(String expect, String message) throws IOException {
    writeCase("{labels: {env: production}, replicas: 3}", expect);

    Cli result = test();

    assertThat(result.out()).contains("production.test.yaml:3", message);
    assertThat(result.exitCode()).isEqualTo(1);
  }

  @Test
  void aSlipInTheFleetFailsTheCase() throws IOException {
    writeCase(
        "{labels: {env: production}, placement: {clusterAfinity: {clusterNames: [live]}}}",
        "web: Placed");

    assertThat(test().out()).contains("FAIL", "did you mean clusterAffinity?");
  }

  @Test
  void casesThatFireNoneOfTheRulesFail() throws IOException {
    writeCase("{labels: {env: prod}}", "web: Placed");

    Cli result = test();

    assertThat(result.out())
        .contains("no case fires any of its rules", "rule \"" + RULE + "\": no case fires it");
    assertThat(result.exitCode()).isEqualTo(1);
  }

  @Test
  void oneUnfiredRuleAmongOthersFailsOnlyWhenStrict() throws IOException {
    Files.writeString(folder.resolve("idle.drl"), "rule \"idle\" when Quota() then end");

    assertThat(test().out())
        .contains("idle.drl:1: rule \"idle\": no case fires it", "1 of 2 rules fired");
    assertThat(test().exitCode()).isZero();
    assertThat(Cli.run("rules", "test", folder, "--strict").exitCode()).isEqualTo(1);
  }

  @Test
  void noTestsIsAFailure() throws IOException {
    Files.writeString(cases, "cases: []");
    assertThat(test().out()).contains("must list at least one case");

    Files.delete(cases);
    assertThat(test().out()).contains("has no tests");
    assertThat(test().exitCode()).isEqualTo(1);
  }

  @Test
  void aManifestCaseShowsWhatTheRulesSaid() throws IOException {
    Files.writeString(
        folder.resolve("pod.test.yaml"),
        """
        cases:
          - name: a Pod
            manifest: {apiVersion: v1, kind: Pod, spec: {containers: [{name: a, resources: {requests: {cpu: 2}}}]}}
            expect: {replicas: 1, requests: {cpu: 1}}
        """);

    assertThat(test().out())
        .contains("expected: [cpu=1]", "actual:   [cpu=2]", "2 passed, 1 failed");
  }

  @Test
  void junitXmlHoldsTheFailureWhateverItsName() throws Exception {
    writeCase("{labels: {env: production}}", "web: Pending");
    Files.writeString(cases, Files.readString(cases).replace("one case", "\"<a> & \\e\""));
    Path report = folder.resolve("reports/junit.xml");

    Cli.run("rules", "test", folder, "--junit", report);

    Element suites =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(report.toFile())
            .getDocumentElement();
    Element only = (Element) suites.getElementsByTagName("testcase").item(0);
    assertThat(List.of(suites.getAttribute("tests"), suites.getAttribute("failures")))
        .containsExactly("1", "1");
    assertThat(only.getAttribute("name")).startsWith("<a> & ");
    assertThat(only.getTextContent()).contains("expected: Pending");
  }

  @Test
  void watchingRunsAgainAfterAnEdit() throws Exception {
    BlockingQueue<String> printed = new LinkedBlockingQueue<>();
    ByteArrayOutputStream out =
        new ByteArrayOutputStream() {
          @Override
          public void flush() {
            printed.add(toString(StandardCharsets.UTF_8));
          }
        };
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(), out, new PrintWriter(Writer.nullWriter()), false, false);
    Thread watcher =
        new Thread(() -> Berth.run(terminal, "rules", "test", "--watch", folder.toString()));
    watcher.start();
    try {
      assertThat(printed.poll(2, TimeUnit.MINUTES)).contains("2 passed");
      writeCase("{labels: {env: production}}", "web: Pending");
      assertThat(printed.poll(2, TimeUnit.MINUTES)).contains("0 passed, 1 failed");
    } finally {
      watcher.interrupt();
      watcher.join();
    }
  }

  @Test
  void initNeverOverwrites() throws IOException {
    Files.writeString(cases, "mine");

    assertThat(Cli.run("rules", "init", folder).exitCode()).isEqualTo(2);
    assertThat(cases).hasContent("mine");
  }

  private Cli test() {
    return Cli.run("rules", "test", folder);
  }

  private void writeCase(String workload, String expect) throws IOException {
    Files.writeString(
        cases,
        """
        clusters: {live: {labels: {env: production}}, staging: {labels: {env: staging}}}
        cases:
          - name: one case
            workloads: {shop/web: %s}
            expect: {%s}
        """
            .formatted(workload, expect));
  }
}
