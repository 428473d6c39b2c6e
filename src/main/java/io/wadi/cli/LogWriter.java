package io.wadi.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.encoder.JsonEncoder;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import io.wadi.event.WadiException;
import io.wadi.job.Secrets;
import java.nio.charset.StandardCharsets;
import java.time.Clock;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.core.NestedExceptionUtils;

/** Writes each event as text or as a line of JSON, without secrets or floods of one error. */
final class LogWriter extends AppenderBase<ILoggingEvent> {
  private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss");

  private final Consumer<byte[]> output;
  private final Optional<JsonEncoder> json;
  private final Clock clock;
  private final Repeats repeats = new Repeats();

  LogWriter(Consumer<byte[]> output, boolean asJson, Clock clock) {
    this.output = output;
    this.json = asJson ? Optional.of(jsonEncoder()) : Optional.empty();
    this.clock = clock;
  }

  @Override
  protected void append(ILoggingEvent event) {
    boolean isOwn = event.getLoggerName().startsWith("io.wadi.");
    // Wadi itself logs an exception only where it did not expect one.
    boolean inFull = isOwn || ((LoggerContext) getContext()).getLogger("io.wadi").isDebugEnabled();
    String said = inFull ? String.valueOf(event.getFormattedMessage()) : inBrief(event);
    Optional<String> note =
        event.getLevel().isGreaterOrEqual(Level.WARN)
            ? repeats.admit(event.getLoggerName() + " " + said, clock.instant())
            : Optional.of("");
    if (note.isEmpty()) {
      return;
    }
    // Wadi's own messages hold no secret, and may quote a query's key=.
    String message =
        (isOwn ? said : Secrets.hide(said)) + note.get() + (inFull ? trace(event) : "");
    output.accept(
        json.map(encoder -> encoder.encode(withMessage(event, message)))
            .orElseGet(() -> text(event, message)));
  }

  private byte[] text(ILoggingEvent event, String message) {
    return (TIME.format(LocalTime.now(clock)) + " " + event.getLevel() + " " + message + "\n")
        .getBytes(StandardCharsets.UTF_8);
  }

  /** With the deepest cause in place of a stack trace and Camel's table of steps. */
  private static String inBrief(ILoggingEvent event) {
    String said = String.valueOf(event.getFormattedMessage()).split("\\s+Message History", 2)[0];
    if (!(event.getThrowableProxy() instanceof ThrowableProxy thrown)) {
      return said;
    }
    Throwable cause = WadiException.within(thrown.getThrowable());
    if (!(cause instanceof WadiException)) {
      cause = NestedExceptionUtils.getMostSpecificCause(cause);
    }
    return said.contains(String.valueOf(cause.getMessage()))
        ? said
        : said + "; caused by " + Secrets.describe(cause);
  }

  private static String trace(ILoggingEvent event) {
    return event.getThrowableProxy() == null
        ? ""
        : "\n" + Secrets.hide(ThrowableProxyUtil.asString(event.getThrowableProxy())).strip();
  }

  private static ILoggingEvent withMessage(ILoggingEvent event, String message) {
    LoggingEvent shown = new LoggingEvent();
    shown.setInstant(event.getInstant());
    shown.setLevel(event.getLevel());
    shown.setThreadName(event.getThreadName());
    shown.setLoggerName(event.getLoggerName());
    shown.setMessage(message);
    return shown;
  }

  private static JsonEncoder jsonEncoder() {
    JsonEncoder encoder = new JsonEncoder();
    encoder.setWithSequenceNumber(false);
    encoder.setWithNanoseconds(false);
    encoder.setWithContext(false);
    encoder.setWithMDC(false);
    encoder.setWithThrowable(false);
    encoder.start();
    return encoder;
  }
}
