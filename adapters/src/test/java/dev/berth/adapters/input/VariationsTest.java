package dev.berth.adapters.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.berth.engine.model.Fleet;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;

/** Every sample, saved in each of the ways that people and tools save files, is the same fleet. */
class VariationsTest {
  private static final Map<String, Function<String, byte[]>> VARIATIONS = new TreeMap<>();

  static {
    text("CRLF", yaml -> yaml.replace("\n", "\r\n"));
    text(
        "a byte order mark on each document",
        yaml -> "\uFEFF" + yaml.replace("---\n", "\uFEFF---\n"));
    text(
        "comments",
        yaml -> "# top\n" + yaml.replaceAll("(?m)^( {0,2}[\\w-].*)\n", "$1  # note: a\n"));
    text(
        "empty documents",
        yaml -> "---\n---\n" + yaml.replace("---\n", "...\n---\nnull\n---\n") + "---\n# end");
    text(
        "Helm's output",
        yaml -> ("---\n" + yaml).replace("---\n", "---\n# Source: chart/templates/x.yaml\n"));
    text(
        "tabs between tokens",
        yaml -> yaml.replaceAll("(?m)^( {0,2}[\\w-]+): (.*)\n", "$1:\t$2\t# note\n\t\n"));
    text("no last line break", String::strip);
    text("indented", yaml -> yaml.indent(4).replace("    ---", "---"));
    text("numbers for quantities", yaml -> yaml.replaceAll("\"(\\d+)\"", "$1"));
    text("quoted numbers", yaml -> yaml.replaceAll(": (\\d+)\n", ": '$1'\n"));
    text(
        "other spellings of quantities", yaml -> yaml.replaceAll("cpu: \"(\\d+)\"", "cpu: $1000m"));
    text(
        "unknown kinds",
        yaml ->
            yaml
                + "---\napiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w"
                + yaml.hashCode()
                + "}\nitems: [1]\n");
    text(
        "merge keys",
        yaml ->
            yaml.replaceAll(
                "(?m)^metadata:\n  name: (.*)\n", "metadata:\n  <<: &base {name: $1}\n"));
    text("kubectl's YAML", yaml -> dump(list(yaml), DumperOptions.FlowStyle.BLOCK));
    text(
        "anchors and aliases",
        yaml -> dump(shared(list(yaml), new HashMap<>()), DumperOptions.FlowStyle.BLOCK));
    text("flow style", yaml -> dump(list(yaml), DumperOptions.FlowStyle.FLOW));
    text("kubectl's JSON", yaml -> json(list(yaml)));
    text(
        "JSON objects in a row",
        yaml -> objects(yaml).stream().map(VariationsTest::json).collect(Collectors.joining("\n")));
    text(
        "JSON documents",
        yaml ->
            objects(yaml).stream()
                .map(VariationsTest::json)
                .collect(Collectors.joining("\n---\n")));
    text("reverse order", yaml -> json(reversed(objects(yaml))));
    for (String charset : List.of("UTF-16LE", "UTF-16BE", "UTF-32LE")) {
      VARIATIONS.put(charset, yaml -> ("\uFEFF" + yaml).getBytes(Charset.forName(charset)));
      VARIATIONS.put(
          charset + " JSON from PowerShell",
          yaml ->
              ("\uFEFF" + json(list(yaml)).replace("\n", "\r\n"))
                  .getBytes(Charset.forName(charset)));
    }
    VARIATIONS.put("gzip, in two members", VariationsTest::gzip);
  }

  static Set<String> variations() {
    return VARIATIONS.keySet();
  }

  @ParameterizedTest
  @MethodSource("variations")
  void everySampleReadsTheSame(String variation) {
    for (String name : Samples.names()) {
      Fleet varied = read(name, VARIATIONS.get(variation));
      Fleet clean = Samples.read(name).fleet();

      assertThat(varied.clusters()).as(name).isEqualTo(clean.clusters()).isNotEmpty();
      assertThat(varied.workloads()).as(name).isEqualTo(clean.workloads()).isNotEmpty();
      assertThat(varied.quotas()).as(name).isEqualTo(clean.quotas());
    }
  }

