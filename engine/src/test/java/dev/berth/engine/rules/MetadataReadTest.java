package dev.berth.engine.rules;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MetadataReadTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      quoteCharacter = '`',
      textBlock =
          """
      $w : Workload(labels["tier"] == "gold")                              # the label tier
      Workload((replicas > 1 || this.annotations['owner'] != null))        # the annotation owner
      $w : Workload() Cluster(labels["zone"] == $w.labels["home"])         # the label home
      $w : Workload() then $w.labels().get("a/b"); $w.listed("c")          # the label a/b,the annotation c
      then verdicts.limit(Workloads.all().withLabel("team", "x"))          # the label team
      $w : Workload(hasProperty("a")) Cluster(number("b") > $w.number("c")) # the label a,the label c
      $d : Data(number("a") > 1) Workload(version("b") > $d.version("c"))  # the label b
      Workload(labels[$data.key] != null)                                  # workloads' labels
      Workload(labels["a" + $b] != null)                                   # workloads' labels
      function boolean f(Workload w) { return w.labelOrUnset("x") != ""; } # the label x
      function boolean f(Workload w, Cluster c) { c.labels().get("x"); }   #
      $w : Workload() $c : Cluster(labels["x"] != null) then $c.labelOrUnset("x") #
      Workload() then Clusters.labelled("a", "b"); deny("its labels")      #
      Workload() /* labels["a"] */ Template(annotations["b"] != null)      #
      """)
  void findsWhatIsReadOfWorkloadsAndOfNothingElse(String text, String expected) {
    assertThat(MetadataRead.in(new RuleFile("a.drl", text)))
        .map(read -> read.toString().replace("a.drl:1 reads ", ""))
        .containsExactly(expected == null ? new String[0] : expected.split(",", -1));
  }
}
