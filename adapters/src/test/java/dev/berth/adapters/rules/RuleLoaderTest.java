package dev.berth.adapters.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.model.Fleet;
import dev.berth.engine.model.ResourceType;
import dev.berth.engine.model.Workload;
import dev.berth.engine.model.WorkloadId;
import dev.berth.engine.rules.RuleException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleLoaderTest {
  private static final Workload WEB =
      Workload.builder(new WorkloadId("shop", "web"), new ResourceType("apps/v1", "Deployment"))
          .priority(3)
          .build();
  private static final Fleet FLEET = Fleet.of(List.of(), List.of(WEB), List.of());
  private static final String ECHO =
      "rule \"echo\" when $d : Data(table == \"teams\") $w : Workload() then verdicts.hold($w, \"%s\", $d); end";

  @TempDir Path folder;

  @Test
  void anEmptyFileOfABuiltInNameSwitchesItOff() throws IOException {
    assertThat(reasons()).containsExactly("its schedulePriority");

    write("nested/priority.drl", "");

    assertThat(reasons()).isEmpty();
  }

  @Test
  void hiddenFilesAndAnUnnamedLibraryAreLeftOut() throws IOException {
    write("..data/copy.drl", "not DRL");
    write(".backup.drl", "not DRL");
    write("library/spare.drl", "rule \"spare\" when Workload() then end");

    assertThat(RuleLoader.load(List.of(folder), List.of()).ruleNames()).doesNotContain("spare");
    assertThat(RuleLoader.load(List.of(folder), List.of("spare", "pack")).ruleNames())
        .contains("spare", "pack-clusters");
  }

  @Test
  void aFileSavedAsUtf16IsRead() throws IOException {
    write("priority.drl", "");
    Files.writeString(
        folder.resolve("ranks.drl"),
        "\uFEFFrule \"r\" when $w : Workload() then verdicts.hold($w, \"Zürich\"); end",
        StandardCharsets.UTF_16LE);

    assertThat(reasons()).containsExactly("Zürich");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {b: 1.10, a: no}            | teams[a]=no teams[b]=1.10
      [b, a, b]                   | teams[a]=a teams[b]=b
      - {name: a, caps: {cpu: 2}} | teams[a]={caps={cpu=2}, name=a}
      a: [x, y]                   | teams[a]=[x, y]
      {}                | ''
      """)
  void dataKeepsItsText(String yaml, String facts) throws IOException {
    write("priority.drl", "");
    write("ranks.drl", ECHO);
    write("teams.data.yaml", yaml);

    assertThat(String.join(" ", reasons())).isEqualTo(facts);
  }

  @Test
  void editingDataChangesTheHash() throws IOException {
    write("teams.data.yaml", "a: 1");
    String before = RuleLoader.load(List.of(folder), List.of()).hash();
    write("teams.data.yaml", "a: 2");

    assertThat(RuleLoader.load(List.of(folder), List.of()).hash()).isNotEqualTo(before);
  }

  @Test
  void everyProblemOfRulesAndDataComesAtOnce() throws IOException {
    write("a.drl", ECHO);
    write("b.drl", "rule \"b\" when Cluster(regon == \"eu\") then end");
    write("team.data.yaml", "a: 1\na: 2");
    write("prices.data.yaml", "");
    Files.write(folder.resolve("c.drl"), new byte[] {'/', '/', (byte) 0xfc});

    assertThatThrownBy(this::reasons)
        .isInstanceOf(RuleException.class)
        .hasMessageContainingAll(
            "a.drl:1: needs the table teams, but no rules folder has teams.data.yaml; did you mean team?",
            "b.drl:1: rule \"b\": Cluster has no field regon",
            "c.drl: is not UTF-8",
            "prices.data.yaml: is empty",
            "team.data.yaml: a is a duplicate key");
  }

  @Test
  void aFolderThatIsNotThereIsNamed() {
    assertThatThrownBy(() -> RuleLoader.load(List.of(folder.resolve("absent")), List.of()))
        .hasMessageEndingWith("absent: no such file or folder");
  }

  @Test
  void inACheckoutTheBuiltInRulesAreReadWhereTheyLie() throws IOException {
    write("rules/core/new.drl", "rule \"added\" when Workload() then end");
    System.setProperty("berth.home", folder.toString());
    try {
      assertThat(RuleLoader.load(List.of(), List.of()).ruleNames()).containsExactly("added");
    } finally {
      System.clearProperty("berth.home");
    }
  }

  private List<String> reasons() {
    return RuleLoader.load(List.of(folder), List.of()).evaluate(FLEET).on(WEB).stream()
        .map(verdict -> verdict.reason().text())
        .sorted()
        .toList();
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }
}
