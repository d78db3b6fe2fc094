package dev.berth.adapters.rules;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.rules.RuleFile;
import dev.berth.engine.rules.RuleProblem;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RuleLintTest {
  private static List<String> warnings(String annotations, String condition) {
    String text =
        """
        // labels["a"] < labels["b"], @note
        rule "r" %s
        when
            $w : Workload($most : labels["max-ms"]) $d : Data(table == "t") $now : Now()
            %s
        then verdicts.hold($w, "mail me@example.com if labels[a] < labels[b]"); end
        """
            .formatted(annotations, condition);
    return RuleExpressions.in(new RuleFile("r.drl", text)).stream()
        .flatMap(rule -> RuleLint.check(rule, List.of()).stream())
        .map(RuleProblem::toString)
        .toList();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Cluster(labels["ms"] > $w.labels["max-ms"])                    | write number("ms") or version("ms")
          Cluster(number("ms") > $most)                                  | write number("max-ms")
          Cluster(annotations.get("ms") <= "20")                         | write number("ms")
          Cluster(name != "a", labels["k8s"] >= "v1.29")                 | version("k8s")
          Cluster(number("ms") > $d.text("most"))                        | write number("most")
          Data(table == "t", text > "5")                                 | write number()
          eval($w.labels().get("ms").compareTo("20") > 0)                | write number("ms")
          Cluster(hasProperty("k8s"), number("k8s") < 1.29)              | write version("k8s")
          Cluster(number("example.com/kubeVersion") == 1.3)              | write version("example.com/kubeVersion")
          Cluster(Double.parseDouble(labels["cuda-version"]) < 12.10)    | write version("cuda-version")
          Now(isDuring("Sat 22-02"))                                     | is not a weekly window
          Now(isBetween("2026-12-01", "04/01/2027"))                     | "04/01/2027" is not a time
          Workload($now.hasRun(this, "2 hours"))                         | is not a duration
          """)
  void aSlipIsNamedAtItsLineWithWhatToWrite(String condition, String advice) {
    assertThat(warnings("", condition))
        .singleElement()
        .asString()
        .startsWith("r.drl:5: rule \"r\": ")
        .contains(advice);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Cluster(number(\"ms\") > $w.number(\"max-ms\"), labels[\"a\"] == $most)",
        "Cluster(version(\"k8s\") < \"1.29\", number(\"k8s.io/price\") < 1.20)",
        "Cluster(labels[\"expires\"] < \"2027-01-01\", name < $w.name)",
        "Cluster(labels[\"a\"].length() > 3, Integer.parseInt(labels[\"gpus\"]) > 3)",
        "Cluster(number(\"server\") > 1, number(\"k8s-nodes\") > 3)"
      })
  void whatIsMeantIsLeftAlone(String condition) {
    assertThat(warnings("@enforcement(\"soft\") @penalty(2.5)", condition)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          @severity("warn")                  | write @enforcement("warn")
          @enforcement("soft") @penality(2)  | @penality has no effect; did you mean penalty?
          """)
  void anUnknownAnnotationIsNamed(String annotations, String advice) {
    assertThat(warnings(annotations, "")).singleElement().asString().contains(":2:", advice);
  }
}
