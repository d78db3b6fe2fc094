package dev.berth.api.service;

import dev.berth.engine.threads.Futures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whose each token is, as its file says now. With no file, everyone may do everything. */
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

  public static final Tokens NONE = new Tokens(null, "");

  private static final Logger LOG = LoggerFactory.getLogger(Tokens.class);
  private static final String BEARER = "Bearer ";
  private static final long POLL_MILLIS = 250;

  private final @Nullable Path file;
  private volatile Map<String, Caller> callers;
  private volatile String refusal = "";
  private String seen;
  private String inForce;

  private Tokens(@Nullable Path file, String text) {
    this.file = file;
    callers = file == null ? Map.of() : TokenFile.parse(file, text);
    seen = text;
    inForce = text;
  }

  /**
   * Reads a tokens file.
   *
   * @throws BadInputException with every faulty line, and never a token
   */
  public static Tokens read(Path file) {
    Tokens tokens = new Tokens(file, TokenFile.text(file));
    if (tokens.callers.isEmpty()) {
      throw TokenFile.refused(file, "has no token");
    }
    return tokens;
  }

  public boolean required() {
    return file != null;
  }

  /** Whether the file's last edit was refused. */
  public boolean stale() {
    return !refusal.isEmpty();
  }

  /** Follows the file's edits, unless it is a pipe, until the result is run. */
  public Runnable watch() {
    Path watched = file;
    if (watched == null || !Files.isRegularFile(watched)) {
      return () -> {};
    }
    ScheduledExecutorService poller =
        Executors.newSingleThreadScheduledExecutor(Futures.daemons("token-watch"));
    var unused =
        poller.scheduleWithFixedDelay(() -> poll(watched), 0, POLL_MILLIS, TimeUnit.MILLISECONDS);
    return poller::shutdown;
  }

  /** An edit counts once it has been read twice, since half a line could be an operator's token. */
  private synchronized void poll(Path watched) {
    try {
      String text = TokenFile.text(watched);
      if (!text.equals(seen)) {
        seen = text;
        return;
      }
      if (!text.equals(inForce)) {
        callers = TokenFile.parse(watched, text);
        inForce = text;
        LOG.info("the edited tokens are in force, {} in all", callers.size());
      }
      refusal = "";
    } catch (RuntimeException refused) {
      String why = String.valueOf(refused.getMessage());
      if (!why.equals(refusal)) {
        LOG.error("the edited tokens are refused, and the last good ones stay in force: {}", why);
      }
      refusal = why;
    }
  }

  /**
   * Who sends this {@code Authorization} header. Only digests are compared, so the time that it
   * takes tells nothing of any token.
   */
  public Optional<Caller> of(@Nullable String authorization) {
    if (!required()) {
      return Optional.of(Caller.ANONYMOUS);
    }
    return Optional.ofNullable(authorization)
        .filter(header -> header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
        .map(header -> callers.get(TokenFile.digest(header.substring(BEARER.length()).strip())));
  }
}
