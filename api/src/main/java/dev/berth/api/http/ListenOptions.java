package dev.berth.api.http;

import static dev.berth.api.cli.CommandException.badInput;
import static dev.berth.api.cli.CommandException.require;

import dev.berth.api.service.Tokens;
import dev.berth.engine.model.Quantity;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where and for whom the server listens. */
final class ListenOptions {
  static final int USUAL_PORT = 8080;
  private static final int HIGHEST_PORT = 65_535;
  private static final long LARGEST_LIMIT = 1L << 30;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port to listen on, or 0 for any free one. Default: 8080.")
  private @Nullable Integer givenPort;

  @Option(
      names = "--address",
      paramLabel = "IP",
      description =
          "The address to listen on. Any but loopback needs --tokens. Default: 127.0.0.1.")
  private String address = "127.0.0.1";

  @Option(
      names = "--tokens",
      paramLabel = "FILE",
      description =
          "Lines of \"read-only|read-write TOKEN [name=NAME] [namespaces=A,B] [teams=A,B]\".")
  private @Nullable Path tokens;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Serve HTTPS with this certificate chain, in PEM.")
  private @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "The certificate's unencrypted private key, in PEM.")
  private @Nullable Path key;

  @Option(
      names = "--max-body",
      paramLabel = "SIZE",
      description = "The largest request body. Default: 128Mi.")
  private String largestBody = Integer.toString(Settings.LARGEST_BODY);

  @Option(
      names = "--max-queue",
      paramLabel = "N",
      description = "The most requests in hand at once. Default: 1024.")
  private int longestQueue = Settings.LONGEST_QUEUE;

  Settings settings() {
    return settings(USUAL_PORT);
  }

  /** The port is the one for want of {@code --port}. */
  Settings settings(int otherwise) {
    int port = Objects.requireNonNullElse(givenPort, otherwise);
    require(
        port >= 0 && port <= HIGHEST_PORT,
        "--port " + port + " is not between 0 and " + HIGHEST_PORT);
    require(longestQueue > 0, "--max-queue must be at least 1");
    return new Settings(
        address(),
        port,
        tokens == null ? Tokens.NONE : Tokens.read(tokens),
        tls(),
        largestBody(),
        longestQueue);
  }

  private InetAddress address() {
    try {
      require(!address.isBlank(), "--address is empty");
      return InetAddress.getByName(address);
    } catch (UnknownHostException unknown) {
      throw badInput("--address \"" + address + "\" is no address");
    }
  }

  private Settings.@Nullable Tls tls() {
    if (certificate == null || key == null) {
      require(certificate == null && key == null, "--tls-cert and --tls-key go together");
      return null;
    }
    for (Path file : List.of(certificate, key)) {
      require(
          Files.isReadable(file) && !Files.isDirectory(file),
          file + " is no file that can be read");
    }
    return new Settings.Tls(certificate, key);
  }

  private int largestBody() {
    try {
      long bytes = Quantity.parse(largestBody).unitsRoundedDown("memory");
      require(bytes >= 1024 && bytes <= LARGEST_LIMIT, "--max-body must be from 1Ki to 1Gi");
      return (int) bytes;
    } catch (IllegalArgumentException malformed) {
      throw badInput("--max-body: " + malformed.getMessage());
    }
  }
}
