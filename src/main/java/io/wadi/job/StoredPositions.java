package io.wadi.job;

import io.wadi.event.OperatorException;
import io.wadi.event.Partition;
import io.wadi.event.Position;
import io.wadi.sql.Claim;
import io.wadi.sql.Database;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Positions under the names by which they are stored. The first input's have no alias, so that
 * renaming it in the query does not make the job read everything again.
 */
record StoredPositions(List<String> inputs) {
  static final String FIRST = "";

  Map<Partition, Position> read(Claim claim) {
    Map<Partition, Position> positions = byAlias(claim.positions());
    Set<String> stored =
        positions.keySet().stream().map(Partition::input).collect(Collectors.toSet());
    if (!inputs.containsAll(stored) && !stored.containsAll(inputs)) {
      throw new OperatorException(
          "INPUT_RENAMED",
          "the job has positions for %s but now reads %s, and a renamed input would be read twice. Put the earlier name back, or run the job under a new name"
              .formatted(stored, inputs));
    }
    return positions;
  }

  /** Refuses a new first input that is not just the earlier one under another name. */
  void requireSameFirst(List<String> earlier, Supplier<Set<String>> stored) {
    String was = earlier.get(0);
    String first = inputs.get(0);
    if (first.equals(was)) {
      return;
    }
    Set<String> read = stored.get();
    if (!read.isEmpty()
        && (inputs.contains(was) || earlier.contains(first) || read.contains(first))) {
      throw new OperatorException(
          "INPUTS_REORDERED",
          "the job's first input was '%s' and is now '%s', which would take its positions. Put '%1$s' first again, or run the job under a new name"
              .formatted(was, first));
    }
  }

  /** The names under which a job has positions. */
  static Set<String> inputsOf(Database database, String job) {
    return database.job(job).stream()
        .flatMap(stored -> stored.positions().keySet().stream())
        .map(Partition::input)
        .collect(Collectors.toSet());
  }

  Partition byAlias(Partition stored) {
    return stored.input().equals(FIRST) ? new Partition(inputs.get(0), stored.id()) : stored;
  }

  Map<Partition, Position> byAlias(Map<Partition, Position> stored) {
    return rename(stored, FIRST, inputs.get(0));
  }

  Partition toStore(Partition partition) {
    return partition.input().equals(inputs.get(0))
        ? new Partition(FIRST, partition.id())
        : partition;
  }

  Map<Partition, Position> toStore(Map<Partition, Position> positions) {
    return rename(positions, inputs.get(0), FIRST);
  }

  static Map<Partition, Position> of(String input, Map<String, Position> byId) {
    return byId.entrySet().stream()
        .collect(
            Collectors.toMap(entry -> new Partition(input, entry.getKey()), Map.Entry::getValue));
  }

  static Map<String, Position> byId(Map<Partition, Position> positions, String input) {
    return positions.entrySet().stream()
        .filter(entry -> entry.getKey().input().equals(input))
        .collect(Collectors.toMap(entry -> entry.getKey().id(), Map.Entry::getValue));
  }

  private static Map<Partition, Position> rename(
      Map<Partition, Position> positions, String from, String to) {
    Map<Partition, Position> renamed = new HashMap<>(positions);
    renamed.keySet().removeIf(partition -> partition.input().equals(from));
    positions.forEach(
        (partition, position) -> {
          if (partition.input().equals(from)) {
            renamed.put(new Partition(to, partition.id()), position);
          }
        });
    return renamed;
  }
}
