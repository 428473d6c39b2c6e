package io.wadi.lake.query;

import io.wadi.event.ConfigurationException;
import io.wadi.event.OperatorException;
import io.wadi.event.WadiException;
import io.wadi.lake.duck.Duck;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Words DuckDB's errors for somebody who wrote neither the SQL it ran nor the options it names. */
final class DuckErrors {
  private static final Pattern MISTAKE =
      Pattern.compile("(Parser|Binder|Catalog|Permission|Not implemented) Error");
  private static final Pattern FILE = Pattern.compile("\\n\\s*file = (.*)");
  private static final Pattern UNEVEN =
      Pattern.compile("Error when sniffing file \"(.*)\"\\.\\s*It was not possible");
  private static final String DUCKS_ADVICE =
      "(?i:Possible (fixes|solutions?)):|The search space used was|You may want to use read_blob|To correctly parse this file";
  private static final int LONGEST = 2000;

  private DuckErrors() {}

  static WadiException explain(SQLException failure, Lake lake) {
    String whole = Duck.messageOf(failure);
    Matcher file = FILE.matcher(whole);
    String message =
        whole
                .replaceFirst("(Original Line: .{200}).+", "$1...")
                .replaceFirst("(?s)\\s*(" + DUCKS_ADVICE + ").*", "")
            + (file.find() ? "\nin " + file.group(1) : "");
    String folder =
        Pattern.quote(lake.cache.folder() + "/")
            + (lake.store.localPath("").isPresent() ? "" : "\\d+/");
    message = message.replaceAll(folder, "");
    if (message.length() > LONGEST) {
      message = message.substring(0, LONGEST) + "...";
    }
    Matcher uneven = UNEVEN.matcher(message);
    if (uneven.find()) {
      return new OperatorException(
          "BAD_CSV",
          "the lines of "
              + uneven.group(1)
              + " differ in their number of fields or in how they end; check FIELDTERMINATOR and FIELDQUOTE, pass over a title with FIRSTROW, and look for a line of only spaces",
          failure);
    }
    if (message.contains("Maximum line size of") || message.contains("Parallel CSV Reader")) {
      return new OperatorException(
          "LINE_TOO_LONG",
          "a line is longer than the limit of %s MB, or a quote is never closed%s"
              .formatted(
                  TextReader.LONGEST_LINE / 1_000_000,
                  message.replaceFirst("(?s).*?(\nin [^\n]*)?$", "$1")),
          failure);
    }
    if (MISTAKE.matcher(message).lookingAt()) {
      ConfigurationException mistake =
          new ConfigurationException("BAD_QUERY", message + advice(message));
      mistake.addSuppressed(failure);
      return mistake;
    }
    if (message.startsWith("Out of Memory")) {
      return new OperatorException(
          "QUERY_TOO_BIG",
          "the query needs more memory than it may use; read less, or raise the limit. " + message,
          failure);
    }
    return new OperatorException("QUERY_FAILED", message + advice(message), failure);
  }

  private static String advice(String message) {
    if (message.contains("Cannot access file")) {
      return "\nA symbolic link that leads out of the lake is not followed";
    }
    if (message.contains("read_text: could not read")) {
      return "\nA file that is one row must be UTF-8, and not compressed";
    }
    if (message.contains("Invalid unicode")) {
      return "\nSave it as UTF-8, or give its CODEPAGE: '28591' for Latin-1, '1200' for UTF-16. Gzip needs the ending .gz, or DATA_COMPRESSION = 'GZIP'";
    }
    return message.contains("Malformed JSON")
        ? "\nWHERE ISJSON(...) = 1 passes over such rows"
        : "";
  }
}
