package io.wadi.job;

import io.wadi.event.Partition;
import io.wadi.event.Position;
import io.wadi.source.Extent;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a job's {@link Measures}. Lanes tell it what they commit, and {@link Soundings} what the
 * source holds. It outlives generations, so it goes on measuring while the output is away.
 */
final class Meter {
  private final Map<Partition, Gauge> gauges = new HashMap<>();
  private final Map<String, Instant> watermarks = new HashMap<>();
  private @Nullable Duration commitTime;
  private Duration totalCommitTime = Duration.ZERO;
  private long commits;
  private long late;
  private boolean byArrival;

  private static final class Gauge {
    @Nullable Position committed;
    @Nullable Extent extent;
    @Nullable Duration delay;

    /** No uncommitted event arrived before it. */
    @Nullable Instant unreadSince;

    @Nullable Long backlog() {
      return committed == null || extent == null
          ? null
          : Math.max(0, extent.end() - committed.next());
    }

    @Nullable Duration expiresIn(Instant now) {
      if (committed == null || extent == null || extent.retention() == null) {
        return null;
      }
      if (committed.next() < extent.first()) {
        return Duration.ZERO;
      }
      if (unreadSince == null) {
        return null;
      }
      Duration left = Duration.between(now, unreadSince.plus(extent.retention()));
      return left.isNegative() ? Duration.ZERO : left;
    }
  }

  /**
   * This instance writes the partitions from now on, from these positions where they have any.
   *
   * @param byArrival whether no result waits for event time, so that arrivals are the watermark
   */
  synchronized void claimed(
      List<Partition> partitions, Map<Partition, Position> stored, boolean byArrival) {
    this.byArrival = byArrival;
    for (Partition partition : partitions) {
      Gauge gauge = gauges.computeIfAbsent(partition, first -> new Gauge());
      gauge.committed = stored.get(partition);
    }
  }

  synchronized void released(String lane, List<Partition> partitions) {
    watermarks.remove(lane);
    partitions.forEach(gauges::remove);
  }

  /** Tells the age of the backlog even if nothing can be committed after a start. */
  synchronized void read(List<Chunk> chunks) {
    for (Chunk chunk : chunks) {
      Gauge gauge = gauges.get(chunk.partition());
      if (gauge != null && gauge.unreadSince == null) {
        gauge.unreadSince = Progress.arrival(chunk.slice(), 0);
      }
      if (gauge != null && gauge.committed == null && chunk.slice().messages().isEmpty()) {
        gauge.committed = chunk.slice().end();
      }
    }
  }

  synchronized void advanced(String lane, Progress progress, @Nullable Instant watermark) {
    if (watermark != null) {
      watermarks.put(lane, watermark);
    }
    Instant oldest = progress.oldestArrival();
    Instant now = Instant.now();
    progress
        .positions()
        .forEach(
            (partition, position) -> {
              Gauge gauge = gauges.get(partition);
              if (gauge != null) {
                gauge.committed = position;
                gauge.unreadSince = progress.reached().getOrDefault(partition, gauge.unreadSince);
                gauge.delay =
                    oldest == null || oldest.isAfter(now)
                        ? Duration.ZERO
                        : Duration.between(oldest, now);
              }
            });
  }

  synchronized void committed(long startedNanos, long lateEvents) {
    commitTime = Duration.ofNanos(System.nanoTime() - startedNanos);
    totalCommitTime = totalCommitTime.plus(commitTime);
    commits++;
    late += lateEvents;
  }

  synchronized Map<Partition, Position> positions() {
    Map<Partition, Position> positions = new HashMap<>();
    gauges.forEach(
        (partition, gauge) -> {
          if (gauge.committed != null) {
            positions.put(partition, gauge.committed);
          }
        });
    return positions;
  }

  synchronized void sounded(Partition partition, Extent extent, Instant askedAt) {
    Gauge gauge = gauges.get(partition);
    if (gauge != null) {
      gauge.extent = extent;
      if (Objects.equals(gauge.backlog(), 0L)) {
        gauge.unreadSince = askedAt;
      }
    }
  }

  synchronized Measures measures() {
    Instant now = Instant.now();
    Stream<Instant> reached =
        byArrival ? known(gauge -> gauge.unreadSince) : watermarks.values().stream();
    return new Measures(
        known(Gauge::backlog).reduce(Long::sum).orElse(null),
        reached.min(Comparator.naturalOrder()).orElse(null),
        known(gauge -> gauge.delay).max(Duration::compareTo).orElse(null),
        commitTime,
        commits,
        totalCommitTime,
        late,
        known(gauge -> gauge.expiresIn(now)).min(Duration::compareTo).orElse(null));
  }

  private <T> Stream<T> known(Function<Gauge, @Nullable T> measure) {
    return gauges.values().stream().flatMap(gauge -> Stream.ofNullable(measure.apply(gauge)));
  }
}
