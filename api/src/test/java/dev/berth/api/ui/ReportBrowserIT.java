package dev.berth.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The files of {@code -o html}, opened from disk. {@code .ci/browser} runs this. */
class ReportBrowserIT {
  private static Browser browser;

  @TempDir Path folder;

  @BeforeAll
  static void startBrowser() throws IOException {
    browser = Browser.shared();
  }

  @AfterEach
  void itFitsAPhoneLogsNoErrorAndFetchesNothing() throws IOException {
    browser.resize(375).open(browser.url()).has(".tiles").fitsItsWidth().resize(1366);
    assertThat(
            browser.script("return document.querySelectorAll('body script, img, main a').length"))
        .isEqualTo(0L);
    assertThat(browser.console()).isEmpty();
    assertThat(browser.requests())
        .isNotEmpty()
        .allMatch(url -> url.startsWith(report().toUri().toString()));
  }

  private Path report() {
    return folder.resolve("report.html");
  }

  private Browser open(Object... command) throws IOException {
    Cli run =
        Cli.run(
            Stream.concat(Stream.of(command), Stream.of("-f", Scene.FLEET, "-o", "html"))
                .toArray());
    assertThat(run.exitCode()).as(run.err()).isZero();
    return browser.open(Files.writeString(report(), run.out()).toUri()).has(".tiles");
  }

  @Test
  void aPlan() throws IOException {
    String digest = DigestUtils.sha256Hex(Files.readAllBytes(Scene.FLEET)).substring(0, 12);
    open("plan", "--rules", Scene.RULES)
        .sees(
            "3 bindings on 3 clusters, 2 pending",
            "Why work waits",
            "odd/" + Scene.MARKUP,
            Scene.REASON,
            "60% of 10",
            "Command berth plan --rules " + Scene.RULES,
            "Input " + Scene.FLEET + ", SHA-256 " + digest,
            "the built-in rules and " + Scene.RULES.resolve("odd.drl"))
        .click("Kept")
        .seesNo(Scene.REASON)
        .sees("shop/web Kept east×1");
    browser.open(browser.url()).sees("shop/web Kept").seesNo(Scene.REASON);
  }

  @Test
  void aRebalance() throws IOException {
    open("rebalance", "--goal", "place-pending")
        .sees("1 move and 2 starts in 2 waves", "odd/" + Scene.MARKUP, "east×1 → west×1")
        .has(".flow path")
        .click("Wave 2")
        .seesNo("shop/web")
        .sees("shop/batch-deployment");
  }

  @Test
  void whatADrainLeavesStaysAndDoesNotWait() throws IOException {
    open("rebalance", "--goal", "drain=east", "--max-moves", 0)
        .sees("work stays on east", "shop/web drain=east budget")
        .seesNo("Held back");
  }

  @Test
  void driftIsInAPlansHeadlineFigures(@TempDir Path rules) throws IOException {
    Files.writeString(
        rules.resolve("leave.drl"),
        "rule \"leave\" when $w : Workload(running) $c : Cluster() then verdicts.deny($w, $c, \"no\"); end");
    open("plan", "--rules", rules).sees("Kept 0 left unchanged Adrift 1 kept, in breach");
  }

  @Test
  void aDrill() throws IOException {
    open("drill", "--lose", "region")
        .sees(
            "The fleet survives each of 2 losses",
            "<img src=x onerror=alert(1)>",
            "shop/web Moved");
  }

  @Test
  void aReplay() throws IOException {
    String jobs = "name,team,submitted,seconds,cpu\nfirst,a,0,90,1\n\"%s\",b,30,60,1000";
    Path trace =
        Files.writeString(
            folder.resolve("jobs.csv"), jobs.formatted(Scene.MARKUP.replace("\"", "\"\"")));
    open("simulate", "--trace", trace, "--against-solver", "karmada")
        .sees("None of 2 jobs would run", "cpu in use", "Waits by team", "default/" + Scene.MARKUP)
        .has(".timeline .tight polyline");
    String rows =
        "return [...document.querySelectorAll('tr:has([data-title=Team]):has([data-title=Under])')]"
            + ".map((row) => row.cells[0].innerText + ' ' + row.cells[1].innerText)";
    assertThat(browser.resize(375).script(rows))
        .isEqualTo(List.of("a built-in rules", "a karmada", "b built-in rules", "b karmada"));
  }

  @Test
  void aChangeOfRules() throws IOException {
    open("rules", "diff", "--to", Scene.RULES)
        .sees(
            "The new rules change 1 of 3 bindings",
            "Newly pending 1",
            "odd/" + Scene.MARKUP,
            Scene.REASON,
            "nothing-odd",
            "the built-in rules New rules hash");
  }

  @Test
  void aLargeResultIsPackedPagedAndSearched() throws IOException {
    String binding =
        """
        {"apiVersion": "work.karmada.io/v1alpha2", "kind": "ResourceBinding", "metadata": {"namespace": "bulk", "name": "né%d-%s"},
         "spec": {"resource": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "n%1$d"}, "placement": {}}}
        """;
    Path many =
        Files.writeString(
            folder.resolve("many.json"),
            IntStream.range(0, 4000)
                .mapToObj(at -> binding.formatted(at, "x".repeat(200)))
                .collect(Collectors.joining()));
    open("plan", "-f", many)
        .sees("1–12 of 4,003")
        .click("Next")
        .sees("13–24 of 4,003")
        .enter("input[type=search]", "né3999-")
        .sees("bulk/né3999-")
        .seesNo("of 4,003");
    assertThat(Files.size(report())).isLessThan(500_000);
  }
}
