package dev.berth.engine.rules;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import org.apache.commons.codec.digest.DigestUtils;

/** Content hashes. */
final class Hashes {
  private Hashes() {}

  /** The SHA-256 of the parts, each with its length so that no two lists run together. */
  static String of(List<String> parts) {
    MessageDigest digest = DigestUtils.getSha256Digest();
    for (String part : parts) {
      digest.update(Integer.toString(part.length()).getBytes(StandardCharsets.UTF_8));
      digest.update((byte) ':');
      digest.update(part.getBytes(StandardCharsets.UTF_8));
    }
    return HexFormat.of().formatHex(digest.digest());
  }
}
