package io.wadi.job;

import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Makes keys, variables and tables of users' names, so that no two fall together. */
public final class PlainName {
  private static final Pattern OTHER = Pattern.compile("[^\\w.-]");

  private PlainName() {}

  /** In ASCII, with any other character given by its number. */
  public static String of(String name) {
    return OTHER.matcher(name).replaceAll(found -> "u%04x".formatted(found.group().codePointAt(0)));
  }

  /**
   * The name, or else the first of {@code name_2}, {@code name_3} and so on, that can be claimed.
   */
  public static String firstFree(String name, Predicate<String> claim) {
    String free = name;
    for (int number = 2; !claim.test(free); number++) {
      free = name + "_" + number;
    }
    return free;
  }
}
