package io.wadi.asa;

import io.wadi.asa.AsaJob.Port;
import io.wadi.event.ConfigurationException;
import io.wadi.event.Shape;
import io.wadi.job.FunctionFiles;
import io.wadi.job.Settings;
import io.wadi.saql.UserFunction;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads the one Stream Analytics job of an ARM template, with its parameters file if there is one.
 */
final class TemplateReader {
  private static final String JOB = "microsoft.streamanalytics/streamingjobs";

  /** Settings that have a default, which would otherwise take an unknown value's place unseen. */
  private static final Pattern DEFAULTED =
      Pattern.compile(
          "(?i)output.*|eventsOutOfOrderPolicy|consumerGroupName|authenticationMode|type|fieldDelimiter|partitionKey|(date|time)Format|refreshType");

  private final List<Settings> resources;
  private final List<String> remarks = new ArrayList<>();

  private TemplateReader(Path file) {
    Settings template = Settings.read(file);
    Settings values =
        Stream.of(
                Path.of(file.toString().replaceFirst("(?i)\\.json$", "") + ".parameters.json"),
                file.resolveSibling("parameters.json"))
            .filter(Files::exists)
            .findFirst()
            .map(Settings::read)
            .orElse(Settings.NONE);
    // Bicep may write them as an object, by their symbolic names.
    resources =
        new TemplateExpressions(template, values)
            .evaluateAll(template)
            .get("resources")
            .node()
            .valueStream()
            .map(Settings::new)
            .toList();
  }

  static AsaJob read(Path file) {
    TemplateReader reader = new TemplateReader(file);
    List<Settings> jobs = reader.ofType(JOB).toList();
    if (jobs.size() != 1) {
      throw new ConfigurationException(
          "NOT_A_PROJECT",
          file
              + " holds "
              + jobs.size()
              + " Stream Analytics jobs; import takes a template with one");
    }
    return reader.job(jobs.get(0));
  }

  private AsaJob job(Settings job) {
    Settings transformation =
        parts(job, "transformations")
            .findFirst()
            .orElse(job.get("properties").get("transformation"));
    String query = transformation.get("properties").text("query");
    if (query.isEmpty()) {
      throw new ConfigurationException(
          "NO_QUERY", "the template has no query, or one that only a deployment can work out");
    }
    resources.stream()
        .filter(resource -> Shape.fold(resource.text("type")).startsWith(JOB))
        .flatMap(TemplateExpressions::unknownIn)
        .filter(DEFAULTED.asMatchPredicate())
        .distinct()
        .forEach(
            name ->
                remarks.add(
                    "only a deployment can work out a value of "
                        + name
                        + "; check it in the route"));
    return new AsaJob(
        job.text("name"),
        query,
        job.get("properties"),
        parts(job, "inputs").map(TemplateReader::port).toList(),
        parts(job, "outputs").map(TemplateReader::port).toList(),
        parts(job, "functions").flatMap(this::function).toList(),
        remarks);
  }

  /** A part stands in the job's properties, in its resources, or beside it. */
  private Stream<Settings> parts(Settings job, String kind) {
    return Stream.of(
            job.get("properties").list(kind).stream(),
            job.list("resources").stream()
                .filter(child -> Shape.fold(child.text("type")).endsWith(kind)),
            ofType(JOB + "/" + kind))
        .flatMap(parts -> parts);
  }

  private Stream<Settings> ofType(String type) {
    return resources.stream().filter(resource -> resource.text("type").equalsIgnoreCase(type));
  }

  private static Port port(Settings part) {
    Settings properties = part.get("properties");
    Settings serialization = properties.get("serialization");
    return new Port(
        alias(part),
        properties.get("datasource").text("type"),
        properties.text("type").equalsIgnoreCase("reference"),
        properties.get("datasource").get("properties"),
        serialization.text("type"),
        serialization.get("properties").text("fieldDelimiter"),
        properties.get("compression").text("type"));
  }

  private Stream<UserFunction> function(Settings part) {
    String name = alias(part);
    Settings signature = part.get("properties").get("properties");
    Settings binding = signature.get("binding");
    if (!Shape.fold(binding.text("type")).endsWith("javascriptudf")) {
      remarks.add(
          "the function '"
              + name
              + "' is a "
              + binding.text("type")
              + "; Wadi runs only JavaScript");
      return Stream.empty();
    }
    return Stream.of(
        new UserFunction(
            name,
            binding.get("properties").text("script"),
            signature.list("inputs").stream()
                .map(input -> FunctionFiles.type(name, input.text("dataType")))
                .toList(),
            FunctionFiles.type(name, signature.get("output").text("dataType"))));
  }

  private static String alias(Settings part) {
    return part.text("name").replaceFirst(".*/", "");
  }
}
