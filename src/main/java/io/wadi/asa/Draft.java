package io.wadi.asa;

import io.wadi.job.PlainName;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The project that an import is putting together, and what it has to tell the user. */
final class Draft {
  final Map<String, byte[]> files = new LinkedHashMap<>();
  final List<String> remarks = new ArrayList<>();
  final List<String> variables = new ArrayList<>();
  private final Map<String, String> properties = new LinkedHashMap<>();

  /** The names from the project, by how each is spelt in a variable. */
  private final Map<String, String> owners = new HashMap<>();

  /** A name from the project, made safe for a file, property or variable that is its alone. */
  String safe(String name) {
    String plain = PlainName.of(name.replaceAll("[\\s\\p{Punct}&&[^-]]", "_"));
    return PlainName.firstFree(
        plain,
        free -> owners.computeIfAbsent(asVariable(free), first -> name).equalsIgnoreCase(name));
  }

  private static String asVariable(String name) {
    return name.replace('-', '_').toUpperCase(Locale.ROOT);
  }

  /** Gives the file's path. */
  String file(String path, String text) {
    files.put(path, text.getBytes(StandardCharsets.UTF_8));
    return path;
  }

  /** Gives the placeholder by which a route reads the property. */
  String property(String alias, String name, String value) {
    return "{{" + define(alias, name, value) + "}}";
  }

  /** Read by reference, since a placeholder would cut a password short at a sign such as '&'. */
  String password(String alias) {
    String variable = variable(alias, "password", "the database password of '" + alias + "'");
    return "#property:" + define(alias, "password", variable);
  }

  private String define(String alias, String name, String value) {
    String key = safe(alias) + "." + name;
    properties.put(key, value);
    return key;
  }

  /** Gives the placeholder for a secret, or anything else that the user has to supply. */
  String variable(String alias, String name, String meaning) {
    String variable = asVariable(safe(alias) + "_" + name);
    variables.add(variable + ": " + meaning);
    return "{{env:" + variable + "}}";
  }

  /** The value if the project gives it, else a variable. */
  String known(String value, String alias, String name) {
    return value.isEmpty() ? variable(alias, name, "the " + name + " of '" + alias + "'") : value;
  }

  String propertiesText() {
    StringBuilder text = new StringBuilder("# Secrets come from the environment.\n");
    properties.forEach(
        (key, value) ->
            text.append(
                key
                    + "="
                    + value.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r")
                    + "\n"));
    return text.toString();
  }
}
