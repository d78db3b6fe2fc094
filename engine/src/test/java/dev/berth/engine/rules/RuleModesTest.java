package dev.berth.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.engine.verdict.Enforcement;
import dev.berth.engine.verdict.RuleMode;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RuleModesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          @enforcement("audit")                     | warn, soft or enforced, not "audit"
          @enforcement                              | once, with one value
          @enforcement("warn") @enforcement("soft") | once, with one value
          @penalty(2)                               | @penalty needs @enforcement("soft")
          @enforcement("soft") @penalty(-1)         | a penalty is a number from 0.000001 to 1e15, not "-1"
          @enforcement("soft") @penalty("NaN")      | not "NaN"
          """)
  void aBadAnnotationIsAnError(String annotations, String message) {
    assertThatThrownBy(() -> Books.of("rule \"r\" " + annotations + " when Workload() then end"))
        .isInstanceOf(RuleException.class)
        .hasMessageContaining("0.drl:1: rule \"r\"")
        .hasMessageContaining(message);
  }

  private static RuleBook book() {
    return Books.of(
        """
        declare Seen end
        rule "priced" @enforcement("warn") @penalty(2.5)
        when $w : Workload() then verdicts.pin($w, "no"); end
        rule "plain" when $w : Workload() then verdicts.stay($w, "no"); end
        rule "urgent" when $w : Workload() then verdicts.prioritize($w, 1, "no"); end
        rule "inserts" when Cluster() then insert(new Seen()); end
        """);
  }

  @Test
  void anOverrideKeepsTheRulesOwnPenaltyAndChangesTheHash() {
    RuleBook soft = book().withModes(Map.of("priced", RuleMode.parse("soft", null)));

    assertThat(book().mode("priced").enforcement()).isEqualTo(Enforcement.WARN);
    assertThat(soft.mode("priced")).isEqualTo(new RuleMode(Enforcement.SOFT, 2.5));
    assertThat(soft.hash()).isNotEqualTo(book().hash());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          plian   | warn |   | there is no rule "plian"; did you mean plain?
          plain   | soft |   | a soft rule needs a penalty
          urgent  | soft | 1 | verdicts.prioritize cannot be soft
          inserts | warn |   | it changes the facts that other rules read
          """)
  void aModeThatARuleCannotHaveIsRefused(String rule, String mode, String penalty, String message) {
    assertThatThrownBy(() -> book().withModes(Map.of(rule, RuleMode.parse(mode, penalty))))
        .isInstanceOf(RuleException.class)
        .hasMessageContaining(message);
  }
}
