package io.wadi.export.feed;

import io.wadi.sql.dialect.Catalog;
import java.util.Optional;

/** How H2's keys are compared. */
final class H2Selects extends Selects {
  H2Selects(Catalog catalog) {
    super(catalog);
  }

  /** An array with a NULL in it is not equal to itself. */
  @Override
  String same(String key, String other) {
    return key + " IS NOT DISTINCT FROM " + other;
  }

  /** As bytes, since the database's collation may ignore letter case. */
  @Override
  Optional<String> spelling(String key) {
    return Optional.of("STRINGTOUTF8(CAST(" + key + " AS varchar))");
  }
}
