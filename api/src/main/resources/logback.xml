<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%date{ISO8601} %level %logger{0}: %replace(%message){'\p{Cntrl}', ' '}%n</pattern>
    </encoder>
  </appender>
  <!-- It warns whenever a round runs out of moves, which is how every round ends. -->
  <logger name="ai.timefold" level="ERROR"/>
  <!-- Timefold registers the same gauges for each search. -->
  <logger name="io.micrometer" level="ERROR"/>
  <logger name="ai.timefold" level="ERROR"/>
  <!-- Timefold registers the same gauges for each search. -->
  <logger name="io.micrometer" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="stderr"/>
  </root>
</configuration>
