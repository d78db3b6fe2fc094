package dev.berth.api.http;

import dev.berth.api.cli.CommandException;
import dev.berth.api.cli.ExitCode;
import dev.berth.api.service.Tokens;
import java.net.InetAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where and for whom the server listens.
 *
 * @param port 0 for any free one
 * @param longestQueue how many requests may be in hand at once
 */
public record Settings(
    InetAddress address,
    int port,
    Tokens tokens,
    @Nullable Tls tls,
    int largestBody,
    int longestQueue) {
  static final int LARGEST_BODY = 128 << 20;
  static final int LONGEST_QUEUE = 1024;

  /** PEM files. */
  public record Tls(Path certificate, Path key) {}

  public Settings {
    if (!address.isLoopbackAddress() && !tokens.required()) {
      throw new CommandException(
          ExitCode.BAD_INPUT,
          "--address "
              + address.getHostAddress()
              + " can be reached from other machines, so it needs --tokens");
    }
  }

  /** Any free port of loopback. */
  public static Settings loopback(Tokens tokens) {
    return new Settings(
        InetAddress.getLoopbackAddress(), 0, tokens, null, LARGEST_BODY, LONGEST_QUEUE);
  }
}
