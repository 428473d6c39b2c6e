package io.wadi.job;

import java.util.regex.Pattern;

/** A user's name where only ASCII will do, as in a property's key or a variable. */
public final class PlainName {
  private static final Pattern OTHER = Pattern.compile("[^\\w.-]");

  private PlainName() {}

  /** Any other character is given by its number, so that names in other scripts stay apart. */
  public static String of(String name) {
    return OTHER.matcher(name).replaceAll(found -> "u%04x".formatted(found.group().codePointAt(0)));
  }
}
