package dev.berth.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.berth.api.cli.CommandException;
import dev.berth.api.service.Tokens;
import java.io.IOException;
import java.net.InetAddress;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  private static final char[] PASSWORD = "changeit".toCharArray();

  @TempDir Path folder;

  @Test
  void servesWithACertificateInPemAndRefusesWhatIsNone() throws Exception {
    Path file = folder.resolve("made.p12");
    List<String> keytool =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                file.toString()));
    keytool.addAll(
        List.of(
            "-genkeypair -alias own -keyalg EC -dname CN=berth -ext san=ip:127.0.0.1 -storepass changeit"
                .split(" ", -1)));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    KeyStore made = KeyStore.getInstance(file.toFile(), PASSWORD);
    Path certificate = pem("CERTIFICATE", made.getCertificate("own").getEncoded());
    Path key = pem("PRIVATE KEY", made.getKey("own", PASSWORD).getEncoded());
    TrustManagerFactory trust =
        TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(made);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);

    try (TestServer berth = new TestServer(folder, settings(certificate, key), List.of())) {
      assertThat(berth.server.uri()).hasScheme("https");
      TestServer.ok(
          HttpClient.newBuilder()
              .sslContext(context)
              .build()
              .send(berth.to("/v1/status").build(), HttpResponse.BodyHandlers.ofString()));
      assertThatThrownBy(() -> Server.start(settings(key, certificate), berth.service).close())
          .isInstanceOf(CommandException.class)
          .hasMessageContaining("--tls-cert");
    }
  }

  private static Settings settings(Path certificate, Path key) {
    return new Settings(
        InetAddress.getLoopbackAddress(),
        0,
        Tokens.NONE,
        new Settings.Tls(certificate, key),
        4096,
        2);
  }

  private Path pem(String type, byte[] bytes) throws IOException {
    return Files.writeString(
        folder.resolve(type + ".pem"),
        "-----BEGIN "
            + type
            + "-----\n"
            + Base64.getMimeEncoder().encodeToString(bytes)
            + "\n-----END "
            + type
            + "-----\n");
  }
}
