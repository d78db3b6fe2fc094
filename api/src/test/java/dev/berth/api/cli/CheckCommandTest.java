package dev.berth.api.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckCommandTest {
  private static final Path FLEET = Cli.PROJECT.resolve("samples/payments");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"rules", "rules/library", "benchmarks/rules"})
  void theShippedRulesHaveNoErrors(String shipped) {
    Cli result = Cli.run("rules", "check", "--strict", Cli.PROJECT.resolve(shipped));

    assertThat(result.exitCode()).as(result.out()).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rule \"mine\" when Cluster() then end",
        "package ours; rule 'mine' when Cluster() then end",
        "// rule \"node-capacity\"\nrule mine when Cluster() then end"
      })
  void aFileThatOnlySharesABuiltInFilesNameIsRefused(String rules) throws IOException {
    Files.writeString(folder.resolve("capacity.drl"), rules);

    Cli check = Cli.run("rules", "check", folder);
    Cli plan = Cli.run("plan", "--rules", folder, "-f", FLEET);

    assertThat(check.exitCode()).isEqualTo(1);
    assertThat(plan.exitCode()).isEqualTo(2);
    assertThat(plan.out()).isEmpty();
    assertThat(List.of(check.out(), plan.err()))
        .allSatisfy(
            said ->
                assertThat(said)
                    .contains(
                        "rules/core/capacity.drl",
                        "would switch off cluster-capacity, node-capacity",
                        "Rename"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "// Off.", "rule \"node-capacity\" when Cluster() then end"})
  void anEmptyFileOrAnEditedCopyReplacesABuiltInOne(String rules) throws IOException {
    Files.writeString(folder.resolve("capacity.drl"), rules);

    assertThat(Cli.run("plan", "--rules", folder, "-f", FLEET).exitCode()).isZero();
  }

  @Test
  void aNamesakeOfALibraryFileIsRefusedOnlyWhereThatPolicyIsAskedFor() throws IOException {
    Files.writeString(folder.resolve("pack.drl"), "rule \"mine\" when Cluster() then end");

    assertThat(Cli.run("rules", "check", folder).exitCode()).isZero();
    assertThat(Cli.run("plan", "--rules", folder, "-f", FLEET).exitCode()).isZero();
    Cli both = Cli.run("plan", "--rules", folder, "--library", "pack", "-f", FLEET);
    assertThat(both.exitCode()).isEqualTo(2);
    assertThat(both.err()).contains("rules/library/pack.drl");
  }

  @Test
  void aFolderWithNoRulesDoesNotPass() {
    assertThat(Cli.run("rules", "check", folder).exitCode()).isEqualTo(1);
    assertThat(Cli.run("rules", "check", folder.resolve("absent")).exitCode()).isEqualTo(2);
  }

  @Test
  void withAFleetItWarnsOfWhatMatchesNothing() throws IOException {
    Files.writeString(
        folder.resolve("a.drl"),
        """
        rule "slips"
        when
            $w : Workload(labels["team"] == "payment")
            $c : Cluster(labels["complaince"] != "pci", // labels["only-a-comment"]
                         $w.labels["team"] != null)
        then
            verdicts.spread($w, label("rack"), 2, 0, "racks");
        end
        """);

    Cli result = Cli.run("rules", "check", folder, "-f", FLEET);

    assertThat(
            result
                .out()
                .lines()
                .map(line -> line.replaceFirst(".*a\\.drl:(\\d): rule \"slips\"", "$1")))
        .containsExactly(
            "1: never fires on this fleet",
            "3: no workload has the label team=payment; its values are payments, shop",
            "4: no cluster has the label complaince; did you mean compliance?",
            "7: no cluster has the label rack",
            "1 rule in 1 file: no errors, 4 warnings");
    assertThat(result.exitCode()).isZero();
    assertThat(Cli.run("rules", "check", folder, "--strict", "-f", FLEET).exitCode()).isEqualTo(1);
  }

  @Test
  void aRuleThatThrowsFailsTheCheckAndGivesNoPlan() throws IOException {
    Files.writeString(
        folder.resolve("a.drl"),
        "rule \"priced\" when $c : Cluster(number(\"price\") > 1) then end");

    Cli checked = Cli.run("rules", "check", folder, "-f", FLEET);
    Cli planned = Cli.run("plan", "--rules", folder, "-f", FLEET);

    assertThat(checked.exitCode()).isEqualTo(1);
    assertThat(List.of(checked.out(), planned.err()))
        .allMatch(
            text ->
                text.contains(
                    "a.drl:1: rule \"priced\": failed: cluster dublin has no annotation or label price"));
    assertThat(planned.out()).isEmpty();
    assertThat(planned.exitCode()).isEqualTo(2);
  }
}
