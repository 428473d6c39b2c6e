package io.wadi.lake.tsql;

import io.wadi.lake.tsql.TSqlParser.FieldContext;
import io.wadi.lake.tsql.TSqlParser.NameContext;
import io.wadi.lake.tsql.TSqlParser.OptionContext;
import io.wadi.lake.tsql.TSqlParser.RowsetContext;
import io.wadi.saql.syntax.Spelling;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.antlr.v4.runtime.tree.ParseTree;

/** Translates an {@code OPENROWSET}. */
final class Rowsets {

  private static final Set<String> OPTIONS =
      Set.of(
          "FORMAT",
          "DATA_SOURCE",
          "FIELDTERMINATOR",
          "FIELDQUOTE",
          "ROWTERMINATOR",
          "FIRSTROW",
          "HEADER_ROW",
          "PARSER_VERSION",
          "DATA_COMPRESSION",
          "CODEPAGE",
          "DATAFILETYPE",
          "ROWSET_OPTIONS");

  private final Translation translation;
  private final RowsetContext written;
  private final List<String> paths;
  private final Map<String, OptionContext> options = new HashMap<>();

  Rowsets(Translation translation, RowsetContext written) {
    this.translation = translation;
    this.written = written;
    paths = written.STRING().stream().map(Names::text).toList();
    if (paths.stream().map(Rowset::wildcards).distinct().count() > 1) {
      throw Refusal.unsupported(
          "a list of paths with different numbers of wildcards", "use UNION ALL");
    }
    for (OptionContext option : written.option()) {
      String name = Names.upper(option.start.getText());
      if (!OPTIONS.contains(name)) {
        throw translation.source.mistake(
            option,
            Refusal.unsupported("the option " + name, Spelling.advise(name, "options", OPTIONS)));
      }
      options.put(name, option);
    }
  }

  /** How many columns at the end describe the row's file. */
  int fileColumns() {
    return option("FORMAT", "", Rowsets::format) == Rowset.Format.DELTA
        ? 0
        : 2 + Rowset.wildcards(paths.get(0));
  }

  Relation translate() {
    if (!options.containsKey("FORMAT")) {
      throw new Refusal(
          "BAD_OPTION", "OPENROWSET has no FORMAT", "add FORMAT = 'CSV', 'PARQUET' or 'DELTA'");
    }
    Rowset.Format format = option("FORMAT", "", Rowsets::format);
    Rowset.Csv csv = csv();
    List<FieldContext> declared = written.fields() == null ? List.of() : written.fields().field();
    List<Rowset.Field> fields = new ArrayList<>();
    for (FieldContext field : declared) {
      int position = format == Rowset.Format.CSV && !csv.hasHeader() ? fields.size() + 1 : 0;
      fields.add(translation.source.at(field, () -> field(field, position)));
    }
    Relation files =
        translation.catalog.files(
            new Rowset(paths, option("DATA_SOURCE", "", name -> name), format, csv, fields));
    List<String> names = new ArrayList<>(files.names());
    List<Value> values = new ArrayList<>(files.values("f"));
    values.replaceAll(value -> asInSynapse(value, declared.isEmpty()));
    for (int i = 0; i < declared.size(); i++) {
      Column column = column(declared.get(i));
      JsonPath within = within(declared.get(i));
      names.set(i, column.name());
      if (!within.steps().isEmpty()) {
        String found = JsonFunctions.extract(values.get(i).sql(), within);
        values.set(i, Conversion.implicit(new Value(found, Type.TEXT), column.type()));
      }
    }
    return Relation.select("", names, values, " FROM " + files.from("f"));
  }

  /** Synapse gives a file's nested values as JSON, and its instants as a datetime2 in UTC. */
  private static Value asInSynapse(Value stored, boolean isInferred) {
    return switch (stored.type().kind()) {
      case NESTED -> Conversion.implicit(stored, Type.TEXT);
      case DATETIMEOFFSET -> isInferred ? Conversion.implicit(stored, Type.DATETIME2) : stored;
      default -> stored;
    };
  }

