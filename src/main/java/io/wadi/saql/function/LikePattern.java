package io.wadi.saql.function;

import io.wadi.event.BadRecordException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * A pattern of LIKE or PATINDEX. The pieces between its percent signs have fixed lengths, so each
 * is matched at its first place and nothing is ever tried again.
 */
final class LikePattern {
  private final List<List<IntPredicate>> pieces = new ArrayList<>();

  /** The escape is one character, or empty for none. */
  LikePattern(String pattern, String escape) {
    Steps.checkLength(pattern);
    if (escape.length() > 1) {
      throw new BadRecordException("ESCAPE takes one character");
    }
    List<IntPredicate> piece = new ArrayList<>();
    int at = 0;
    while (at < pattern.length()) {
      char c = pattern.charAt(at++);
      int close = c == '[' ? pattern.indexOf(']', at + 1) : -1;
      if (escape.indexOf(c) == 0 && at < pattern.length()) {
        char escaped = pattern.charAt(at++);
        piece.add(other -> other == escaped);
      } else if (c == '%') {
        pieces.add(piece);
        piece = new ArrayList<>();
      } else if (close > 0) {
        piece.add(oneOf(pattern.substring(at, close)));
        at = close + 1;
      } else {
        piece.add(other -> c == '_' || other == c);
      }
    }
    pieces.add(piece);
  }

  private static IntPredicate oneOf(String list) {
    boolean negated = list.length() > 1 && list.charAt(0) == '^';
    BitSet listed = new BitSet();
    int at = negated ? 1 : 0;
    while (at < list.length()) {
      int last = at + 2 < list.length() && list.charAt(at + 1) == '-' ? at + 2 : at;
      listed.set(list.charAt(at), Math.max(list.charAt(at), list.charAt(last) + 1));
      at = last + 1;
    }
    return c -> listed.get(c) != negated;
  }

  /** The index at which the first piece that is not empty matched, or -1 if the text does not. */
  int find(String text) {
    Steps steps = new Steps(text);
    int first = -1;
    int at = 0;
    for (int i = 0; i < pieces.size(); i++) {
      List<IntPredicate> piece = pieces.get(i);
      int room = text.length() - piece.size();
      int latest = i == 0 ? Math.min(0, room) : room;
      int start = i == pieces.size() - 1 ? Math.max(at, room) : at;
      while (start <= latest && !matches(piece, text, start, steps)) {
        start++;
      }
      if (start > latest) {
        return -1;
      }
      first = first < 0 && !piece.isEmpty() ? start : first;
      at = start + piece.size();
    }
    return Math.max(first, 0);
  }

  private static boolean matches(List<IntPredicate> piece, String text, int start, Steps steps) {
    for (int i = 0; i < piece.size(); i++) {
      steps.take();
      if (!piece.get(i).test(text.charAt(start + i))) {
        return false;
      }
    }
    return true;
  }
}
