package io.wadi.saql.graph;

import io.wadi.saql.value.Term;
import java.util.List;
import java.util.stream.Stream;

/**
 * An ON clause, taken apart.
 *
 * @param leftKeys must equal the right keys, one by one, for a pair to be tested at all
 * @param whole what such a pair must meet
 */
public record JoinCondition(List<Term> leftKeys, List<Term> rightKeys, Term whole, boolean outer) {
  List<Term> terms() {
    return Stream.of(leftKeys, rightKeys, List.of(whole)).flatMap(List::stream).toList();
  }

  String text() {
    return Term.describe(outer ? "left join" : "join", terms());
  }
}
