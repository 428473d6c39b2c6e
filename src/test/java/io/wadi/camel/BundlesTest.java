package io.wadi.camel;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BundlesTest {
  /** A change of the keys would move devices to other partitions. */
  @Test
  void aValueKeepsItsKeyAndAFullBundleIsFollowedByAnother() {
    List<Map<String, Object>> rows =
        Stream.of("a", "b", "e", "a").map(id -> Map.<String, Object>of("id", id)).toList();
    assertThat(Bundles.by(rows, "id", 4, 2))
        .map(bundle -> bundle.key() + bundle.rows())
        .containsExactly("1[{id=a}, {id=e}]", "2[{id=b}]", "1[{id=a}]");
  }
}
