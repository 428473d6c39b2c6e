package io.wadi.job;

import io.wadi.event.Event;
import io.wadi.event.Partition;
import io.wadi.event.Position;
import io.wadi.saql.QueryRun;
import io.wadi.source.PartitionReader;
import io.wadi.source.Slice;
import io.wadi.source.Source;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The order in which a lane begins its files, and how many it reads side by side. Partitions that
 * never end are always read.
 */
record ReadingOrder(List<Partition> partitions, int filesAtOnce) {
  private static final int MERGED_AT_ONCE = 32;

  /** For an output that needs no merge by time. */
  static ReadingOrder asListed(List<Partition> partitions) {
    return new ReadingOrder(partitions, 1);
  }

  /**
   * For a query with state. A file that has not been begun would hold back every window, so the
   * query is first shown the next events of each, and the files are then begun in that order.
   */
  static ReadingOrder byTime(
      List<Partition> partitions,
      Map<Partition, Position> from,
      Inputs inputs,
      QueryRun run,
      Signal signal) {
    List<Partition> files =
        partitions.stream().filter(one -> inputs.source(one).isFinite()).toList();
    Map<Partition, Instant> times = new HashMap<>();
    for (int i = 0;
        files.size() > MERGED_AT_ONCE && i < files.size() && !signal.isStopping();
        i++) {
      Partition file = files.get(i);
      Source source = inputs.source(file);
      try (PartitionReader reader = source.open(file.id(), from.get(file), signal::raise)) {
        run.expect(file, nextEvents(reader, inputs.decoder(file)))
            .ifPresent(time -> times.put(file, time));
      }
    }
    return new ReadingOrder(
        partitions.stream()
            .sorted(Comparator.comparing(one -> times.getOrDefault(one, Instant.MIN)))
            .toList(),
        MERGED_AT_ONCE);
  }

  /** More than one, since the first may have a wrong time. */
  private static List<Event> nextEvents(PartitionReader reader, Intake.Decoding decoder) {
    List<Event> events = new ArrayList<>();
    for (int peeks = 0; peeks < 2 && events.size() < 2; peeks++) {
      Slice slice = Objects.requireNonNull(reader.peek());
      events.addAll(decoder.apply(slice.messages()).events());
      if (slice.last()) {
        break;
      }
    }
    return events;
  }
}
