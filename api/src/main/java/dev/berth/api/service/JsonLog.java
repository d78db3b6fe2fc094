package dev.berth.api.service;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import dev.berth.adapters.report.Json;
import dev.berth.adapters.report.Text;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One JSON object a line, with the time in RFC 3339 as log collectors expect it. */
public final class JsonLog extends LayoutBase<ILoggingEvent> {
  /** The key under which a log event has its caller's name. */
  public static final String CALLER = "caller";

  private record LogLine(
      Instant time,
      String level,
      String logger,
      @Nullable String caller,
      String message,
      @Nullable String stack) {}

  @Override
  public String doLayout(ILoggingEvent event) {
    return Json.text(
            new LogLine(
                event.getInstant(),
                event.getLevel().toString(),
                event.getLoggerName(),
                Stream.ofNullable(event.getKeyValuePairs())
                    .flatMap(List::stream)
                    .filter(pair -> pair.key.equals(CALLER))
                    .map(pair -> String.valueOf(pair.value))
                    .findFirst()
                    .orElse(null),
                Text.printable(String.valueOf(event.getFormattedMessage())),
                event.getThrowableProxy() == null
                    ? null
                    : ThrowableProxyUtil.asString(event.getThrowableProxy())))
        + "\n";
  }
}
