package io.wadi.console.edit;

import static io.wadi.console.edit.YamlText.get;
import static io.wadi.console.edit.YamlText.items;
import static io.wadi.console.edit.YamlText.scalar;
import static io.wadi.console.edit.YamlText.textOf;

import io.wadi.event.ConfigurationException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** One route in a draft's file. Its steps may be in Camel's long or short form. */
public record RouteText(Draft draft, String file, String id) {
  public static final String SOURCE = "wadi-source";
  public static final String TABLE = "wadi-table";
  public static final String COMMIT = "wadi-commit";

  private static final String PARAMETERS = "parameters";
  private static final Pattern CAMEL_SYNTAX = Pattern.compile("^#|^RAW[({]|&|\\{\\{|}}");

  /** An endpoint, which is a URI or holds one, and the item of a list that it is the value of. */
  private record Place(Node item, Node endpoint) {
    Node uri() {
      return get(endpoint, "uri").orElse(endpoint);
    }
  }

  /** The n-th step of a scheme. It is looked up for each use, since changes move it. */
  public final class Step {
    private final String scheme;
    private final int index;

    private Step(String scheme, int index) {
      this.scheme = scheme;
      this.index = index;
    }

    /** As it is written, with any placeholder. */
    public Optional<String> option(String name) {
      Matcher inUri = inUri(name);
      return get(place().endpoint(), PARAMETERS)
          .flatMap(options -> get(options, name))
          .map(YamlText::textOf)
          .or(() -> inUri.find() ? Optional.of(inUri.group(1)) : Optional.empty());
    }

    /** Sets an option to what a user typed, or with no text removes it. */
    public void setText(String name, String text) {
      if (CAMEL_SYNTAX.matcher(text).find()) {
        throw new ConfigurationException(
            "BAD_OPTION", name + " is '" + text + "', but cannot start with # or hold & or {{ }}");
      }
      set(name, text.isEmpty() ? null : text);
    }

    /** Writes only what differs, so that a placeholder or a default stays one. */
    public void change(String name, String now, String wanted) {
      if (!wanted.equals(now)) {
        setText(name, wanted);
      }
    }

    /** The value may be a placeholder; null removes the option. */
    public void set(String name, @Nullable String value) {
      if (option(name).equals(Optional.ofNullable(value))) {
        return;
      }
      if (inUri(name).find()) {
        setUri(inUri(name).replaceFirst("").replaceFirst("[?&]$", ""));
      }
      if (value != null && place().endpoint() instanceof ScalarNode uri) {
        keep(yaml().replace(uri, "{uri: " + scalar(uri.getValue()) + "}"));
      }
      Node endpoint = place().endpoint();
      if (get(endpoint, PARAMETERS).orElse(null) instanceof MappingNode options) {
        boolean emptied =
            value == null && options.getValue().size() == 1 && option(name).isPresent();
        keep(
            emptied
                ? yaml().set(endpoint, PARAMETERS, null)
                : yaml().set(options, name, value == null ? null : scalar(value)));
      } else if (value != null) {
        String pair = name + ": " + scalar(value);
        keep(
            yaml()
                .set(
                    endpoint,
                    PARAMETERS,
                    YamlText.isFlow(endpoint) ? "{" + pair + "}" : "\n  " + pair));
      }
    }

    /** Changes what follows the scheme, such as a table's name. */
    public void rename(String name) {
      String uri = textOf(place().uri());
      setUri(uriOf(scheme, name) + (uri.contains("?") ? uri.substring(uri.indexOf('?')) : ""));
    }

    public void remove() {
      keep(yaml().removeItem(place().item()));
    }

    private void setUri(String uri) {
      keep(yaml().replace(place().uri(), scalar(uri)));
    }

    private Matcher inUri(String name) {
      return Pattern.compile("(?<=[?&])" + YamlText.spellings(name) + "=(RAW\\(.*?\\)|[^&]*)(&|$)")
          .matcher(textOf(place().uri()));
    }

    private Place place() {
      List<Place> places = places(scheme);
      if (index >= places.size()) {
        throw yaml().refusal("it does not spell out the " + scheme + " step of '" + id + "'");
      }
      return places.get(index);
    }
  }

  public Step step(String scheme) {
    return step(scheme, 0);
  }

  public Step step(String scheme, int index) {
    return new Step(scheme, index);
  }

  public void setStopped(boolean stopped) {
    keep(yaml().set(route(), "autoStartup", stopped ? "false" : null));
  }

  public void addTable(String table, String output) {
    String lines = "to:\n  uri: %s\n  parameters:\n    output: %s";
    keep(
        yaml()
            .insertBefore(
                step(COMMIT).place().item(),
                lines.formatted(scalar(uriOf(TABLE, table)), scalar(output))));
  }

  /** Sets an option of the route's aggregate step, if it has one. */
  public void setOnAggregate(String name, String value) {
    items(get(from(), "steps").or(() -> get(route(), "steps")).orElse(route())).stream()
        .flatMap(step -> get(step, "aggregate").stream())
        .findFirst()
        .ifPresent(aggregate -> keep(yaml().set(aggregate, name, value)));
  }

  private static String uriOf(String scheme, String name) {
    return scheme
        + ":"
        + Pattern.compile("[%?&#{}]")
            .matcher(name)
            .replaceAll(special -> "%%%02X".formatted((int) special.group().charAt(0)));
  }

  private List<Place> places(String scheme) {
    List<Place> places = new ArrayList<>();
    collect(route(), places);
    places.removeIf(place -> !textOf(place.uri()).startsWith(scheme + ":"));
    // Steps are found by their number among those that run.
    if (places.stream().anyMatch(place -> disabled(place.endpoint()).contains("{{"))) {
      throw yaml().refusal("a property decides whether a " + scheme + " step is disabled");
    }
    return places;
  }

  private static void collect(Node node, List<Place> places) {
    items(node).forEach(item -> collect(item, places));
    if (node instanceof MappingNode map) {
      for (NodeTuple pair : map.getValue()) {
        Node value = pair.getValueNode();
        boolean disabled = disabled(value).equalsIgnoreCase("true");
        if (List.of("from", "to").contains(textOf(pair.getKeyNode())) && !disabled) {
          places.add(new Place(map, value));
        }
        if (value.getAnchor().isEmpty()) {
          collect(value, places);
        }
      }
    }
  }

  private static String disabled(Node step) {
    return get(step, "disabled").map(YamlText::textOf).orElse("");
  }

  private Node from() {
    return get(route(), "from").orElse(route());
  }

  private Node route() {
    return yaml().topItems().stream()
        .flatMap(item -> get(item, "route").stream())
        .filter(route -> get(route, "id").map(YamlText::textOf).orElse("").equals(id))
        .findFirst()
        .orElseThrow(() -> yaml().refusal("it has no '- route:' with the id '" + id + "'"));
  }

  private YamlText yaml() {
    return new YamlText(file, draft.text(file));
  }

  private void keep(YamlText changed) {
    draft.put(file, changed.text());
  }
}
