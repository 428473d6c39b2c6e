package io.wadi.sql.dialect;

import io.wadi.event.ConfigurationException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the settings in a JDBC URL. */
final class UrlOptions {
  private static final int HIGHEST_PORT = 65_535;

  private UrlOptions() {}

  /** The pattern's two groups are a name and a value. */
  static Map<String, String> parse(String url, String pattern) {
    Map<String, String> options = new HashMap<>();
    Matcher option = Pattern.compile(pattern).matcher(url);
    while (option.find()) {
      options.put(option.group(1).strip().toLowerCase(Locale.ROOT), option.group(2).strip());
    }
    return Map.copyOf(options);
  }

  /** The port is not quoted, since it may be part of a misplaced password. */
  static void requireValidPorts(String url, Map<String, String> options) {
    String[] parts = address(url).split("/", -1);
    String hosts = parts.length < 3 ? "" : parts[2].replaceAll("\\[.*?]", "");
    Stream<String> ports =
        Stream.concat(
            Stream.of(hosts.split(","))
                .filter(host -> host.contains(":"))
                .map(host -> host.substring(host.indexOf(':') + 1).strip()),
            Stream.of("port", "portnumber").filter(options::containsKey).map(options::get));
    if (!ports.allMatch(UrlOptions::isPort)) {
      throw new ConfigurationException(
          "BAD_DATABASE_URL",
          "the port in a database's URL has to be a number from 1 to " + HIGHEST_PORT);
    }
  }

  private static boolean isPort(String text) {
    return text.matches("0*[1-9]\\d{0,4}") && Integer.parseInt(text) <= HIGHEST_PORT;
  }

  /** The part before the settings, less any {@code user:password@} that was put there in error. */
  static String address(String url) {
    return url.replaceFirst("//[^;?]*@", "//").split("[;?]", 2)[0];
  }
}