  static Column column(FieldContext field) {
    Type type = Types.of(field.type(), 1);
    return new Column(
        Names.of(field.name(0)),
        field.collation == null ? type : type.collated(Types.collation(field.collation)));
  }

  private static Rowset.Field field(FieldContext field, int position) {
    Column column = column(field);
    if (field.STRING() == null) {
      int given =
          field.INTEGER() == null ? position : Types.number(field.INTEGER().getText(), 1, 4096);
      return new Rowset.Field(column.name(), given, column.type());
    }
    List<Object> steps = JsonPath.parse(Names.text(field.STRING())).steps();
    if (steps.isEmpty() || !(steps.get(0) instanceof String name)) {
      throw new Refusal(
          "BAD_JSON_PATH", "this path names no column", "write it like '$.column.member'");
    }
    return new Rowset.Field(name, position, steps.size() > 1 ? Type.TEXT : column.type());
  }

  /** The part of a field's path that leads into its column's nested value. */
  private static JsonPath within(FieldContext field) {
    if (field.STRING() == null) {
      return JsonPath.ROOT;
    }
    List<Object> steps = JsonPath.parse(Names.text(field.STRING())).steps();
    return new JsonPath(steps.subList(1, steps.size()), false);
  }

  private Rowset.Csv csv() {
    String quote = option("FIELDQUOTE", "\"", Rowsets::characters);
    return new Rowset.Csv(
        option("FIELDTERMINATOR", ",", Rowsets::characters),
        quote.equals(Rowset.Csv.NONE) ? "" : quote,
        option("FIRSTROW", "1", text -> Types.number(text, 1, 1_000_000)),
        choice("HEADER_ROW", "FALSE", Map.of("TRUE", true, "FALSE", false)),
        option("ROWTERMINATOR", "\\n", Rowsets::endsNoRow),
        choice(
            "DATA_COMPRESSION",
            "",
            Map.of("", false, "GZIP", true, "ORG.APACHE.HADOOP.IO.COMPRESS.GZIPCODEC", true)),
        choice("DATAFILETYPE", "CHAR", Map.of("CHAR", false, "WIDECHAR", true))
            ? "utf-16"
            : choice(
                "CODEPAGE",
                "65001",
                Map.of("65001", "utf-8", "RAW", "utf-8", "28591", "latin-1", "1200", "utf-16")));
  }

  private static Rowset.Format format(String name) {
    return Arrays.stream(Rowset.Format.values())
        .filter(format -> format.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                Refusal.unsupported(
                    "the format '" + name + "'",
                    "the formats are CSV, PARQUET and DELTA; JSON lines are read as CSV"));
  }

  private static boolean endsNoRow(String written) {
    String terminator = characters(written);
    if (!Set.of("\n", "\r\n", "\r", Rowset.Csv.NONE).contains(terminator)) {
      throw Refusal.unsupported(
          "the row terminator '" + written + "'", "give a line's end or '0x0b'");
    }
    return terminator.equals(Rowset.Csv.NONE);
  }

  private static String characters(String written) {
    return written.matches("(?i)0x([0-9a-f]{2}){1,4}")
        ? new String(HexFormat.of().parseHex(written.substring(2)), StandardCharsets.UTF_8)
        : written.replace("\\t", "\t").replace("\\n", "\n").replace("\\r", "\r");
  }

  private <T> T choice(String name, String otherwise, Map<String, T> choices) {
    return option(
        name,
        otherwise,
        text ->
            Optional.ofNullable(choices.get(Names.upper(text)))
                .orElseThrow(() -> Refusal.unsupported(name + " = '" + text + "'")));
  }

  private <T> T option(String name, String otherwise, Function<String, T> reader) {
    OptionContext option = options.get(name);
    return option == null
        ? reader.apply(otherwise)
        : translation.source.at(option, () -> reader.apply(valueOf(option)));
  }

  static String valueOf(OptionContext option) {
    ParseTree value = option.getChild(2);
    return option.STRING() != null
        ? Names.text(option.STRING())
        : value instanceof NameContext name ? Names.of(name) : value.getText();
  }
}
