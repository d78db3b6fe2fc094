package dev.berth.adapters.kube;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP proxy that leads every tunnel to one loopback port. */
final class Relay implements AutoCloseable {
  final List<String> tunnels = new CopyOnWriteArrayList<>();
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final Set<Socket> silenced = ConcurrentHashMap.newKeySet();

  Relay(int target) throws IOException {
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            openTunnel(client);
            Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
            sockets.addAll(List.of(client, server));
            inBackground(() -> copy(client, server));
            inBackground(() -> copy(server, client));
          }
        });
  }

  private void inBackground(Callable<?> work) {
    var unused = threads.submit(work);
  }

  private void openTunnel(Socket client) throws IOException {
    String head = "";
    for (int next = 0; next >= 0 && !head.endsWith("\r\n\r\n"); head += (char) next) {
      next = client.getInputStream().read();
    }
    tunnels.add(head);
    client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(StandardCharsets.UTF_8));
  }

  private Socket copy(Socket from, Socket to) throws IOException {
    byte[] bytes = new byte[8192];
    for (int count;
        (count = from.getInputStream().read(bytes)) >= 0 && !silenced.contains(from); ) {
      to.getOutputStream().write(bytes, 0, count);
    }
    if (!silenced.contains(from)) {
      to.close();
    }
    return from;
  }

  /** The connections that are open stay so, and carry nothing more. */
  void silence() {
    silenced.addAll(sockets);
  }

  int port() {
    return listener.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket each : sockets) {
      each.close();
    }
    threads.shutdownNow();
  }
}
