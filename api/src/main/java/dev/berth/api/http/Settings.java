package dev.berth.api.http;

import static dev.berth.api.cli.CommandException.refuseIf;

import dev.berth.api.service.Tokens;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where and for whom the server listens.
 *
 * @param port 0 for any free one
 * @param largestBody in bytes; it is cut to what the heap can take
 * @param longestQueue how many requests may be in hand at once
 * @param stall how long an upload may make no headway
 */
public record Settings(
    InetAddress address,
    int port,
    Tokens tokens,
    @Nullable Tls tls,
    int largestBody,
    int longestQueue,
    Duration stall) {
  static final int LARGEST_BODY = 128 << 20;
  static final int LONGEST_QUEUE = 1024;

  private static final Duration STALL = Duration.ofSeconds(10);

  /** Two bodies may be in hand, each is copied once, and the fleet needs the other half. */
  private static final int BODIES_IN_HEAP = 8;

  /** PEM files. */
  public record Tls(Path certificate, Path key) {}

  public Settings {
    largestBody = (int) Math.min(largestBody, Runtime.getRuntime().maxMemory() / BODIES_IN_HEAP);
    refuseIf(
        !address.isLoopbackAddress() && !tokens.required(),
        "--address "
            + address.getHostAddress()
            + " can be reached from other machines, so it needs --tokens");
  }

  public Settings(
      InetAddress address,
      int port,
      Tokens tokens,
      @Nullable Tls tls,
      int largestBody,
      int longestQueue) {
    this(address, port, tokens, tls, largestBody, longestQueue, STALL);
  }

  /** Any free port of loopback. */
  public static Settings loopback(Tokens tokens) {
    return new Settings(
        InetAddress.getLoopbackAddress(), 0, tokens, null, LARGEST_BODY, LONGEST_QUEUE);
  }
}
