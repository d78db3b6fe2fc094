package dev.berth.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.WINDOWS;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real script in a tiny checkout, with a Maven and a JVM that only record their calls. */
@DisabledOnOs(WINDOWS)
class LauncherTest {
  private static final String MAVEN =
      """
      echo build >> "$CALLS"
      echo "noise from Maven"
      sleep 0.2
      grep -q broken engine/src/main/Source.java && exit 1
      for a; do case $a in -Dberth.install=*) mkdir -p "${a#*=}"; touch "${a#*=}/berth-api.jar";; esac; done
      """;
  private static final String JAVA =
      """
      case "$*" in
        -Xinternalversion) echo "$JVM" ;;
        *Training*) echo "noise from training" ;;
        *-Xshare:dump*)
          echo archive >> "$CALLS"
          [ "$JVM" = crashing ] && exit 134
          for a; do case $a in -XX:SharedArchiveFile=*) echo classes > "${a#*=}";; esac; done ;;
        *) printf '%s\\n' "$PWD" "$@" ;;
      esac
      exit 0
      """;

  @TempDir Path root;
  private Path checkout;
  private Path source;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void makeCheckout() throws IOException {
    root = root.toRealPath();
    checkout = root.resolve("my checkout");
    for (String module : List.of("engine", "adapters", "api")) {
      write(checkout.resolve(module + "/pom.xml"), "");
      write(checkout.resolve(module + "/src/main/Source.java"), "one");
    }
    for (String file :
        List.of("pom.xml", ".mvn/jvm.config", "solver-config/a.xml", "rules/a.drl")) {
      write(checkout.resolve(file), "");
    }
    source = checkout.resolve("engine/src/main/Source.java");
    Files.copy(
        Cli.PROJECT.resolve("berth"),
        checkout.resolve("berth"),
        StandardCopyOption.COPY_ATTRIBUTES);
    Files.createSymbolicLink(root.resolve("link"), Path.of("my checkout/berth"));
    write(root.resolve("bin/mvn"), "#!/bin/sh\n" + MAVEN).toFile().setExecutable(true);
    write(root.resolve("bin/java"), "#!/bin/sh\n" + JAVA).toFile().setExecutable(true);
    environment.put("PATH", root.resolve("bin") + ":" + System.getenv("PATH"));
    environment.put("CALLS", write(root.resolve("calls"), "").toString());
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  /** Points the link at a package instead of the checkout, and gives the package's folder. */
  private Path usePackage() throws IOException {
    Path home = root.resolve("my package");
    write(home.resolve("lib/berth-api.jar"), "one");
    Path launcher = Files.createDirectory(home.resolve("bin")).resolve("berth");
    Files.move(checkout.resolve("berth"), launcher);
    Files.delete(root.resolve("link"));
    Files.createSymbolicLink(root.resolve("link"), launcher);
    environment.put("HOME", root.resolve("my home").toString());
    return home;
  }

  private Process start() throws IOException {
    return start("./link", "plan", "-f", "a file");
  }

  private Process start(String... command) throws IOException {
    ProcessBuilder launcher = new ProcessBuilder(command);
    launcher.environment().clear();
    launcher.environment().putAll(environment);
    return launcher.directory(root.toFile()).start();
  }

  private static Cli finish(Process process) throws Exception {
    String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
    return new Cli(process.waitFor(), out, err);
  }

  /** The builds and archives that one more launch makes. */
  private List<String> work() throws Exception {
    write(root.resolve("calls"), "");
    Cli run = finish(start());
    assertThat(run.exitCode()).as(run.err()).isZero();
    return Files.readAllLines(root.resolve("calls"));
  }

  @Test
  void runsThroughALinkInTheCallersFolderWithOnlyResultsOnStandardOutput() throws Exception {
    Cli first = finish(start());
    assertThat(first.err()).contains("building");
    assertThat(first.out()).contains("-XX:SharedArchiveFile=").doesNotContain("noise");
    assertThat(first.out().lines())
        .startsWith(root.toString())
        .contains("-Dberth.home=" + checkout)
        .endsWith("plan", "-f", "a file");
    assertThat(finish(start())).isEqualTo(new Cli(0, first.out(), ""));
  }

  @Test
  void buildsAgainOnlyWhenSourcesDiffer() throws Exception {
    assertThat(work()).containsExactly("build", "archive");
    write(checkout.resolve("rules/a.drl"), "edited");
    assertThat(work()).isEmpty();
    Files.setLastModifiedTime(write(source, "two"), FileTime.fromMillis(0));
    assertThat(work()).containsExactly("build", "archive");
    Files.delete(checkout.resolve("api/src/main/Source.java"));
    environment.put("BERTH_ARCHIVE", "off");
    assertThat(work()).containsExactly("build");
  }

  @Test
  void twoAtOnceShareOneBuild() throws Exception {
    Process one = start();
    Process other = start();
    assertThat(finish(one).out()).endsWith("a file\n").isEqualTo(finish(other).out());
    assertThat(root.resolve("calls")).hasContent("build\narchive");
  }

  @Test
  void aFailedBuildNeverRunsTheOldOne() throws Exception {
    work();
    write(source, "broken");
    Cli run = finish(start());
    assertThat(run.exitCode()).isEqualTo(3);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("noise from Maven", "the build failed");
  }

  @Test
  void aDamagedArchiveOrAnotherJvmGetsANewOne() throws Exception {
    work();
    try (Stream<Path> files = Files.walk(checkout)) {
      write(
          files.filter(file -> file.toString().endsWith(".jsa")).findAny().orElseThrow(),
          "clasces\n");
    }
    assertThat(work()).containsExactly("archive");
    environment.put("JVM", "newer");
    assertThat(work()).containsExactly("archive");
  }

  @Test
  void aJvmThatCannotArchiveIsTriedOnce() throws Exception {
    environment.put("JVM", "crashing");
    assertThat(work()).containsExactly("build", "archive");
    assertThat(work()).isEmpty();
    assertThat(finish(start()).out()).endsWith("a file\n").doesNotContain("SharedArchiveFile");
  }

  @Test
  void theUsersCollectorReplacesOurs() throws Exception {
    environment.put("BERTH_JAVA_OPTS", "-Xmx1g -XX:+UseSerialGC");
    assertThat(finish(start()).out().lines().filter(option -> option.endsWith("GC")))
        .containsExactly("-XX:+UseSerialGC");
  }

  @Test
  void onlyALargeInputGetsTheOptimisingCompiler() throws Exception {
    String quickOnly = "-XX:TieredStopAtLevel=1";
    Files.write(root.resolve("-a fleet.json"), new byte[5 << 20]);
    Files.write(root.resolve("-a fleet.json.gz"), new byte[5 << 20]);

    assertThat(finish(start("./link", "plan", "-f", "-a fleet.json")).out()).contains(quickOnly);
    assertThat(finish(start("./link", "plan", "-f", "-a fleet.json.gz")).out())
        .endsWith("-a fleet.json.gz\n")
        .doesNotContain(quickOnly);
  }

  @Test
  void aPackageNeverBuildsAndKeepsItsArchiveInTheCache() throws Exception {
    Path home = usePackage();
    assertThat(finish(start("./link", "--version")).err()).isEmpty();
    assertThat(work()).containsExactly("archive");
    assertThat(work()).isEmpty();
    assertThat(finish(start()).out())
        .contains("-Dberth.home=" + home + "\n")
        .contains("-XX:SharedArchiveFile=" + root.resolve("my home/.cache/berth/classes"));
    Path upgraded = write(home.resolve("lib/berth-api.jar"), "two");
    Files.setLastModifiedTime(upgraded, FileTime.fromMillis(0));
    assertThat(work()).containsExactly("archive");
  }

  @Test
  void aPackageRunsWithNoCache() throws Exception {
    usePackage();
    environment.put("BERTH_CACHE", source.resolve("below a file").toString());
    Cli run = finish(start());
    assertThat(run.out()).endsWith("a file\n").doesNotContain("SharedArchiveFile");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void onlyALinkNamedForKubectlIsAPlugin() throws Exception {
    Files.createSymbolicLink(root.resolve("kubectl-berth"), usePackage().resolve("bin/berth"));
    assertThat(finish(start("./kubectl-berth")).out()).contains("-Dberth.plugin=true");
    assertThat(finish(start("./link")).out()).contains("-jar").doesNotContain("berth.plugin");
  }
}
