package dev.berth.api.service;

import dev.berth.adapters.input.BadInputException;
import dev.berth.adapters.input.Problem;
import dev.berth.adapters.input.document.Encodings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** Who may do what. With no tokens, everyone may do everything. */
public final class Tokens {
  /** What a caller may do, or what a route asks for. Each includes those before it. */
  public enum Access {
    OPEN,
    READ,
    WRITE;

    public boolean includes(Access other) {
      return compareTo(other) >= 0;
    }
  }

  public static final Tokens NONE = new Tokens(List.of());

  private static final int LARGEST_FILE = 1 << 20;
  private static final Map<String, Access> ROLES =
      Map.of("read-only", Access.READ, "read-write", Access.WRITE);
  private static final Pattern TOKEN = Pattern.compile("[A-Za-z0-9._~+/-]{16,512}=*");
  private static final String BEARER = "Bearer ";

  private record Grant(byte[] digest, Access access) {}

  private final List<Grant> grants;

  private Tokens(List<Grant> grants) {
    this.grants = grants;
  }

  /**
   * Reads lines of {@code read-only TOKEN} and {@code read-write TOKEN}.
   *
   * @throws BadInputException with every faulty line, and never a token
   */
  public static Tokens read(Path file) {
    List<Problem> problems = new ArrayList<>();
    Map<String, Access> tokens = new LinkedHashMap<>();
    List<String> lines = text(file).lines().map(String::strip).toList();
    for (int at = 0; at < lines.size(); at++) {
      if (lines.get(at).isEmpty() || lines.get(at).startsWith("#")) {
        continue;
      }
      String[] words = lines.get(at).replaceFirst("\\s+#.*", "").split("\\s+", -1);
      Access access = ROLES.get(words[0]);
      String fault = "";
      if (access == null || words.length != 2) {
        fault = "must be \"read-only TOKEN\" or \"read-write TOKEN\"";
      } else if (!TOKEN.matcher(words[1]).matches()) {
        fault =
            "a token has 16 to 512 letters, digits and -._~+/; make one with `openssl rand -hex 24`";
      } else if (tokens.put(words[1], access) != null) {
        fault = "repeats an earlier token";
      }
      if (!fault.isEmpty()) {
        problems.add(new Problem(file.toString(), "line " + (at + 1), "", fault));
      }
    }
    if (!problems.isEmpty()) {
      throw new BadInputException(problems);
    }
    if (tokens.isEmpty()) {
      throw refused(file, "has no token");
    }
    return new Tokens(
        tokens.entrySet().stream()
            .map(each -> new Grant(DigestUtils.sha256(each.getKey()), each.getValue()))
            .toList());
  }

  private static String text(Path file) {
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

  private static BadInputException refused(Path file, String why) {
    return new BadInputException(List.of(new Problem(file.toString(), "", "", why)));
  }

  public boolean required() {
    return !grants.isEmpty();
  }

  /**
   * What an {@code Authorization} header allows. The time that it takes tells nothing of any token.
   */
  public Access of(@Nullable String authorization) {
    if (!required()) {
      return Access.WRITE;
    }
    Access found = Access.OPEN;
    if (authorization != null && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      byte[] given = DigestUtils.sha256(authorization.substring(BEARER.length()).strip());
      for (Grant grant : grants) {
        found = MessageDigest.isEqual(given, grant.digest) ? grant.access : found;
      }
    }
    return found;
  }
}
