package dev.berth.api.ui;

import java.net.URI;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Joins ES modules into one script, which a report can hold inline under one hash. It knows two
 * forms, each at the start of a line: an import of names from a relative path, and an export of a
 * function, class or constant.
 */
final class Linker {
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^import \\{([\\w\\s,]+)} from '(\\.[\\w./-]+)';$");
  private static final Pattern EXPORT =
      Pattern.compile("(?m)^export ((?:async function|function|class|const) (\\w+))");
  private static final Pattern UNKNOWN = Pattern.compile("(?m)^(import|export)\\b.*");
  private static final Pattern NAME = Pattern.compile("\\w+");

  private final UnaryOperator<String> sources;
  private final Map<String, List<String>> exports = new HashMap<>();
  private final Set<String> begun = new HashSet<>();
  private final StringBuilder script = new StringBuilder();

  private Linker(UnaryOperator<String> sources) {
    this.sources = sources;
  }

  /** Gives the entry and all that it imports, or throws where a browser would refuse them. */
  static String link(String entry, UnaryOperator<String> sources) {
    Linker linker = new Linker(sources);
    linker.add(entry);
    return "(() => {\n'use strict';\nconst modules = {};\n" + linker.script + "})();\n";
  }

  private List<String> add(String path) {
    List<String> known = exports.get(path);
    if (known != null) {
      return known;
    }
    if (!begun.add(path)) {
      throw new IllegalStateException(path + " imports itself, through others");
    }
    String source =
        IMPORT
            .matcher(sources.apply(path))
            .replaceAll(found -> binding(path, found.group(1), found.group(2)));
    List<String> names = EXPORT.matcher(source).results().map(found -> found.group(2)).toList();
    String body = EXPORT.matcher(source).replaceAll("$1");
    Matcher unknown = UNKNOWN.matcher(body);
    if (unknown.find()) {
      throw new IllegalStateException(
          path + " has a form that cannot be linked: " + unknown.group());
    }
    script.append(
        "modules['"
            + path
            + "'] = (() => {\n"
            + body
            + "return {"
            + String.join(", ", names)
            + "};\n})();\n");
    exports.put(path, names);
    return names;
  }

  private String binding(String importer, String names, String relative) {
    String path = URI.create(importer).resolve(relative).toString();
    List<String> offered = add(path);
    for (Matcher name = NAME.matcher(names); name.find(); ) {
      if (!offered.contains(name.group())) {
        throw new IllegalStateException(
            importer + " imports " + name.group() + ", which " + path + " lacks");
      }
    }
    return "const {" + names + "} = modules['" + path + "'];";
  }
}
