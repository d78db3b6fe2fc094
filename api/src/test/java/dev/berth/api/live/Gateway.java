package dev.berth.api.live;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** Stands between a replica and the tests' API server, on loopback, and causes trouble. */
final class Gateway implements AutoCloseable {
  private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");
  private static final String BUSY =
      """
      {"apiVersion":"v1","kind":"Status","status":"Failure","reason":"TooManyRequests","code":429,"message":"Too many requests"}\
      """;

  /** A request's first line, and when it came. */
  record Request(String line, long nanos) {}

  /** Picks the request lines that get a 429. */
  volatile Predicate<String> throttles = line -> false;

  /** Whether a watch is made to resume from a version that the API server no longer has. */
  volatile Predicate<String> expires = line -> false;

  final List<Request> throttled = new CopyOnWriteArrayList<>();

  private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
  private final Set<Socket> watches = ConcurrentHashMap.newKeySet();
  private final SSLContext tls = SSLContext.getInstance("TLS");
  private final URI server;

  private interface Errand {
    void run() throws IOException;
  }

  Gateway(Plane plane) throws IOException, GeneralSecurityException {
    server = URI.create(plane.admin.server());
    KeyStore trusted = KeyStore.getInstance("PKCS12");
    trusted.load(null, null);
    try (InputStream authority = Files.newInputStream(plane.folder.resolve("pki/ca.crt"))) {
      trusted.setCertificateEntry(
          "ca", CertificateFactory.getInstance("X.509").generateCertificate(authority));
    }
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    tls.init(null, trust.getTrustManagers(), null);
    inBackground(
        () -> {
          while (!listener.isClosed()) {
            Socket client = listener.accept();
            inBackground(() -> relay(client));
          }
        });
  }

  String address() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  private static void inBackground(Errand errand) {
    Thread thread =
        new Thread(
            () -> {
              try {
                errand.run();
              } catch (IOException hungUp) {
                // That is how each of them ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  private void relay(Socket client) throws IOException {
    try (client;
        Socket upstream = tls.getSocketFactory().createSocket(server.getHost(), server.getPort())) {
      client.setTcpNoDelay(true);
      upstream.setTcpNoDelay(true);
      inBackground(
          () -> {
            try (client) {
              upstream.getInputStream().transferTo(client.getOutputStream());
            }
          });
      InputStream in = new BufferedInputStream(client.getInputStream());
      OutputStream out = upstream.getOutputStream();
      while (true) {
        String head = head(in);
        String line = head.substring(0, head.indexOf('\r'));
        Matcher length = LENGTH.matcher(head);
        byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
        if (throttles.test(line)) {
          throttled.add(new Request(line, System.nanoTime()));
          client.getOutputStream().write(busy());
        } else if (line.contains("watch=true")) {
          watches.add(client);
          boolean expired = expires.test(line);
          out.write(
              bytes(
                  expired ? head.replaceFirst("resourceVersion=\\d+", "resourceVersion=1") : head));
          in.transferTo(out);
          return;
        } else {
          out.write(bytes(head));
          out.write(body);
        }
      }
    }
  }

  private static String head(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.append((char) next);
    }
    return head.toString();
  }

  private static byte[] busy() {
    return bytes(
        "HTTP/1.1 429 Too Many Requests\r\nRetry-After: 1\r\nContent-Type: application/json\r\nContent-Length: "
            + BUSY.length()
            + "\r\n\r\n"
            + BUSY);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(StandardCharsets.ISO_8859_1);
  }

  void cutWatches() throws IOException {
    for (Socket each : List.copyOf(watches)) {
      watches.remove(each);
      each.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cutWatches();
  }
}
