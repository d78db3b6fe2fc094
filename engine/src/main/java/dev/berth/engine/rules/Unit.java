package dev.berth.engine.rules;

import java.util.ArrayList;
import java.util.List;

/** Rule files that compile together, into one Java package and one cache entry. */
record Unit(List<RuleFile> files, boolean builtIn, String key) {
  static final String PACKAGE_PREFIX = "berthrules.u";

  static Unit of(List<RuleFile> files, boolean builtIn) {
    List<String> parts = new ArrayList<>(List.of(Packaged.build()));
    for (RuleFile file : files) {
      parts.add(file.name());
      parts.add(file.text());
    }
    return new Unit(files, builtIn, Hashes.of(parts).substring(0, 32));
  }

  String javaPackage() {
    return PACKAGE_PREFIX + key.substring(0, 16);
  }
}
