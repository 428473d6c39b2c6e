package io.wadi.console.edit;

import io.wadi.event.ConfigurationException;
import io.wadi.job.Secrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A route or property file with a numbered stand-in for each secret that was typed into it, so that
 * it can be edited in a browser that never gets them.
 */
public record HiddenSecrets(String shown, List<String> secrets) {
  private static final String NAME =
      "(?:password|passwd|pwd|secret|token|signature|\\bsig|(?:access|account|api|secret)[._-]?key)";
  private static final String NO_REFERENCE = "(?![\"']?(?:RAW\\()?(?:\\{\\{|#property:|\\.{3}))";

  /** To the end of its line, with the lines that a backslash or YAML's | and > carry it on to. */
  private static final String SETTING =
      "^(?<indent>[ \\t]*+)[#! -]*+[\\w.-]{0,200}"
          + NAME
          + "[\"']?[ \\t]*+[:=][ \\t]*+"
          + NO_REFERENCE
          + "(?<setting>[|>][+-]?(?:\\r?\\n\\k<indent>[ \\t].*)++|(?:[^\\\\\\r\\n]++|\\\\\\r?(?s:.))++)";

  private static final String PART =
      NAME
          + "(?:[ \\t]*+=[ \\t]*+|%3D|[\"']?:[ \\t]++)"
          + NO_REFERENCE
          + "(?<part>RAW\\(.*\\)|\\{[^}\\n]*+}|\"[^\"\\n]++\"|'[^'\\n]++'|(?:[^;&\"'\\r\\n]++|"
          + Secrets.INNER_AMPERSAND
          + ")++)";

  private static final String IN_URL = "://[^/:@\\s]++:" + NO_REFERENCE + "(?<url>[^/@\\s]++)(?=@)";
  private static final Pattern SECRET =
      Pattern.compile("(?im)" + String.join("|", SETTING, PART, IN_URL));
  private static final Pattern STAND_IN = Pattern.compile("«secret (\\d{1,6})»");

  public static HiddenSecrets in(String path, String text) {
    List<String> secrets = new ArrayList<>();
    if (!path.matches(".*\\.(ya?ml|properties)")) {
      return new HiddenSecrets(text, secrets);
    }
    StringBuilder shown = new StringBuilder();
    int done = 0;
    for (Matcher match = SECRET.matcher(text); match.find(); done = match.end()) {
      String secret =
          Stream.of("setting", "part", "url")
              .map(match::group)
              .filter(Objects::nonNull)
              .findFirst()
              .orElseThrow();
      secrets.add(secret);
      shown
          .append(text, done, match.end() - secret.length())
          .append("«secret " + secrets.size() + "»");
    }
    return new HiddenSecrets(shown + text.substring(done), secrets);
  }

  /** Puts the secrets back into an edited text. */
  public String restore(String edited) {
    return STAND_IN
        .matcher(edited)
        .replaceAll(
            match -> {
              int number = Integer.parseInt(match.group(1));
              if (number < 1 || number > secrets.size()) {
                throw new ConfigurationException(
                    "UNKNOWN_SECRET", match.group() + " stands for nothing in this file");
              }
              return Matcher.quoteReplacement(secrets.get(number - 1));
            });
  }
}
