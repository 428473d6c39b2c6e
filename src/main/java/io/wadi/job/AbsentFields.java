package io.wadi.job;

import io.wadi.event.Event;
import io.wadi.event.Shape;
import io.wadi.saql.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds the fields that a query reads and no event has, since they quietly read as NULL. */
final class AbsentFields {
  private final Query query;
  private final Map<String, Set<String>> byInput = new TreeMap<>();

  AbsentFields(Query query) {
    this.query = query;
  }

  void see(String input, List<Event> events) {
    for (Event event : events) {
      Set<String> absent = byInput.computeIfAbsent(input, this::fieldsRead);
      if (absent.isEmpty()) {
        return;
      }
      Shape shape = event.fields().shape();
      absent.removeIf(name -> shape.indexOf(name) >= 0);
    }
  }

  List<String> describe() {
    List<String> notes = new ArrayList<>();
    byInput.forEach(
        (input, names) ->
            names.forEach(
                name ->
                    notes.add(
                        "No event of %s has the field '%s', so it is NULL."
                            .formatted(input, name))));
    return notes;
  }

  private Set<String> fieldsRead(String input) {
    return new TreeSet<>(query.fieldsNamed(input).fields().keySet());
  }
}
