package dev.berth.api.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.berth.api.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each of these is refused before any request is made. */
class SchedulerFlagsTest {
  @TempDir Path folder;

  private static String refusal(Object... args) {
    Cli run = Cli.run(Stream.concat(Stream.of("serve", "--port=0"), Stream.of(args)).toArray());
    assertThat(run.exitCode()).as(run.err()).isEqualTo(2);
    assertThat(run.err()).doesNotContain("Exception");
    return run.err();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --shadow --write                       | exclude each other
          --kube-api-qps=0                       | --kube-api-qps must be
          --kube-api-burst=0                     | --kube-api-burst must be
          --leader-elect-renew-deadline=20s      | below its duration
          --metrics-bind-address=8080            | is not HOST:PORT
          --health-probe-bind-address=:99999     | is not HOST:PORT
          --scheduler-name=                      | --scheduler-name is empty
          --leader-elect-resource-namespace=     | is no name
          --leader-elect-resource-name=My_Lease  | is no name
          --plugins=*,-TaintToleration           | --plugins *,-TaintToleration would change placement
          --plugins=ClusterAffinity              | would change placement
          --plugins=*,Ours                       | would change placement
          --feature-gates=Failover=true,WorkloadAffinity=false | WorkloadAffinity=false would change placement
          --feature-gates=AllBeta=false          | would change placement
          --feature-gates=Novelty=true           | names no gate
          --feature-gates=Failover               | is not GATE=true
          --plugins=* --feature-gates=AllAlpha=true,Failover=false | is no file that can be read
          --v=4                                  | is no file that can be read
          """)
  void aBadFlagIsNamed(String flags, String complaint) {
    Stream<String> kubeconfig = Stream.of("--kubeconfig=" + folder.resolve("absent"));

    assertThat(refusal(Stream.concat(kubeconfig, Stream.of(flags.split(" "))).toArray()))
        .contains(complaint);
  }

  @Test
  void aSchedulersFlagNeedsAControlPlane() {
    assertThat(refusal("--write")).contains("--write needs --kubeconfig");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          users: [{user: {token: hunter2}                                    | is not a kubeconfig
          users: [{name: u, user: {token: hunter2}}]                         | names no context
          current-context: c;contexts: [{name: c, context: {cluster: gone}}] | has no cluster with a server
          """)
  void aBadKubeconfigIsNamedAndNeverQuoted(String text, String complaint) throws IOException {
    Path file = Files.writeString(folder.resolve("config"), text.replace(';', '\n'));

    assertThat(refusal("--kubeconfig", file))
        .contains(file.toString(), complaint)
        .doesNotContain("hunter2");
  }
}
