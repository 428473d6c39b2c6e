package io.wadi.lake.tsql;

import io.wadi.lake.duck.Quote;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Puts translated expressions into larger ones. */
final class Template {
  private static final Pattern PLACE = Pattern.compile("#(\\d)");
  private static final Pattern COSTLY = Pattern.compile("lambda |SELECT |random\\(|uuid\\(");
  private static final int LONGEST_REPEATED = 2000;

  private Template() {}

  /** Replaces {@code #0}, {@code #1} and so on. The template must hold no text of the user's. */
  static String fill(String template, String... arguments) {
    Function<List<String>, String> body =
        values ->
            PLACE
                .matcher(template)
                .replaceAll(
                    at -> Matcher.quoteReplacement(values.get(Integer.parseInt(at.group(1)))));
    boolean repeatsCostly =
        IntStream.range(0, arguments.length)
            .filter(i -> template.indexOf("#" + i) != template.lastIndexOf("#" + i))
            .anyMatch(i -> isCostly(arguments[i]));
    return repeatsCostly ? once(List.of(arguments), body) : body.apply(List.of(arguments));
  }

  /** For a body that uses its argument several times. */
  static String share(String argument, UnaryOperator<String> body) {
    return share(List.of(argument), values -> body.apply(values.get(0)));
  }

  static String share(List<String> arguments, Function<List<String>, String> body) {
    return arguments.stream().anyMatch(Template::isCostly)
        ? once(arguments, body)
        : body.apply(arguments);
  }

  /**
   * Evaluates the arguments once, as those of a lambda. Repeating them would repeat their work, and
   * double the text at each level of nesting.
   */
  static String once(List<String> arguments, Function<List<String>, String> body) {
    StringJoiner fields = new StringJoiner(", ", "{", "}");
    List<String> references = new ArrayList<>();
    for (String argument : arguments) {
      if (isConstant(argument)) {
        references.add(argument);
      } else {
        fields.add("a" + references.size() + ": " + argument);
        references.add("struct_extract(v, 'a" + references.size() + "')");
      }
    }
    return "list_transform([" + fields + "], lambda v: " + body.apply(references) + ")[1]";
  }

  /**
   * For a branch with patterns that few rows take. Within a lambda DuckDB compiles them again for
   * each small file, unless they lie in a further lambda that no row reaches.
   */
  static String rarely(List<String> arguments, Function<List<String>, String> body) {
    return arguments.stream().allMatch(Template::isConstant)
        ? body.apply(arguments)
        : once(arguments, body);
  }

  static String cast(String sql, Type type) {
    return "CAST(" + sql + " AS " + type.duck() + ")";
  }

  /** Fails the query when a row reaches it. */
  static String error(String message) {
    return "error(" + Quote.text(message) + ")";
  }

  private static boolean isCostly(String sql) {
    return !isConstant(sql) && (sql.length() > LONGEST_REPEATED || COSTLY.matcher(sql).find());
  }

  private static boolean isConstant(String sql) {
    return sql.startsWith("'") || Character.isDigit(sql.charAt(0));
  }
}
