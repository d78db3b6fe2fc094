package dev.berth.adapters.input;

import static dev.berth.adapters.input.Inputs.clusterPolicy;
import static dev.berth.adapters.input.Inputs.object;
import static dev.berth.adapters.input.Inputs.problems;
import static dev.berth.adapters.input.Inputs.read;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class NamesAndSizesTest {
  private static final String RBAC = "rbac.authorization.k8s.io/v1";

  static Stream<Arguments> names() {
    return Stream.of(
        Arguments.of("v1", "ConfigMap", "a.b-c", "a:b"),
        Arguments.of("v1", "ConfigMap", "a".repeat(253), "a".repeat(254)),
        Arguments.of("v1", "Secret", "0", "a..b"),
        Arguments.of("v1", "Service", "a".repeat(63), "a.b"),
        Arguments.of("v1", "Namespace", "a-b", "-"),
        Arguments.of("apps/v1", "Deployment", "web", "Web"),
        Arguments.of("apps/v1", "StatefulSet", "db", "db.main"),
        Arguments.of("batch/v1", "Job", "a".repeat(63), "a".repeat(64)),
        Arguments.of("batch/v1", "CronJob", "a".repeat(52), "a".repeat(53)),
        Arguments.of("cluster.karmada.io/v1alpha1", "Cluster", "a".repeat(48), "a".repeat(49)),
        Arguments.of(RBAC, "ClusterRole", "system:Kube Proxy", "a/b"),
        Arguments.of(RBAC, "Role", "...", ".."),
        Arguments.of(RBAC, "RoleBinding", "é", "50%"),
        Arguments.of("example.com/v1", "Role", "a", "a:b"));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("names")
  void eachKindHasItsOwnFormOfName(String apiVersion, String kind, String good, String bad) {
    assertThat(read(object(apiVersion, kind, "'" + good + "'", "")).warnings())
        .noneMatch(each -> each.contains("metadata.name"));
    assertThat(read(object(apiVersion, kind, "'" + bad + "'", "")).warnings())
        .anyMatch(each -> each.contains("metadata.name must"));
  }

  @Test
  void objectsThatAskForANameAreEachPlanned() {
    String unnamed = object("v1", "ConfigMap", "null, generateName: run-", "");

    Snapshot snapshot =
        read(
            clusterPolicy("p", "apiVersion: v1, kind: ConfigMap", ""),
            unnamed,
            unnamed,
            object("v1", "ConfigMap", "run-2", ""));

    assertThat(snapshot.fleet().workloads())
        .map(each -> each.id().name())
        .containsExactlyInAnyOrder("run-configmap", "run-2-configmap", "run-3-configmap");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{a: \"\\ud800\"}", "{\"\\udc00x\": b}", "{a: \"\\ude00\\ud83d\"}"})
  void halfOfASurrogatePairIsRefused(String data) {
    assertThat(problems(object("v1", "ConfigMap", "c", "data: " + data)))
        .singleElement()
        .asString()
        .contains("ConfigMap c, data", "half of a surrogate pair");
  }

  @Test
  void aliasesCountByTheirBytes() {
    assertThat(problems(copies(50_000, 100))).isEmpty();
    assertThat(problems(copies(50_000, 400))).singleElement().asString().contains("aliases expand");
    assertThat(problems(copies(1_000_000, 40))).singleElement().asString().contains("32 MiB");
  }

  private static String copies(int length, int count) {
    String first = "&a " + "x".repeat(length);
    return object("v1", "ConfigMap", "c", "parts: [" + first + ", *a".repeat(count) + "]");
  }

  @Test
  void anObjectsSizeIsInBytesAsStored() {
    assertThat(problems(object("v1", "ConfigMap", "c", "a: " + "語".repeat(11_200_000))))
        .singleElement()
        .asString()
        .contains("32 MiB");
  }

  @Test
  void tooManyObjectsEndTheReading() {
    String items = "{\"items\": [" + "{},".repeat(2_000_001) + "{}]}";

    assertThat(problems(Inputs.file("many.json", items), Inputs.file("next.yaml", "[")))
        .containsExactly("many.json: has more than the limit of 2000000 objects");
  }
}
