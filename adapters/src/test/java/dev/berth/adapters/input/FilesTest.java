package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.bytes;
import static dev.berth.adapters.input.Inputs.cluster;
import static dev.berth.adapters.input.Inputs.clusterPolicy;
import static dev.berth.adapters.input.Inputs.file;
import static dev.berth.adapters.input.Inputs.object;
import static dev.berth.adapters.input.Inputs.problems;
import static dev.berth.adapters.input.Inputs.read;
import static dev.berth.adapters.input.Inputs.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.engine.model.Cluster;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
  private static final String HEAD =
      "apiVersion: cluster.karmada.io/v1alpha1\nkind: Cluster\nmetadata:\n  name: paris\n";
  private static final String SECRET = "hunter2";

  @ParameterizedTest
  @ValueSource(strings = {"replicas", "patches", "namespace"})
  void refusesAKustomizationThatRewritesItsManifests(String field) {
    assertThat(
            problems(
                file("prod/kustomization.yaml", "{resources: [a], " + field + ": x}"),
                file("prod/a.yaml", cluster("paris"))))
        .singleElement()
        .asString()
        .contains("prod/kustomization.yaml", field, "kustomize build");
  }

  @Test
  void walksFoldersAndPassesOverWhatIsNoManifest(@TempDir Path folder) throws IOException {
    write(folder.resolve("a/b/paris.YML"), cluster("paris"));
    write(folder.resolve(".github/ci.yaml"), "on: [");
    write(folder.resolve("notes.txt"), "on: [");
    write(folder.resolve("Chart.yaml"), "apiVersion: v2\nname: shop");
    write(folder.resolve("kustomization.yaml"), "resources: [a]");
    write(folder.resolve("rules/prices.data.yaml"), "paris: 3");
    Files.createSymbolicLink(folder.resolve("a/loop"), folder);

    Snapshot snapshot = read(Source.of(folder), Source.of(folder.resolve("a/b/paris.YML")));

    assertThat(snapshot.fleet().clusters()).hasSize(1);
    assertThat(snapshot.warnings())
        .satisfiesExactly(
            each -> assertThat(each).contains("kustomize build"),
            each -> assertThat(each).contains("Chart.yaml: skipped"));
    assertThat(problems(Source.of(folder.resolve("Chart.yaml"))))
        .anyMatch(each -> each.endsWith("kind: is required"));
    assertThat(problems(Source.of(folder.resolve("gone.yaml"))))
        .singleElement()
        .asString()
        .endsWith("gone.yaml: no such file or folder");
  }

  @Test
  void warnsOfTheEmptyFileThatAFailedExportLeaves() {
    assertThat(read("").warnings()).containsExactly("in.yaml has no object in it");
  }

  @Test
  void labelsKeepTheirTextAndMergedKeysYieldToWrittenOnes() {
    Cluster paris =
        read(HEAD
                + "  annotations: &common {a: 1.10, b: 007, c: x}\n  labels:\n    c: no\n    <<: *common\n    d: 12e4\n    e:\n")
            .fleet()
            .clusters()
            .get(0);

    assertThat(paris.labels())
        .isEqualTo(Map.of("a", "1.10", "b", "007", "c", "no", "d", "12e4", "e", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"items\": [{\"metadata\": {\"name\": \"a\"}}], \"kind\": \"ClusterList\", \"apiVersion\": \"cluster.karmada.io/v1alpha1\"}",
        "{kind: List, items: [{kind: List, items: [CLUSTER, null]}, {kind: List, items: }]}",
        "[CLUSTER]",
        "shared: &all [CLUSTER]\nitems: *all\nkind: List",
        "items: &all\n- CLUSTER\nkind: List"
      })
  void opensEveryFormOfList(String list) {
    assertThat(read(list.replace("CLUSTER", cluster("a"))).fleet().clusters())
        .map(Cluster::name)
        .containsExactly("a");
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of(
            HEAD + "  labels: {}\n  labels: {}",
            "in.yaml, Cluster paris, metadata.labels: is a duplicate key, written again on line 6"),
        Arguments.of(HEAD + HEAD, "is a --- missing between two objects?"),
        Arguments.of(
            "{\"kind\": \"List\", \"items\": [], \"items\": []}", "items: is a duplicate key"),
        Arguments.of(
            HEAD + "---\n" + HEAD,
            "is a duplicate object: it is in in.yaml at line 1, and again in in.yaml at line 6"),
        Arguments.of(HEAD + "\tlabels: {}", "a tab"),
        Arguments.of(
            HEAD + " labels: {}", "line 5, column 2: not valid YAML: check the indentation"),
        Arguments.of(HEAD + "spec:\n  region: {{ .Values.region }}", "helm template"),
        Arguments.of("```yaml\n" + HEAD, "Markdown fence"),
        Arguments.of(HEAD.replace("Cluster", "MemberCluster"), "v1alpha1 Cluster?"),
        Arguments.of(HEAD + "spec: *gone", "has no anchor"),
        Arguments.of(HEAD + "\0spec: {}", "line 5: has the control character U+0000"),
        Arguments.of(
            HEAD.replace("  name: paris\n", ""), "Cluster at line 1, metadata.name: is required"),
        Arguments.of(HEAD.replace("apiVersion", "apiversion"), "did you mean apiVersion?"),
        Arguments.of("{\"items\": [{\"kind\": \"Clu", "the file may be cut short"),
        Arguments.of("kind: List\nitems: {}", "items: must be a list"),
        Arguments.of("Error from server (Forbidden)", "is not a Kubernetes object"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("mistakes")
  void namesTheCause(String text, String cause) {
    assertThat(problems(text)).anySatisfy(problem -> assertThat(problem).contains(cause));
  }

  @Test
  void namesABadEncodingAndADamagedArchive() {
    assertThat(
            problems(
                bytes("a.yaml", "# café\na: b".getBytes(StandardCharsets.ISO_8859_1)),
                bytes("b.gz", new byte[] {0x1f, (byte) 0x8b, 8, 0})))
        .containsExactly(
            "a.yaml: is not UTF-8 or UTF-16 text; save it in the UTF-8 encoding",
            "b.gz: is a damaged or unfinished gzip file");
  }

  @Test
  void asksForUtf8WhereUtf16HasNoByteOrderMark() {
    assertThat(problems(bytes("a.yaml", HEAD.getBytes(StandardCharsets.UTF_16LE))))
        .singleElement()
        .asString()
        .contains("a.yaml", "save it in the UTF-8 encoding");
  }

  @Test
  void refusesInputPastALimit() {
    String laughs =
        IntStream.range(1, 12)
            .mapToObj(i -> "l" + i + ": &l" + i + " [" + ("*l" + (i - 1) + ",").repeat(9) + "]\n")
            .collect(Collectors.joining());
    String chain =
        IntStream.range(1, 500)
            .mapToObj(i -> "l" + i + ": &l" + i + " [*l" + (i - 1) + "]\n")
            .collect(Collectors.joining());

    assertThat(problems("l0: &l0 x\n" + laughs))
        .singleElement()
        .asString()
        .contains("aliases expand past the limit");
    assertThat(problems("l0: &l0 x\n" + chain))
        .singleElement()
        .asString()
        .contains("nesting is deeper than the limit");
    assertThat(problems("[".repeat(100_000)))
        .singleElement()
        .asString()
        .contains("nesting is deeper than the limit");
    assertThat(problems("- ".repeat(100_000)))
        .singleElement()
        .asString()
        .contains("nesting is deeper than the limit");
    assertThat(problems(endless("a: ", "x")))
        .singleElement()
        .asString()
        .contains("larger than the limit of 32 MiB");
    assertThat(problems(endless("[", "1,"))).endsWith("stopped after too many problems");
  }

  @Test
  void aYamlListMayBeLargerThanSnakeYamlAllowsByDefault() {
    String note = "  annotations: {note: " + "é😀".repeat(400_000) + "}\n";
    String items =
        IntStream.range(0, 5)
            .mapToObj(i -> "-\n" + (HEAD.replace("paris", "c" + i) + note).indent(2))
            .collect(Collectors.joining());

    assertThat(read("items:\n" + items + "kind: List").fleet().clusters())
        .hasSize(5)
        .allMatch(each -> each.annotations().get("note").equals("é😀".repeat(400_000)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "*%s",
        "\"%s",
        "\"\\x%s\"",
        "\"\\%s\"",
        "@%s",
        "!%s!x y",
        "{%s",
        "'a' %s",
        "a: %s",
        "|%s",
        "a\n %s",
        "&%s[ x"
      })
  void anErrorNeverQuotesASecret(String value) {
    assertThat(
            problems(
                "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData:\n  password: "
                    + value.formatted(SECRET)))
        .isNotEmpty()
        .noneMatch(each -> each.contains("unter"));
    assertThat(
            problems(file("s.json", "{\"data\": {\"password\": " + value.formatted(SECRET) + "}}")))
        .isNotEmpty()
        .noneMatch(each -> each.contains("unter"));
  }

  @Test
  void aSecretsDataIsNotKept() {
    String copy =
        "annotations: {kubectl.kubernetes.io/last-applied-configuration: "
            + SECRET
            + ", example.com/token: "
            + SECRET
            + "}";
    Snapshot snapshot =
        read(
            clusterPolicy("p", "apiVersion: v1, kind: Secret", ""),
            object(
                "v1",
                "Secret",
                "s, " + copy,
                "data: {a: " + SECRET + "}, stringData: {b: " + SECRET + "}"));

    assertThat(snapshot.objects("v1", "Secret")).singleElement().asString().doesNotContain(SECRET);
    assertThat(workload(snapshot, "s-secret").annotations().values()).doesNotContain(SECRET);
  }

  private static Source endless(String start, String repeated) {
    byte[] block = repeated.repeat(4096).getBytes(StandardCharsets.UTF_8);
    Stream<InputStream> parts =
        Stream.concat(
                Stream.of(start.getBytes(StandardCharsets.UTF_8)),
                Stream.generate(() -> block).limit(20_000))
            .map(ByteArrayInputStream::new);
    return Source.of("endless", new SequenceInputStream(Collections.enumeration(parts.toList())));
  }

  private static void write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }
}
