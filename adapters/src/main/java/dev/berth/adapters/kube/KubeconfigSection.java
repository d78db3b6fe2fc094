package dev.berth.adapters.kube;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A mapping in a kubeconfig. Its complaints name a field and never quote it: it may be secret. */
final class KubeconfigSection {
  private final Path file;
  private final String path;
  private final Map<?, ?> fields;

  private KubeconfigSection(Path file, String path, Map<?, ?> fields) {
    this.file = file;
    this.path = path;
    this.fields = fields;
  }

  static KubeconfigSection read(Path file) {
    KubeconfigSection blank = new KubeconfigSection(file, "", Map.of());
    Map<?, ?> root;
    try {
      root = new KubernetesSerialization().unmarshal(Files.readString(file), Map.class);
    } catch (IOException unreadable) {
      throw blank.refused("", "is no file that can be read");
    } catch (RuntimeException malformed) {
      root = null;
    }
    if (root == null) {
      throw blank.refused("", "is empty, or is not a kubeconfig");
    }
    return new KubeconfigSection(file, "", root);
  }

  BadInputException refused(String key, String why) {
    return new BadInputException(List.of(new Problem(file.toString(), "", pathOf(key), why)));
  }

  private String pathOf(String key) {
    return path.isEmpty() || key.isEmpty() ? path + key : path + "." + key;
  }

  void refuseIf(boolean wrong, String key, String why) {
    if (wrong) {
      throw refused(key, why);
    }
  }

  /** A field that was passed over could change who Berth acts as, or whom it trusts. */
  KubeconfigSection allowingOnly(String... known) {
    keys().forEach(key -> refuseIf(!List.of(known).contains(key), key, "is not a known field"));
    return this;
  }

  List<String> keys() {
    return fields.keySet().stream().map(String::valueOf).toList();
  }

  @Nullable Object value(String key) {
    return fields.get(key);
  }

  boolean has(String key) {
    return value(key) != null && !"".equals(value(key));
  }

  private <T> T typed(String key, @Nullable Object value, Class<T> type, T absent, String wanted) {
    refuseIf(value != null && !type.isInstance(value), key, "must be " + wanted);
    return value == null ? absent : type.cast(value);
  }

  String text(String key) {
    return typed(key, value(key), String.class, "", "text");
  }

  boolean flag(String key) {
    return typed(key, value(key), Boolean.class, false, "true or false");
  }

  private List<?> list(String key) {
    return typed(key, value(key), List.class, List.of(), "a list");
  }

  List<String> texts(String key) {
    return list(key).stream()
        .map(each -> typed(key, each, String.class, "", "a list of texts"))
        .toList();
  }

  KubeconfigSection section(String key) {
    return child(key, value(key));
  }

  private KubeconfigSection child(String key, @Nullable Object value) {
    return new KubeconfigSection(
        file, pathOf(key), typed(key, value, Map.class, Map.of(), "a mapping"));
  }

  List<KubeconfigSection> sections(String key) {
    List<?> all = list(key);
    return IntStream.range(0, all.size())
        .mapToObj(at -> child(key + "[" + at + "]", all.get(at)))
        .toList();
  }

  /** The {@code user} of a name among the {@code users}, and likewise for other kinds. */
  @Nullable KubeconfigSection named(String kind, String name) {
    List<KubeconfigSection> found =
        sections(kind + "s").stream().filter(each -> each.text("name").equals(name)).toList();
    refuseIf(found.size() > 1, kind + "s", "has the name \"" + name + "\" twice");
    return found.isEmpty() ? null : found.get(0).allowingOnly("name", kind).section(kind);
  }

  /** A relative one starts at the kubeconfig's folder. */
  Path file(String key) {
    try {
      return file.toAbsolutePath().resolveSibling(text(key));
    } catch (InvalidPathException malformed) {
      throw refused(key, "is no path");
    }
  }

  byte[] contentOf(String key) {
    try {
      return Files.readAllBytes(file(key));
    } catch (IOException unreadable) {
      throw refused(key, file(key) + " cannot be read");
    }
  }

  /** The file that a field names, or its twin {@code -data}, in Base64. Empty if it has neither. */
  String data(String key) {
    String inline = key + "-data";
    refuseIf(has(key) && has(inline), inline, "cannot be given with " + key);
    try {
      return Base64.getEncoder()
          .encodeToString(
              has(key)
                  ? contentOf(key)
                  : Base64.getDecoder().decode(text(inline).replaceAll("\\s", "")));
    } catch (IllegalArgumentException malformed) {
      throw refused(inline, "is not Base64");
    }
  }
}
