package io.wadi.asa;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.wadi.event.Shape;
import io.wadi.job.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Works out a template's {@code [expressions]} as far as that can be done without deploying it:
 * parameters, variables and joined text. Anything else, such as a listed key, is unknown and empty.
 */
final class TemplateExpressions {
  private static final Pattern TOKEN =
      Pattern.compile("\\G\\s*(?:'((?:[^']++|'')*+)'|(-?\\w+)|(\\S))");
  private static final int MOST_STEPS = 100_000;
  private static final int DEEPEST = 50;

  private final Settings template;
  private final Settings given;
  private int steps;
  private int depth;

  /** In a name, an unknown part may be the job's before the alias that is wanted: 'job/input'. */
  private boolean isInName;

  TemplateExpressions(Settings template, Settings parametersFile) {
    this.template = template;
    this.given = parametersFile.get("parameters");
  }

  /** The names of the fields, at any depth, that could not be worked out. */
  static Stream<String> unknownIn(Settings evaluated) {
    JsonNode node = evaluated.node();
    return Stream.concat(
        node.propertyStream()
            .filter(field -> field.getValue().isMissingNode())
            .map(Map.Entry::getKey),
        node.valueStream().map(Settings::new).flatMap(TemplateExpressions::unknownIn));
  }

  Settings evaluateAll(Settings part) {
    JsonNode node = part.node();
    if (node.isObject()) {
      ObjectNode object = JsonNodeFactory.instance.objectNode();
      node.forEachEntry(
          (name, value) -> {
            isInName = name.equalsIgnoreCase("name");
            object.set(name, evaluateAll(new Settings(value)).node());
          });
      return new Settings(object);
    }
    if (node.isArray()) {
      ArrayNode array = JsonNodeFactory.instance.arrayNode();
      node.forEach(element -> array.add(evaluateAll(new Settings(element)).node()));
      return new Settings(array);
    }
    String text = part.text();
    if (!text.startsWith("[") || !text.endsWith("]")) {
      return part;
    }
    if (text.startsWith("[[")) {
      return of(text.substring(1));
    }
    Tokens tokens = new Tokens(text.substring(1, text.length() - 1));
    Settings value = expression(tokens);
    return tokens.atEnd() ? value : Settings.NONE;
  }

  private Settings expression(Tokens tokens) {
    if (tokens.atEnd() || ++steps > MOST_STEPS || depth >= DEEPEST) {
      return Settings.NONE;
    }
    depth++;
    Settings value = of(tokens.take());
    if (tokens.skip("(")) {
      List<Settings> arguments = new ArrayList<>();
      if (!tokens.skip(")")) {
        do {
          arguments.add(expression(tokens));
        } while (tokens.skip(","));
        tokens.skip(")");
      }
      value = call(Shape.fold(value.text()), arguments);
    }
    while (tokens.skip(".")) {
      value = value.get(tokens.take());
    }
    depth--;
    return value;
  }

  private Settings call(String function, List<Settings> arguments) {
    if (arguments.isEmpty()) {
      return Settings.NONE;
    }
    List<String> texts = arguments.stream().map(Settings::text).toList();
    if (!isInName && arguments.stream().anyMatch(argument -> argument.node().isMissingNode())) {
      return Settings.NONE;
    }
    String first = texts.get(0);
    return switch (function) {
      case "parameters" -> parameter(first);
      case "variables" -> evaluateAll(template.get("variables").get(first));
      case "concat" -> of(String.join("", texts));
      case "format" -> of(format(texts));
      case "tolower" -> of(Shape.fold(first));
      case "string", "int", "trim" -> of(first.strip());
      default -> Settings.NONE;
    };
  }

  private Settings parameter(String name) {
    Settings value = given.get(name).get("value");
    return value.node().isMissingNode()
        ? evaluateAll(template.get("parameters").get(name).get("defaultValue"))
        : value;
  }

  private static String format(List<String> texts) {
    return Pattern.compile("\\{(\\d{1,3})}")
        .matcher(texts.get(0))
        .replaceAll(
            place -> {
              int index = Integer.parseInt(place.group(1)) + 1;
              return index < texts.size() ? Matcher.quoteReplacement(texts.get(index)) : "";
            });
  }

  private static Settings of(String text) {
    return new Settings(TextNode.valueOf(text));
  }

  private static final class Tokens {
    private final Matcher matcher;
    private boolean more;

    Tokens(String text) {
      matcher = TOKEN.matcher(text);
      more = matcher.find();
    }

    boolean atEnd() {
      return !more;
    }

    String take() {
      String text =
          !more
              ? ""
              : matcher.group(1) != null
                  ? matcher.group(1).replace("''", "'")
                  : matcher.group().strip();
      more = more && matcher.find();
      return text;
    }

    boolean skip(String sign) {
      boolean found = more && sign.equals(matcher.group(3));
      if (found) {
        take();
      }
      return found;
    }
  }
}
