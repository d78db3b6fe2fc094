package dev.berth.api.http;

import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.ServerHttpRequest;
import io.micronaut.http.body.AvailableByteBody;
import io.micronaut.http.body.ByteBody;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.zip.GZIPInputStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A request's body. Its bytes are counted as they arrive, and again as they are unzipped. */
final class Upload {
  /** The attribute of a request that has its {@link Admission.Ticket}. */
  static final String TICKET = "berth.ticket";

  /** Less than this is no headway, so that a trickle times out as silence does. */
  private static final int HEADWAY = 64 << 10;

  private final Settings settings;
  private final Admission.Ticket ticket;
  private final List<byte[]> blocks = new ArrayList<>();
  private final ByteArrayOutputStream latest = new ByteArrayOutputStream();
  private int size;

  private Upload(Settings settings, Admission.Ticket ticket) {
    this.settings = settings;
    this.ticket = ticket;
  }

  static CompletableFuture<Upload> of(HttpRequest<?> request, Settings settings) {
    Upload upload =
        new Upload(settings, request.getAttribute(TICKET, Admission.Ticket.class).orElseThrow());
    ByteBody body = ((ServerHttpRequest<?>) request).byteBody();
    Flux<byte[]> headway = Flux.from(body.toByteArrayPublisher()).filter(upload::add);
    if (!(body instanceof AvailableByteBody)) {
      headway =
          headway.timeout(
              settings.stall(),
              Mono.error(() -> new Refusal(HttpStatus.REQUEST_TIMEOUT, "the body has stalled")));
    }
    return headway.then(Mono.just(upload)).toFuture();
  }

  /** Returns whether that made headway. */
  private boolean add(byte[] block) {
    if (block.length > settings.largestBody() - size) {
      throw Requests.tooLarge(settings);
    }
    ticket.hold(block.length);
    size += block.length;
    // A client chooses the size of its chunks, and each array has a cost of its own.
    latest.writeBytes(block);
    if (latest.size() < HEADWAY) {
      return false;
    }
    blocks.add(latest.toByteArray());
    latest.reset();
    return true;
  }

  private byte[] drain() {
    ByteBuffer whole = ByteBuffer.allocate(size);
    blocks.forEach(whole::put);
    whole.put(latest.toByteArray());
    blocks.clear();
    latest.reset();
    size = 0;
    return whole.array();
  }

  /** To be called once. The limit is on what a body holds, however well that packs. */
  byte[] unzipped() {
    byte[] body = drain();
    if (!zipped(body)) {
      return body;
    }
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(body))) {
      for (byte[] block = in.readNBytes(HEADWAY);
          block.length > 0;
          block = in.readNBytes(HEADWAY)) {
        add(block);
      }
    } catch (IOException damaged) {
      throw Requests.bad("is damaged or unfinished gzip");
    }
    byte[] plain = drain();
    if (zipped(plain)) {
      throw Requests.bad("is gzipped twice");
    }
    return plain;
  }

  private static boolean zipped(byte[] body) {
    return body.length > 1 && body[0] == 0x1f && body[1] == (byte) 0x8b;
  }
}
