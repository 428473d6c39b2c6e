package io.wadi.lake.serve;

import static java.util.Map.entry;

import io.wadi.event.OutageException;
import io.wadi.event.WadiException;
import io.wadi.job.Secrets;
import io.wadi.lake.serve.wire.PgException;
import io.wadi.lake.serve.wire.SqlState;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives each failure the SQLSTATE that PostgreSQL would, and a message fit for a client. */
final class Errors {
  private static final Logger LOG = LoggerFactory.getLogger(Errors.class);

  /** DuckDB says what kind of error it is only in its message. The first that fits counts. */
  private static final List<Map.Entry<Pattern, SqlState>> KINDS =
      List.of(
          kind("Invalid Input Error: division by zero", SqlState.DIVISION_BY_ZERO),
          kind("Invalid Input Error: (rows too wide|value too large)", SqlState.PAST_LIMIT),
          kind("Invalid Input Error: unrecognized configuration", SqlState.UNKNOWN_OBJECT),
          kind("Invalid Input Error: More than one row", SqlState.MORE_THAN_ONE_ROW),
          kind(
              "Catalog Error: (Table with|Schema)|UNKNOWN_TABLE|Binder Error: Referenced table",
              SqlState.UNKNOWN_TABLE),
          kind("Catalog Error: \\w+ Function|Binder Error: No function", SqlState.UNKNOWN_FUNCTION),
          kind("Catalog Error", SqlState.UNKNOWN_OBJECT),
          kind("Binder Error: (Referenced column|.* not have a column)", SqlState.UNKNOWN_COLUMN),
          kind("Binder Error: Ambiguous", SqlState.AMBIGUOUS_COLUMN),
          kind("Binder Error: .* GROUP BY", SqlState.GROUPING_ERROR),
          kind("Parser Error", SqlState.SYNTAX_ERROR),
          kind("Out of Range Error|Conversion Error: .* out of range", SqlState.OUT_OF_RANGE),
          kind("Conversion Error|Invalid Input Error: invalid input syntax", SqlState.BAD_TEXT),
          kind("Invalid Input Error", SqlState.DATA_EXCEPTION),
          kind("Out of Memory Error", SqlState.OUT_OF_MEMORY),
          kind("^QUERY_(CANCELLED|TIMEOUT)", SqlState.CANCELED),
          kind("Permission Error|OUTSIDE", SqlState.NOT_ALLOWED),
          kind("Not implemented Error|UNSUPPORTED:", SqlState.NOT_SUPPORTED),
          kind("IO Error", SqlState.IO_ERROR));

  private Errors() {}

  static PgException explain(Throwable failure) {
    if (failure instanceof PgException known) {
      return known;
    }
    if (failure instanceof OutOfMemoryError) {
      return SqlState.OUT_OF_MEMORY.error("the result's values do not fit in the server's heap");
    }
    if (failure instanceof StackOverflowError) {
      return SqlState.PAST_LIMIT.error("the query is nested too deeply");
    }
    if (failure instanceof DateTimeException) {
      return SqlState.OUT_OF_RANGE.error(String.valueOf(failure.getMessage()));
    }
    if (failure instanceof OutageException) {
      return SqlState.IO_ERROR.error(Secrets.describe(failure));
    }
    if (failure instanceof SQLException || failure instanceof WadiException) {
      return classify(String.valueOf(failure.getMessage()));
    }
    LOG.error("A client's request failed unexpectedly", failure);
    return SqlState.INTERNAL_ERROR.error("an internal error; the server's log has its cause");
  }

  private static PgException classify(String message) {
    // A place or an excerpt would be of the translation, which the client never wrote.
    String shown = message.replaceFirst("^query:\\d+:\\d+: ([^\n]*)\n.*\n[ |]*\\^+", "$1;");
    return KINDS.stream()
        .filter(kind -> kind.getKey().matcher(shown).find())
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(SqlState.BAD_QUERY)
        .error(shown.replaceFirst("^(BAD_QUERY|QUERY_FAILED): [\\w ]+ Error: ", ""));
  }

  private static Map.Entry<Pattern, SqlState> kind(String pattern, SqlState state) {
    return entry(Pattern.compile(pattern), state);
  }
}
