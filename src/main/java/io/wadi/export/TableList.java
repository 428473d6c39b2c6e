package io.wadi.export;

import io.wadi.event.ConfigurationException;
import io.wadi.export.feed.Feed;
import io.wadi.sql.OwnTables;
import io.wadi.sql.dialect.Session;
import io.wadi.sql.dialect.Table.Place;
import io.wadi.sql.dialect.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Tables by name and by pattern, less those after a {@code !}. */
public final class TableList {
  private static final Pattern QUOTED =
      Pattern.compile("\\[(?:[^\\]]|\\]\\])*+\\]|\"(?:[^\"]|\"\")*+\"");
  private static final Pattern ITEM = Pattern.compile("(?:" + QUOTED + "|[^,])++");

  /** No pattern finds these, nor the tables that jobs keep. */
  private static final Pattern EXPORTS_OWN =
      Pattern.compile("(?i)wadi_(changes|polls)_\\p{XDigit}{12}|" + VersionTable.NAME);

  private final List<Item> items;

  private record Item(String written, TableName name, boolean isPattern, boolean excludes) {
    static Item of(String written) {
      boolean excludes = written.startsWith("!");
      boolean isPattern = QUOTED.matcher(written).replaceAll("").matches("(?s).*[*?].*");
      return new Item(
          written, TableName.parse(written.substring(excludes ? 1 : 0)), isPattern, excludes);
    }

    boolean matches(Place place, String defaultSchema) {
      TableName.Part schema = name.schema();
      return matches(name.table(), place.name())
          && (schema == null
              ? excludes || place.schema().equals(defaultSchema)
              : matches(schema, place.schema()));
    }

    private boolean matches(TableName.Part part, String actual) {
      String quoted = Pattern.quote(part.text());
      String regex = isPattern ? quoted.replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q") : quoted;
      return actual.matches((part.exact() ? "(?s)" : "(?siu)") + regex);
    }
  }

  /** Commas separate the items, except inside brackets or quotes. */
  public TableList(String text) {
    items =
        ITEM.matcher(text)
            .results()
            .map(MatchResult::group)
            .map(String::strip)
            .filter(item -> !item.isEmpty())
            .map(Item::of)
            .toList();
    if (items.stream().allMatch(Item::excludes)) {
      throw new ConfigurationException(
          "BAD_OPTION", "no table to export was named; write Orders, dbo.Orders or sales.*");
    }
  }

  /** Gives the tables that are there now, and tells of each item that finds none. */
  Set<Place> resolve(Feed feed, Consumer<String> notFound) throws SQLException {
    Session session = feed.session();
    String defaultSchema = String.valueOf(session.connection().getSchema());
    List<Place> all = new ArrayList<>();
    if (items.stream().anyMatch(Item::isPattern)) {
      all.addAll(feed.tables());
      all.removeIf(
          place -> OwnTables.include(place.name()) || EXPORTS_OWN.matcher(place.name()).matches());
      all.sort(Comparator.comparing(Place::schema).thenComparing(Place::name));
    }
    Set<Place> chosen = new LinkedHashSet<>();
    for (Item item : items.stream().filter(item -> !item.excludes()).toList()) {
      Optional<Place> named =
          item.isPattern()
              ? Optional.empty()
              : session.dialect().catalog(session).find(item.name());
      List<Place> found =
          item.isPattern()
              ? all.stream().filter(place -> item.matches(place, defaultSchema)).toList()
              : named.stream().toList();
      if (found.isEmpty()) {
        notFound.accept(item.written());
      }
      chosen.addAll(found);
    }
    chosen.removeIf(
        place -> items.stream().anyMatch(item -> item.excludes() && item.matches(place, "")));
    return chosen;
  }

  /** Whether an item, as it was written, could have found a table. */
  static boolean couldName(String written, Place place) {
    return Item.of(written).matches(place, place.schema());
  }
}
