<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%level %logger: %message%n</pattern>
    </encoder>
  </appender>
  <root level="warn">
    <appender-ref ref="console"/>
  </root>
</configuration>
