package io.wadi.store;

import io.wadi.event.ConfigurationException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A path with wildcards: {@code *} stays within a name, and {@code **} crosses folders. As in
 * Synapse, names that start with {@code _} or a dot are passed over unless they are spelt out.
 */
public final class Glob {
  private static final int LONGEST = 1024;
  private static final Pattern WILDCARD_AND_TEXT =
      Pattern.compile("((?<![^/])\\*\\*/|\\*\\*?)([^*]*)");

  /** What a path that ends in a folder stands for. */
  public enum Depth {
    OWN_FILES("[^/]+"),
    ALL_BELOW(".+");

    private final String regex;

    Depth(String regex) {
      this.regex = regex;
    }
  }

  /** A file, with the text that each wildcard stood for. */
  public record Match(Store.Entry file, List<@Nullable String> wildcards) {}

  private final String prefix;
  private final List<String> names;
  private final Pattern pattern;

  public Glob(String path, Depth depth) {
    if (path.length() > LONGEST || path.indexOf("**") != path.lastIndexOf("**")) {
      throw new ConfigurationException(
          "BAD_PATTERN", "the path is too long, or has ** twice; simplify it");
    }
    prefix = prefixOf(path);
    names = List.of(path.split("/", -1));
    String last = names.get(names.size() - 1);
    String below =
        last.isEmpty() ? depth.regex : last.contains("*") ? "" : "(?:/" + depth.regex + ")?";
    pattern = Pattern.compile(Pattern.quote(prefix) + wildcards(path) + below, Pattern.DOTALL);
  }

  /** What comes before the first wildcard. */
  public static String prefixOf(String path) {
    return path.replaceFirst("(?s)\\*.*", "");
  }

  /** Sorted by path. */
  public List<Match> list(Store store) {
    List<Match> matches = new ArrayList<>();
    for (Store.Entry file : store.list(prefix)) {
      Matcher match = pattern.matcher(file.path());
      if (match.matches() && !isHidden(file.path())) {
        matches.add(
            new Match(
                file,
                IntStream.rangeClosed(1, match.groupCount()).mapToObj(match::group).toList()));
      }
    }
    return matches;
  }

  private boolean isHidden(String path) {
    for (int start = 0; start < path.length(); ) {
      int slash = path.indexOf('/', start);
      int end = slash < 0 ? path.length() : slash;
      boolean looksHidden = path.charAt(start) == '_' || path.charAt(start) == '.';
      if (looksHidden && start >= prefix.length() && !names.contains(path.substring(start, end))) {
        return true;
      }
      start = end + 1;
    }
    return false;
  }

  /**
   * A star that another follows takes as little as it can and keeps it, so matching stays quick.
   */
  private static String wildcards(String path) {
    StringBuilder regex = new StringBuilder();
    for (Matcher part = WILDCARD_AND_TEXT.matcher(path); part.find(); ) {
      String text = Pattern.quote(part.group(2));
      regex.append(
          switch (part.group(1)) {
            case "**/" -> "(?:(.*)/)?" + text;
            case "**" -> "(.*?)" + text;
            default -> (part.end() < path.length() ? "(?>" : "(?:") + "([^/]*?)" + text + ")";
          });
    }
    return regex.toString();
  }
}
