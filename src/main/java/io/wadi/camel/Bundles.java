package io.wadi.camel;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** For a {@code split} step before a hub, where a send costs far more than a row in it. */
public final class Bundles {
  /** Rows for one message, and its partition key. */
  public record Bundle(String key, List<Map<String, Object>> rows) {}

  private Bundles() {}

  /**
   * Rows with equal values in the column get the same key, in every batch and every process.
   *
   * @param keys how many different keys there are: several for each partition
   * @param size the most rows in a bundle
   */
  public static List<Bundle> by(List<Map<String, Object>> rows, String column, int keys, int size) {
    List<Bundle> bundles = new ArrayList<>();
    Map<Integer, Bundle> open = new HashMap<>();
    for (Map<String, Object> row : rows) {
      int key = Math.floorMod(String.valueOf(row.get(column)).hashCode(), keys);
      Bundle bundle = open.get(key);
      if (bundle == null || bundle.rows.size() >= size) {
        bundle = new Bundle(Integer.toString(key), new ArrayList<>());
        open.put(key, bundle);
        bundles.add(bundle);
      }
      bundle.rows.add(row);
    }
    return bundles;
  }
}
