package io.wadi.console;

import io.wadi.camel.CurateEndpoint;
import io.wadi.camel.ExportEndpoint;
import io.wadi.camel.LandEndpoint;
import io.wadi.camel.Routes;
import io.wadi.camel.SourceEndpoint;
import io.wadi.camel.StreamParts;
import io.wadi.camel.WadiEndpoint;
import io.wadi.job.JobDefinition;
import io.wadi.sql.Database;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.Route;
import org.slf4j.LoggerFactory;

/** Where a route's data comes from, what is done to it and where it goes. It holds no secret. */
record Flow(Kind kind, List<Node> from, Node step, List<Node> to) {
  static final Flow UNKNOWN = new Flow(Kind.ROUTE, List.of(), new Node("", "", ""), List.of());

  enum Kind {
    STREAM,
    LANDING,
    CURATION,
    EXPORT,
    ROUTE
  }

  /** The symbol is one of the front end's icons. */
  record Node(String symbol, String name, String detail) {}

  /** Empty for a route that is being added or removed. */
  static Optional<Flow> of(Route route) {
    try {
      return Optional.of(describe(route));
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Console.class).debug("{} cannot be described", route.getId(), e);
      return Optional.empty();
    }
  }

  private static Flow describe(Route route) {
    if (StreamParts.isOne(route)) {
      return stream(new StreamParts(route));
    }
    WadiEndpoint step = Routes.steps(route, WadiEndpoint.class).stream().findFirst().orElse(null);
    if (step instanceof LandEndpoint && route.getEndpoint() instanceof SourceEndpoint source) {
      return new Flow(
          Kind.LANDING,
          List.of(new Node("hub", source.name(), source.sourceName())),
          new Node("file", "Land", "Messages as they came"),
          List.of(new Node("folder", step.name() + "/", "Raw files in the lake")));
    }
    if (step instanceof CurateEndpoint) {
      return new Flow(
          Kind.CURATION,
          List.of(new Node("folder", option(step, "from"), "Raw files in the lake")),
          new Node("clock", "Curate", "New files to Parquet"),
          List.of(new Node("lake", step.name(), "Dataset")));
    }
    if (step instanceof ExportEndpoint) {
      return new Flow(
          Kind.EXPORT,
          List.of(new Node("database", option(step, "tables"), "Tables")),
          new Node("clock", "Export", "Whole, then only changes"),
          List.of(new Node("folder", "CSV files", "A folder for each table")));
    }
    return UNKNOWN;
  }

  private static Flow stream(StreamParts job) {
    JobDefinition definition = job.definition();
    List<Node> from = new ArrayList<>();
    for (String alias : definition.encodings().keySet()) {
      from.add(new Node("hub", alias, from.isEmpty() ? job.sourceName() : "Input"));
    }
    definition.references().forEach(alias -> from.add(new Node("file", alias, "Reference data")));
    try (Database database = job.openDatabase()) {
      List<Node> to =
          definition.targets().stream()
              .map(target -> new Node("table", target.table().table(), database.name()))
              .toList();
      return new Flow(
          Kind.STREAM,
          from,
          new Node(
              "query",
              "Query",
              job.queryFile().map(Path::getFileName).map(Path::toString).orElse("All fields")),
          to.isEmpty() ? List.of(new Node("export", "Camel steps", "At least once")) : to);
    }
  }

  /** From the URI that Wadi's endpoints show, in which secrets are masked. */
  private static String option(WadiEndpoint step, String name) {
    Matcher value = Pattern.compile("[?&]" + name + "=([^&]*)").matcher(step.getEndpointUri());
    String given = value.find() ? value.group(1) : step.name();
    return step.getCamelContext()
        .resolvePropertyPlaceholders(given.replaceFirst("^#property:(.+)", "{{$1}}"));
  }
}
