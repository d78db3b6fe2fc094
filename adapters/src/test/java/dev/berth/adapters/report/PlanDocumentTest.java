package dev.berth.adapters.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.berth.engine.model.Share;
import dev.berth.engine.plan.Plan;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlanDocumentTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  private static byte[] bytes(Plan plan, Syntax syntax) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    syntax.write(PlanDocument.of(plan), out);
    return out.toByteArray();
  }

  @Test
  void hasThePublishedFields() throws IOException {
    String expected =
        """
        {"version": 1, "solver": "default", "seed": 0, "verified": true, "ending": "Complete",
         "summary": {"bindings": 3, "placed": 1, "kept": 1, "partial": 0, "pending": 1,
                     "suspended": 0, "gain": 1, "optimal": false, "gap": 1},
         "priorities": [{"priority": 10, "bindings": 1, "placed": 1, "oneAtATime": 0, "bound": 1},
                        {"priority": 0, "bindings": 1, "placed": 0, "oneAtATime": 0, "bound": 1}],
         "warnings": ["no policy selects shop/cache"],
         "clusters": [
           {"name": "dublin", "allocatable": {"cpu": "10", "memory": "7322118Mi"},
            "before": {"cpu": "2"}, "after": {"cpu": "4", "memory": "1Gi"}},
           {"name": "paris", "allocatable": {"cpu": "4"},
            "before": {"cpu": "1"}, "after": {"cpu": "5"}, "growth": {"cpu": "1"}}],
         "placements": [
           {"kind": "ResourceBinding", "namespace": "shop", "name": "api", "status": "Placed",
            "clusters": [{"name": "dublin", "replicas": 1}, {"name": "paris", "replicas": 3}],
            "before": [{"name": "paris", "replicas": 1}],
            "priority": 10, "difference": "paris is full", "dispatchSuspended": true},
           {"kind": "ResourceBinding", "namespace": "shop", "name": "old", "status": "Kept",
            "clusters": [{"name": "dublin", "replicas": 2}],
            "drift": [{"cluster": "dublin", "rule": "taints", "reason": "has taint gpu"}]},
           {"kind": "ResourceBinding", "namespace": "shop", "name": "train", "status": "Pending",
            "clusters": [], "reason": "needs 8 cpu; 6 is free", "rule": "capacity",
            "cause": "not enough cpu"}]}
        """;
    assertThat(JSON.readTree(bytes(Plans.varied(), Syntax.JSON)))
        .isEqualTo(JSON.readTree(expected));
  }

  @Test
  void theBaselineClaimsNoBound() throws IOException {
    Plan baseline = Plans.varied().toBuilder().verified(false).build();
    JsonNode document = JSON.readTree(bytes(baseline, Syntax.JSON));
    assertThat(document.get("verified").asBoolean(true)).isFalse();
    assertThat(document.toString()).doesNotContain("optimal", "bound", "gain");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"no", "1e3", "007", "null", "a: b", "# x", "two\nlines", "\"q\"", "Zürich 🚢"})
  void yamlSaysWhatJsonSays(String name) throws IOException {
    Plan plan = Plans.plan(List.of(Plans.placed(name, new Share(name, 1)))).build();
    JsonNode yaml = new YAMLMapper().readTree(bytes(plan, Syntax.YAML));
    assertThat(yaml).isEqualTo(JSON.readTree(bytes(plan, Syntax.JSON)));
    assertThat(yaml.at("/placements/0/name").textValue()).isEqualTo(name);
  }
}
