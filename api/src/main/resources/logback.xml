<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder class="ch.qos.logback.core.encoder.LayoutWrappingEncoder">
      <charset>UTF-8</charset>
      <layout class="dev.berth.api.service.JsonLog"/>
    </encoder>
  </appender>
  <logger name="dev.berth" level="INFO"/>
  <!-- It warns whenever a round runs out of moves, which is how every round ends. -->
  <logger name="ai.timefold" level="ERROR"/>
  <!-- Timefold registers the same gauge for each solver that runs beside another. -->
  <logger name="io.micrometer" level="ERROR"/>
  <!-- It warns of a caller's mistaken arguments, which the caller is told of. -->
  <logger name="io.modelcontextprotocol.util.ToolInputValidator" level="ERROR"/>
  <!-- It logs every failed attempt with its stack, where Berth says the same in a line. -->
  <logger name="io.fabric8" level="OFF"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
