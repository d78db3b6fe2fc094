package dev.berth.api.service;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.input.document.Encodings;
import dev.berth.api.service.Tokens.Access;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** Reads lines of {@code ROLE TOKEN [name=NAME] [namespaces=A,B] [teams=A,B]}. */
final class TokenFile {
  private static final int LARGEST_FILE = 1 << 20;
  private static final Map<String, Access> ROLES =
      Map.of("read-only", Access.READ, "read-write", Access.WRITE);
  private static final Pattern TOKEN = Pattern.compile("[A-Za-z0-9._~+/-]{16,512}=*");
  private static final Pattern NAMESPACE = Pattern.compile("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
  private static final Pattern NAME = Pattern.compile("\\w[\\w.@:-]{0,127}");

  private TokenFile() {}

  static String text(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(LARGEST_FILE + 1);
      if (bytes.length > LARGEST_FILE) {
        throw refused(file, "is larger than 1 MiB");
      }
      return Encodings.decode(bytes);
    } catch (IOException unreadable) {
      throw refused(file, Files.exists(file) ? "cannot be read" : "no such file");
    }
  }

  static BadInputException refused(Path file, String why) {
    return new BadInputException(new Problem(file.toString(), "", "", why));
  }

  /**
   * The callers, by the digests of their tokens.
   *
   * @throws BadInputException with every faulty line, and never a token
   */
  static Map<String, Caller> parse(Path file, String text) {
    List<Problem> problems = new ArrayList<>();
    Map<String, Caller> callers = new HashMap<>();
    List<String> lines = text.lines().map(String::strip).toList();
    for (int at = 0; at < lines.size(); at++) {
      if (lines.get(at).isEmpty() || lines.get(at).startsWith("#")) {
        continue;
      }
      String line = "line " + (at + 1);
      List<String> words = List.of(lines.get(at).replaceFirst("\\s+#.*", "").split("\\s+", -1));
      try {
        Caller caller = caller(words, line);
        check(callers.put(digest(words.get(1)), caller) == null, "repeats an earlier token");
      } catch (IllegalArgumentException fault) {
        problems.add(new Problem(file.toString(), line, "", String.valueOf(fault.getMessage())));
      }
    }
    if (!problems.isEmpty()) {
      throw new BadInputException(problems);
    }
    return callers;
  }

  static String digest(String token) {
    return DigestUtils.sha256Hex(token);
  }

  private static Caller caller(List<String> words, String line) {
    Access access = ROLES.get(words.get(0));
    if (access == null || words.size() < 2) {
      throw new IllegalArgumentException(
          "must begin with \"read-only TOKEN\" or \"read-write TOKEN\"");
    }
    check(
        TOKEN.matcher(words.get(1)).matches(),
        "a token has 16 to 512 letters, digits and -._~+/; make one with `openssl rand -hex 24`");
    Map<String, String> options = new HashMap<>();
    for (String word : words.subList(2, words.size())) {
      String[] parts = word.split("=", 2);
      check(
          parts.length == 2
              && List.of("name", "namespaces", "teams").contains(parts[0])
              && options.put(parts[0], parts[1]) == null,
          "after the token come only name=NAME, namespaces=A,B and teams=A,B, each once");
    }
    String name = options.get("name");
    check(
        name == null || NAME.matcher(name).matches(),
        "a name has 1 to 128 letters, digits and _.@:-");
    check(
        options.containsKey("namespaces") || !options.containsKey("teams"),
        "teams= needs namespaces=, without which the token is an operator's");
    return new Caller(
        name == null ? "the token of " + line : name,
        name == null ? "#" + digest(words.get(1)) : name,
        access,
        list(options, "namespaces", NAMESPACE),
        list(options, "teams", NAME));
  }

  private static List<String> list(Map<String, String> options, String key, Pattern valid) {
    String value = options.get(key);
    List<String> names =
        value == null ? List.of() : Stream.of(value.split(",", -1)).distinct().toList();
    check(
        names.stream().allMatch(valid.asMatchPredicate()),
        key + "= takes their whole names, with commas and no spaces between them");
    return names;
  }

  private static void check(boolean holds, String fault) {
    if (!holds) {
      throw new IllegalArgumentException(fault);
    }
  }
}
