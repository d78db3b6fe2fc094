package dev.berth.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.needs.NeedsVerdicts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class RuleSetTest {
  private static final RuleSet SHIPPED =
      RuleSet.shipped(
          List.of(
              file("rules/core/a.drl", "core-a"),
              file("rules/core/b.drl", "core-b"),
              file("rules/library/extra.drl", "extra"),
              new RuleFile(
                  "rules/workloads/kinds.drl", "rule \"kinds\" when Template() then end")));

  private final List<String> compiled = new ArrayList<>();
  private final RuleCache entries = RuleCache.inMemory();
  private final RuleCache cache =
      new RuleCache() {
        @Override
        public Optional<byte[]> get(String key) {
          return entries.get(key);
        }

        @Override
        public void put(String key, byte[] bytes) {
          Compiled.fromBytes(bytes)
              .orElseThrow()
              .rules()
              .forEach(rule -> compiled.add(rule.name()));
          entries.put(key, bytes);
        }
      };

  @Test
  void aFileOfTheSameNameTakesTheBuiltInOnesPlace() {
    RuleBook book =
        RuleBook.compile(
            SHIPPED.plus(
                List.of(
                    new RuleFile(
                        "mine/b.drl", "rule \"core-b\" when then end rule \"my-b\" when then end"),
                    file("mine/c.drl", "my-c"))),
            cache);

    assertThat(book.rules())
        .extracting(rule -> rule.name() + " " + rule.builtIn())
        .containsExactly("core-a true", "core-b true", "my-b true", "kinds true", "my-c false");
  }

  @Test
  void twoOfTheUsersFilesOfOneNameBothCount() {
    RuleSet files =
        SHIPPED.plus(
            List.of(
                file("red/policy.drl", "red"),
                file("blue/policy.drl", "blue"),
                file("copy/policy.drl", "red")));

    assertThat(RuleBook.compile(files, cache).ruleNames()).endsWith("red", "blue");
  }

  @Test
  void theLibraryIsOffUntilNamed() {
    assertThat(RuleBook.compile(SHIPPED, cache).ruleNames()).doesNotContain("extra");
    assertThat(RuleBook.compile(SHIPPED.switchOn(List.of("extra")), cache).ruleNames())
        .contains("extra");
    assertThatThrownBy(() -> SHIPPED.switchOn(List.of("extar")))
        .hasMessageContaining("did you mean extra?");
  }

  @Test
  void theUsersOwnFileIsOnThoughTheLibraryHasOneOfItsName() {
    RuleSet files = SHIPPED.plus(List.of(file("mine/extra.drl", "my-extra")));

    assertThat(RuleBook.compile(files, cache).ruleNames()).contains("my-extra");
    assertThatThrownBy(() -> RuleBook.compile(files.switchOn(List.of("extra")), cache))
        .hasMessageContaining("would switch off extra");
  }

  @Test
  void onlyWhatIsNewAndNeededIsCompiled() {
    RuleBook first = RuleBook.compile(SHIPPED.plus(List.of(file("mine.drl", "before"))), cache);
    RuleBook edited = RuleBook.compile(SHIPPED.plus(List.of(file("mine.drl", "after"))), cache);
    assertThat(compiled).containsExactly("core-a", "core-b", "before", "after");
    assertThat(edited.hash()).isNotEqualTo(first.hash());

    edited.interpret(List.of(), new NeedsVerdicts());

    assertThat(compiled).containsExactly("core-a", "core-b", "before", "after", "kinds");
  }

  @Test
  void anEntryThatMakesNoSenseIsCompiledAgain() {
    SHIPPED
        .units(Set.of(RuleSet.Role.CORE))
        .forEach(unit -> entries.put(unit.key(), new byte[] {1, 2, 3}));

    assertThat(RuleBook.compile(SHIPPED, cache).ruleNames()).startsWith("core-a", "core-b");
  }

  private static RuleFile file(String path, String rule) {
    return new RuleFile(path, "rule \"" + rule + "\" when Workload() then end");
  }
}
