package dev.berth.adapters.rules;

import dev.berth.adapters.input.document.Document;
import dev.berth.engine.needs.Field;
import dev.berth.engine.needs.NearMiss;
import dev.berth.engine.rules.Data;
import dev.berth.engine.rules.RuleFile;
import dev.berth.engine.rules.RuleProblem;
import dev.berth.engine.rules.RuleSet;
import dev.berth.engine.rules.RuleText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The entries of {@code NAME.data.yaml} files, by table. */
record DataTables(SortedMap<String, List<Data>> byName) {
  private static final Pattern TABLE_IN_USE =
      Pattern.compile("\\bData\\s*\\([^()]*?\\btable\\s*==\\s*\"([^\"\\n]+)\"");

  static DataTables read(List<Path> files, Problems problems) {
    SortedMap<String, List<Data>> tables = new TreeMap<>();
    Map<String, Path> origins = new HashMap<>();
    for (Path file : files) {
      String name = file.getFileName().toString().replaceFirst("(?i)\\.data\\.ya?ml$", "");
      Path earlier = origins.putIfAbsent(name, file);
      if (earlier != null) {
        problems.add(file, 0, "the table " + name + " is also in " + earlier);
      }
      tables.put(
          name, problems.attempt(() -> entries(name, YamlFile.read(file))).orElse(List.of()));
    }
    return new DataTables(tables);
  }

  /** These tables, with those of a map from table name to content in their place. */
  DataTables with(Field tables) {
    SortedMap<String, List<Data>> merged = new TreeMap<>(byName);
    for (Field table : tables.entries()) {
      try {
        merged.put(table.name(), entries(table.name(), Collections.singletonList(table.value())));
      } catch (IllegalArgumentException malformed) {
        table.reject(String.valueOf(malformed.getMessage()));
      }
    }
    return new DataTables(merged);
  }

  List<Data> facts() {
    return byName.values().stream().flatMap(List::stream).toList();
  }

  /**
   * A rule over a table that is not there would never fire, and its policy would silently lapse.
   */
  List<RuleProblem> missingFor(RuleSet rules) {
    List<RuleProblem> missing = new ArrayList<>();
    for (RuleFile file : rules.files()) {
      if (!file.text().contains("table")) {
        continue;
      }
      for (Matcher used = TABLE_IN_USE.matcher(RuleText.withoutComments(file.text()));
          used.find(); ) {
        String name = used.group(1);
        if (!byName.containsKey(name)) {
          String message =
              "needs the table %1$s, but no rules folder has %1$s.data.yaml".formatted(name);
          int line = RuleText.lineAt(file.text(), used.start(1));
          missing.add(file.problem(line, "", message + NearMiss.hint(name, byName.keySet())));
        }
      }
    }
    return missing;
  }

  private static List<Data> entries(String table, YamlFile file) {
    if (file.documents().isEmpty()) {
      // As a failed export leaves it. Reading it as no entries would switch the policy off.
      throw RuleFolder.problem(file.path(), "is empty; write {} for a table with no entries");
    }
    List<Object> trees = file.documents().stream().map(Document::tree).toList();
    try {
      return entries(table, trees);
    } catch (IllegalArgumentException malformed) {
      throw RuleFolder.problem(file.path(), String.valueOf(malformed.getMessage()));
    }
  }

  /** A map gives an entry for each key, and a list one for each item. Both come in key order. */
  private static List<Data> entries(String table, List<? extends @Nullable Object> documents) {
    SortedMap<String, Data> entries = new TreeMap<>();
    BiConsumer<String, Object> add =
        (key, value) -> {
          if (entries.put(key, new Data(table, key, value)) != null) {
            throw new IllegalArgumentException("has the key " + key + " twice");
          }
        };
    for (Object document : documents) {
      if (document instanceof Map<?, ?> map) {
        map.forEach((key, value) -> add.accept(key.toString(), asText(value)));
      } else if (document instanceof List<?> list) {
        list.stream()
            .filter(Objects::nonNull)
            .map(DataTables::asText)
            .distinct()
            .forEach(item -> add.accept(keyOf(item), item));
      } else if (document != null) {
        throw new IllegalArgumentException("must be a map (key: value) or a list (- item)");
      }
    }
    return List.copyOf(entries.values());
  }

  private static String keyOf(Object item) {
    if ((item instanceof Map<?, ?> fields ? fields.get("name") : item) instanceof String key) {
      return key;
    }
    throw new IllegalArgumentException(
        "each item of a list must be a single value, or a map with a name");
  }

  private static Object asText(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      // A field with no value is kept, so that it can be warned of.
      Map<String, @Nullable Object> fields = new TreeMap<>();
      map.forEach((key, each) -> fields.put(key.toString(), each == null ? null : asText(each)));
      return fields;
    }
    return value instanceof List<?> list
        ? list.stream().map(DataTables::asText).toList()
        : Objects.toString(value, "");
  }
}
