package io.wadi.console.edit;

import io.wadi.event.ConfigurationException;
import io.wadi.event.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.CollectionNode;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * A YAML file whose text is changed at the places that the parser reports, so that all else stays
 * as it was written. Each change gives the new text, in which the old nodes mean nothing.
 */
record YamlText(String file, String text) {
  private static final Pattern PLAIN = Pattern.compile("(?!(?i:null)$)\\w([\\w./:-]*\\w)?");

  static String lineEnd(String text) {
    return text.contains("\r\n") ? "\r\n" : "\n";
  }

  static String scalar(String value) {
    return PLAIN.matcher(value).matches() ? value : Json.write(value);
  }

  static Optional<NodeTuple> entry(Node node, String key) {
    return node instanceof MappingNode map
        ? map.getValue().stream().filter(pair -> hasKey(pair, key)).findFirst()
        : Optional.empty();
  }

  /** A pattern for a key, since Camel takes {@code on-error} and {@code OnError} for the same. */
  static String spellings(String key) {
    return "(?i:" + Pattern.quote(key).replaceAll("(?<=[a-z])(?=[A-Z])", "\\\\E-?\\\\Q") + ")";
  }

  private static boolean hasKey(NodeTuple pair, String key) {
    return textOf(pair.getKeyNode()).matches(spellings(key));
  }

  static Optional<Node> get(Node node, String key) {
    return entry(node, key).map(NodeTuple::getValueNode);
  }

  static String textOf(Node node) {
    return node instanceof ScalarNode scalar ? scalar.getValue() : "";
  }

  static List<Node> items(Node node) {
    return node instanceof SequenceNode list ? list.getValue() : List.of();
  }

  static boolean isFlow(Node node) {
    return node instanceof CollectionNode<?> inner && inner.getFlowStyle() == FlowStyle.FLOW;
  }

  List<Node> topItems() {
    try {
      return new Compose(LoadSettings.builder().build())
          .composeString(text)
          .map(YamlText::items)
          .orElse(List.of());
    } catch (YamlEngineException e) {
      // Its message would quote the line, which may hold a password.
      throw refusal("it is not valid YAML");
    }
  }

  ConfigurationException refusal(String why) {
    return new ConfigurationException(
        "EDIT_BY_HAND", "the console cannot change " + file + ", since " + why + "; edit its text");
  }

  /** Sets a key to a value that is already YAML and may have several lines, or removes it. */
  YamlText set(Node node, String key, @Nullable String value) {
    if (!(own(node) instanceof MappingNode map)) {
      throw refusal("'" + key + "' has no place in it");
    }
    NodeTuple old = entry(map, key).orElse(null);
    if (old == null && value == null) {
      return this;
    }
    if (isFlow(map)) {
      return setInFlow(map, key, value);
    }
    if (value == null) {
      return removeLines(
          start(entry(map, key).orElseThrow().getKeyNode()), get(map, key).orElseThrow());
    }
    String pair = indented(key + (value.startsWith("\n") ? ":" : ": ") + value, column(map));
    if (old != null) {
      return splice(start(old.getKeyNode()), end(own(old.getValueNode())), pair);
    }
    // Settings go before the steps, which may be long.
    Node last = map.getValue().get(0).getValueNode();
    for (NodeTuple one : map.getValue()) {
      last = one.getValueNode() instanceof ScalarNode ? own(one.getValueNode()) : last;
    }
    int at = endOfLine(end(last));
    return splice(at, at, indented("\n", column(map)) + pair);
  }

  YamlText replace(Node scalar, String value) {
    return splice(start(own(scalar)), end(scalar), value);
  }

  /** Puts an item before another of a list, and before the comments above that one. */
  YamlText insertBefore(Node item, String lines) {
    int at = startOfLine(dashOf(item));
    int indent = dashOf(item) - at;
    while (at > 0 && text.substring(startOfLine(at - 1), at).strip().startsWith("#")) {
      at = startOfLine(at - 1);
    }
    return splice(at, at, " ".repeat(indent) + indented("- " + lines, indent + 2) + lineEnd(text));
  }

  YamlText removeItem(Node item) {
    return removeLines(dashOf(item), item);
  }

  private YamlText setInFlow(MappingNode map, String key, @Nullable String value) {
    List<String> pairs = new ArrayList<>();
    for (NodeTuple pair : map.getValue()) {
      if (!hasKey(pair, key)) {
        pairs.add(text.substring(start(pair.getKeyNode()), end(own(pair.getValueNode()))));
      } else if (value != null) {
        pairs.add(key + ": " + value);
      }
    }
    if (value != null && entry(map, key).isEmpty()) {
      pairs.add(key + ": " + value);
    }
    return splice(start(map), end(map), "{" + String.join(", ", pairs) + "}");
  }

  private YamlText removeLines(int from, Node last) {
    int next = text.indexOf('\n', end(own(last)));
    return splice(startOfLine(from), next < 0 ? text.length() : next + 1, "");
  }

  private int dashOf(Node item) {
    int at = start(own(item));
    String before = text.substring(startOfLine(at), at);
    if (!before.strip().equals("-")) {
      throw refusal("its steps do not each start a line");
    }
    return startOfLine(at) + before.indexOf('-');
  }

  /** A node with an anchor may stand in other places too, and has the marks of only one. */
  private Node own(Node node) {
    if (node.getAnchor().isPresent()) {
      throw refusal("that part has a YAML anchor");
    }
    return node;
  }

  private YamlText splice(int from, int to, String replacement) {
    return new YamlText(file, text.substring(0, from) + replacement + text.substring(to));
  }

  private String indented(String lines, int by) {
    return lines.replace("\n", lineEnd(text) + " ".repeat(by));
  }

  private int startOfLine(int at) {
    return text.lastIndexOf('\n', at - 1) + 1;
  }

  private int endOfLine(int at) {
    int end = at;
    while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
      end++;
    }
    return end;
  }

  private static int column(Node node) {
    return node.getStartMark().orElseThrow().getColumn();
  }

  private int start(Node node) {
    return offset(node.getStartMark());
  }

  /** The parser's end of a block lies at the next token, past any comments. */
  private int end(Node node) {
    if (node instanceof MappingNode map && !isFlow(map)) {
      return end(own(map.getValue().get(map.getValue().size() - 1).getValueNode()));
    }
    if (node instanceof SequenceNode list && !isFlow(list)) {
      return end(own(list.getValue().get(list.getValue().size() - 1)));
    }
    return text.substring(0, offset(node.getEndMark())).stripTrailing().length();
  }

  private int offset(Optional<Mark> mark) {
    return text.offsetByCodePoints(0, mark.orElseThrow().getIndex());
  }
}
