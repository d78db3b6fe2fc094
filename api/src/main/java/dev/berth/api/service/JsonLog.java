package dev.berth.api.service;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.LayoutBase;
import dev.berth.adapters.report.Text;
import java.nio.charset.StandardCharsets;

/** One JSON object a line, with the time in RFC 3339 as log collectors expect it. */
public final class JsonLog extends LayoutBase<ILoggingEvent> {
  @Override
  public String doLayout(ILoggingEvent event) {
    byte[] line =
        Json.bytes(
            Json.object(
                out -> {
                  out.writeStringField("time", event.getInstant().toString());
                  out.writeStringField("level", event.getLevel().toString());
                  out.writeStringField("logger", event.getLoggerName());
                  out.writeStringField(
                      "message", Text.printable(String.valueOf(event.getFormattedMessage())));
                  if (event.getThrowableProxy() != null) {
                    out.writeStringField(
                        "stack", ThrowableProxyUtil.asString(event.getThrowableProxy()));
                  }
                }));
    return new String(line, StandardCharsets.UTF_8) + "\n";
  }
}
