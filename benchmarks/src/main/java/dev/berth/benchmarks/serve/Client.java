package dev.berth.benchmarks.serve;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One kept-alive connection. The JDK's client would take as much processor time as the server does.
 */
public final class Client implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 120_000;
  private static final String HEAD =
      "%s %s HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %s\r\n\r\n";

  private final Socket socket;
  private final InputStream in;

  Client(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(PATIENCE_MILLIS);
    in = new BufferedInputStream(socket.getInputStream());
  }

  /** The answer's body. Any status but 200 is an error. */
  public String send(String method, String path, String body) throws IOException {
    int length = body.getBytes(StandardCharsets.UTF_8).length;
    String head = HEAD.formatted(method, path, length);
    socket.getOutputStream().write((head + body).getBytes(StandardCharsets.UTF_8));
    String status = line();
    int size = 0;
    for (String header = line(); !header.isEmpty(); header = line()) {
      if (header.toLowerCase(Locale.ROOT).startsWith("content-length:")) {
        size = Integer.parseInt(header.substring(header.indexOf(':') + 1).strip());
      }
    }
    String answer = new String(in.readNBytes(size), StandardCharsets.UTF_8);
    if (!status.contains(" 200 ")) {
      throw new IOException(method + " " + path + " gave " + status + ": " + answer);
    }
    return answer;
  }

  /** The sum of the meters that the pattern finds, with the value as its first group. */
  public long total(Pattern meter) throws IOException {
    Stream<MatchResult> found = meter.matcher(send("GET", "/metrics", "")).results();
    return (long) found.mapToDouble(each -> Double.parseDouble(each.group(1))).sum();
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("the server closed the connection");
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
