package io.wadi.export.feed;

import io.wadi.sql.dialect.Catalog;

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
}
