package dev.berth.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompilerMessagesTest {
  private static final String RULE =
      """
      rule "r"
      when
          $w : Workload(%s)
          $c : Cluster()
      then
          %s
      end
      """;

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      lables["a"] == "b"              | Workload has no field lables; did you mean labels?
      needs.replcas > 1               | Needs has no field replcas; did you mean replicas?
      name == web                     | text needs quotes: "web"
      name == $x.name                 | no pattern names $x
      labels["a"] = "b"               | compare with ==
      labels["a"] == "b               | a " is not closed
      labels["a"] == “b”              | straight quotes
      (replicas > 1                   | a ( is not closed
      labels["tier"] > 3              | a label or annotation is text
      placement.strategy == "DYNAMIC" | such as Strategy.DYNAMIC
      requests["cpu"] > 2             | amount("cpu")
      version("needs") == "1.29" | a version never equals text
      created.isBefore(java.time.Instant.now()) | may not use the clock (Instant.now)
      """)
  void aMistakeInAConditionIsNamedAtItsLine(String condition, String message) {
    assertOneProblem(RULE.formatted(condition, ""), 3, message);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      verdicts.denny($w, $c, "x");              | no verdict denny; did you mean deny?
      verdicts.deny($w, $c);                    | deny takes (Subject subject, Cluster cluster, String reason), not (Workload, Cluster)
      verdicts.deny($w, $c, "x")                | a ; is missing
      verdicts.hold($w, $w.getName());          | did you mean name?
      verdicts.hold($w, $w.name);               | write name() with brackets
      verdicts.spread($w, REGON, 2, 0, "x");    | did you mean REGION?
      new java.io.File("x").exists();           | may not use files (new File)
      new java.net.Socket();                    | may not use the network
      new ProcessBuilder();                     | may not use processes
      java.util.function.LongSupplier t = System::nanoTime; | may not use the clock
      $w.getClass().getMethods();               | may not use reflection
      Math.random();                            | may not use random numbers
      """)
  void aMistakeInAConsequenceIsNamedAtItsLine(String statement, String message) {
    assertOneProblem(RULE.formatted("", statement), 6, message);
  }

  @Test
  void everyMistakeOfEveryRuleAndFileIsReportedOnce() {
    String first =
        """
        rule "a"
        when
            $w : Workload(replcas > 1,
                          prioirty > 2)
            $c : Clustr()
        then
            verdicts.deny($w, $c, "follows from the misspelt fact");
            // a comment
            verdicts.hold($w,
                $w.nmae());
        end

        rule "b" when not Cluster(regon == "eu") then end
        """;

    assertThat(problemsOf(first, "\r\nrule \"c\" when Workload() then verdicts.hold(); end"))
        .extracting(problem -> problem.file() + ":" + problem.line() + " " + problem.rule())
        .containsExactly(
            "0.drl:3 a", "0.drl:4 a", "0.drl:5 a", "0.drl:10 a", "0.drl:13 b", "1.drl:2 c");
  }

  @Test
  void aSyntaxErrorHidesNoMistakeOfAnotherRule() {
    String text =
        RULE.formatted("replicas = 1", "")
            + RULE.formatted("replcas > 1", "").replace("\"r\"", "\"s\"");

    assertThat(problemsOf(text)).extracting(RuleProblem::line).containsExactly(3, 10);
  }

  @Test
  void aRuleWithoutItsEndIsBlamedAndNotTheNext() {
    String unended = RULE.formatted("", "").replace("end\n", "");

    assertOneProblem(
        unended + RULE.formatted("", "verdicts.hold($w, \"x\");").replace("\"r\"", "\"s\""),
        1,
        "it has no end");
  }

  @Test
  void aFunctionAndAnAttributeAreCheckedToo() {
    assertOneProblem(
        "function boolean f() {\n  return new java.io.File(\"a\").exists();\n}",
        2,
        "may not use files");
    assertOneProblem(
        "rule \"r\"\n  timer (int: 1s)\nwhen Workload() then end", 2, "may not use the clock");
  }

  @Test
  void twoRulesCannotShareAName() {
    assertThat(problemsOf(RULE.formatted("", ""), "\n" + RULE.formatted("running", "")))
        .containsExactly(
            new RuleProblem("1.drl", 2, "r", "there is already a rule of this name at 0.drl:1"));
  }

  private static void assertOneProblem(String text, int line, String message) {
    List<RuleProblem> problems = problemsOf(text);

    assertThat(problems).extracting(RuleProblem::line).containsExactly(line);
    assertThat(problems.get(0).toString())
        .startsWith("0.drl:")
        .contains(message)
        .doesNotContain("Lambda", ".java", "berthrules");
  }

  private static List<RuleProblem> problemsOf(String... texts) {
    return org.junit.jupiter.api.Assertions.assertThrows(RuleException.class, () -> Books.of(texts))
        .problems();
  }
}
