<configuration>
  <appender name="errors" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0}: %message%n%exception{1}</pattern>
    </encoder>
  </appender>
  <!-- These report each write that a test makes fail. -->
  <logger name="org.apache.catalina" level="off"/>
  <logger name="org.hibernate" level="off"/>
  <root level="warn">
    <appender-ref ref="errors"/>
  </root>
</configuration>
