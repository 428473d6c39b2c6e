package io.wadi.camel.reload;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A way of writing a line that its parser would misread, or complain of in the wrong place. */
record Habit(Predicate<String> shownBy, String cause) {
  Habit(String pattern, String cause) {
    this(Pattern.compile(pattern).asPredicate(), cause);
  }

  /** Comments are passed over. */
  static List<Problem> find(List<Habit> habits, String file, String text) {
    List<Problem> problems = new ArrayList<>();
    int number = 0;
    for (String line : text.lines().toList()) {
      number++;
      for (Habit habit : habits) {
        if (!line.matches("\\s*[#!].*") && habit.shownBy.test(line)) {
          problems.add(new Problem(file, number, habit.cause));
        }
      }
    }
    return problems;
  }
}
