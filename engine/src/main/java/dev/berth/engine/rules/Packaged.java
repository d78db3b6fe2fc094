package dev.berth.engine.rules;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.zip.CRC32;
import org.drools.base.util.Drools;

/** What the engine's own jar or classes folder holds: the shipped rules, and its build. */
final class Packaged {
  private static final String ROOT = "dev/berth/";

  /** The packages that compiled rules link to, or that compile them. */
  private static final List<String> LINKED =
      List.of("engine/model/", "engine/verdict/", "engine/needs/", "engine/rules/");

  private static final String BUILD = fingerprint();

  private Packaged() {}

  /** Changes whenever rules that were compiled earlier may no longer fit the engine. */
  static String build() {
    return BUILD;
  }

  /** The shipped rule files, with paths such as {@code rules/core/taints.drl}. */
  static List<RuleFile> rules() {
    return checksums("rules/").keySet().stream()
        .filter(path -> path.endsWith(".drl"))
        .map(path -> new RuleFile(path, new String(read(path), StandardCharsets.UTF_8)))
        .toList();
  }

  private static String fingerprint() {
    List<String> parts = new ArrayList<>(List.of(Drools.getFullVersion()));
    for (String folder : LINKED) {
      parts.add(checksums(folder).toString());
    }
    return Hashes.of(parts);
  }

  private static SortedMap<String, Long> checksums(String folder) {
    SortedMap<String, Long> checksums = new TreeMap<>();
    URL self = Objects.requireNonNull(Packaged.class.getResource("Packaged.class"));
    try {
      if (self.getProtocol().equals("jar")) {
        String prefix = ROOT + folder;
        for (JarEntry entry :
            Collections.list(((JarURLConnection) self.openConnection()).getJarFile().entries())) {
          if (!entry.isDirectory() && entry.getName().startsWith(prefix)) {
            checksums.put(entry.getName().substring(ROOT.length()), entry.getCrc());
          }
        }
      } else {
        addUnpacked(folder, checksums);
      }
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
    return checksums;
  }

  /** A class path's folder reads as the names in it, one a line. */
  private static void addUnpacked(String folder, Map<String, Long> checksums) {
    for (String name : new String(read(folder), StandardCharsets.UTF_8).lines().toList()) {
      if (name.contains(".")) {
        CRC32 checksum = new CRC32();
        checksum.update(read(folder + name));
        checksums.put(folder + name, checksum.getValue());
      } else {
        addUnpacked(folder + name + "/", checksums);
      }
    }
  }

  private static byte[] read(String path) {
    try (InputStream content = beside(path).openStream()) {
      return content.readAllBytes();
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /** Relative to this class, since another class path entry may have folders of the same name. */
  private static URL beside(String path) throws IOException {
    return new URL(Packaged.class.getResource("Packaged.class"), "../../" + path);
  }
}
