package dev.berth.api.live;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The sources say what Berth reads, so a kind that is added there has to be added to the role. */
class ShippedRoleTest {
  private final List<JsonNode> rules = new ArrayList<>();

  ShippedRoleTest() throws IOException {
    new YAMLMapper()
            .readerFor(JsonNode.class)
            .<JsonNode>readValues(Plane.read(Cli.PROJECT.resolve("deploy/karmada/rbac.yaml")))
            .readAll()
            .stream()
            .filter(each -> each.path("kind").asText().equals("ClusterRole"))
            .forEach(role -> role.path("rules").forEach(rules::add));
  }

  private boolean mayRead(String group, String plural) {
    return Stream.of("list", "watch")
        .allMatch(
            verb ->
                rules.stream()
                    .anyMatch(
                        rule ->
                            has(rule, "apiGroups", group)
                                && has(rule, "resources", plural)
                                && has(rule, "verbs", verb)));
  }

  private static boolean has(JsonNode rule, String list, String wanted) {
    return rule.path(list)
        .valueStream()
        .map(JsonNode::asText)
        .anyMatch(each -> each.equals(wanted) || each.equals("*"));
  }

  private static Stream<MatchResult> found(String folder, String suffix, String pattern)
      throws IOException {
    try (Stream<Path> files = Files.walk(Cli.PROJECT.resolve(folder))) {
      return files.filter(each -> each.toString().endsWith(suffix)).toList().stream()
          .flatMap(each -> Pattern.compile(pattern).matcher(Plane.read(each)).results());
    }
  }

  @Test
  void itReadsEveryKindThatTheSourcesName() throws IOException {
    String kindAndPlural = "\\s*\"\\w+\",\\s*\"(\\w+)\"\\)";
    List<List<String>> kinds = new ArrayList<>();
    for (String folder : List.of("adapters/src/main", "api/src/main")) {
      found(folder, ".java", "new ApiResource\\(\\s*\"([^\"/]*)/?v[^\"/]*\"," + kindAndPlural)
          .forEach(each -> kinds.add(List.of(each.group(1), each.group(2))));
      found(folder, ".java", "\\bpolicy\\(" + kindAndPlural)
          .forEach(each -> kinds.add(List.of("policy.karmada.io", each.group(1))));
    }
    // Events are only written, Leases have a Role of their own, and Secrets are the operator's to
    // grant.
    kinds.removeIf(each -> List.of("events", "leases", "secrets").contains(each.get(1)));

    assertThat(kinds)
        .contains(List.of("", "limitranges"), List.of("policy.karmada.io", "clustertaintpolicies"))
        .allMatch(each -> mayRead(each.get(0), each.get(1)));
  }

  @Test
  void itReadsEveryGroupThatTheWorkloadRulesKnow() throws IOException {
    List<String> groups =
        Stream.concat(
                found("rules/workloads", ".drl", "\"([a-z0-9.-]+)/v\\d"),
                found("rules/workloads", ".drl", "apiVersion matches \"([^/\"]+)/"))
            .map(each -> each.group(1))
            .toList();
    List<String> granted =
        rules.stream()
            .flatMap(rule -> rule.path("apiGroups").valueStream())
            .map(JsonNode::asText)
            .filter(group -> mayRead(group, "*"))
            .toList();

    assertThat(groups)
        .contains("apps", "monitoring[.]coreos[.]com")
        .allMatch(pattern -> granted.stream().anyMatch(group -> group.matches(pattern)));
  }

  @Test
  void itReadsNamespacesAndNoSecret() {
    assertThat(mayRead("", "namespaces")).isTrue();
    assertThat(mayRead("", "secrets")).isFalse();
  }
}