  @Test
  void aMissingNamespaceIsDefault() {
    for (String name : Samples.names()) {
      Fleet without = read(name, yaml -> utf8(yaml.replaceAll("(?m)^  namespace: .*\n", "")));
      Fleet named =
          read(
              name,
              yaml -> utf8(yaml.replaceAll("(?m)^  namespace: .*\n", "  namespace: default\n")));

      assertThat(without.workloads()).as(name).isEqualTo(named.workloads()).isNotEmpty();
      assertThat(without.quotas()).as(name).isEqualTo(named.quotas());
    }
  }

  @Property(tries = 600, seed = "5")
  void aDamagedSampleIsReadOrRefusedButNeverCrashes(@ForAll long seed) {
    Random random = new Random(seed);
    List<String> names = Samples.names();
    String name = names.get(random.nextInt(names.size()));
    List<String> junk =
        List.of(
            "",
            "null",
            "[]",
            "{}",
            "[null]",
            "[[1]]",
            "{a: b}",
            "-1",
            "0",
            "1e999",
            "99999999999999999999",
            "x",
            "''",
            "true",
            "*a",
            "\"",
            "2147483647");
    try {
      Fleet fleet =
          read(
              name,
              yaml -> {
                List<int[]> values =
                    Pattern.compile(": ([^\n,{}]+|\\{[^{}\n]*\\})")
                        .matcher(yaml)
                        .results()
                        .map(each -> new int[] {each.start(1), each.end(1)})
                        .toList();
                int[] value = values.get(random.nextInt(values.size()));
                return utf8(
                    random.nextBoolean()
                        ? yaml
                        : yaml.substring(0, value[0])
                            + junk.get(random.nextInt(junk.size()))
                            + yaml.substring(value[1]));
              });
      assertThat(fleet.workloads()).allMatch(each -> !each.id().name().isEmpty());
    } catch (BadInputException refused) {
      assertThat(refused.problems())
          .isNotEmpty()
          .allMatch(each -> each.file().endsWith(".yaml") && !each.message().isEmpty());
    }
  }

  private static Fleet read(String name, Function<String, byte[]> variation) {
    List<Source> sources =
        Samples.files(name).stream()
            .map(
                file ->
                    Inputs.bytes(
                        file.getFileName().toString(), variation.apply(Samples.text(file))))
            .toList();
    return SnapshotReader.read(sources, () -> Samples.rules(name)).fleet();
  }

  private static void text(String name, UnaryOperator<String> variation) {
    VARIATIONS.put(name, yaml -> utf8(variation.apply(yaml)));
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  private static List<Object> objects(String yaml) {
    List<Object> objects = new ArrayList<>();
    new Yaml().loadAll(yaml).forEach(objects::add);
    return objects;
  }

  private static List<Object> reversed(List<Object> objects) {
    Collections.reverse(objects);
    return objects;
  }

  /** With {@code items} before {@code kind}, as kubectl writes it. */
  private static Map<String, Object> list(String yaml) {
    return new TreeMap<>(
        Map.of(
            "apiVersion",
            "v1",
            "items",
            objects(yaml),
            "kind",
            "List",
            "metadata",
            Map.of("resourceVersion", "")));
  }

  /** Makes equal parts one object, which the emitter then writes once, with an anchor. */
  private static Object shared(Object tree, Map<Object, Object> seen) {
    if (tree instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new LinkedHashMap<>();
      map.forEach((key, value) -> copy.put(key, shared(value, seen)));
      return seen.computeIfAbsent(copy, first -> first);
    }
    return tree instanceof List<?> list
        ? seen.computeIfAbsent(
            list.stream().map(item -> shared(item, seen)).toList(), first -> first)
        : tree;
  }

  private static String dump(Object tree, DumperOptions.FlowStyle flow) {
    DumperOptions style = new DumperOptions();
    style.setDefaultFlowStyle(flow);
    style.setWidth(40);
    return new Yaml(style).dump(tree);
  }

  private static String json(Object tree) {
    return new ObjectMapper().valueToTree(tree).toPrettyString();
  }

  private static byte[] gzip(String yaml) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (String half :
        List.of(yaml.substring(0, yaml.length() / 2), yaml.substring(yaml.length() / 2))) {
      try (OutputStream member = new GZIPOutputStream(bytes)) {
        member.write(utf8(half));
      } catch (IOException impossible) {
        throw new UncheckedIOException(impossible);
      }
    }
    return bytes.toByteArray();
  }
}
