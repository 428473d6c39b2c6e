package io.wadi.source.simulated;

import io.wadi.event.Message;
import io.wadi.event.OperatorException;
import io.wadi.event.Position;
import io.wadi.event.Struct;
import io.wadi.event.Threads;
import io.wadi.source.Extent;
import io.wadi.source.PartitionReader;
import io.wadi.source.Slice;
import io.wadi.source.Source;
import io.wadi.source.Start;
import io.wadi.source.hub.HubEnvelope;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Devices that send readings to an imaginary IoT hub as the clock passes, read or not. */
public final class SimulatedDevices implements Source {
  /** Enough for a one-minute window to have rows at once. */
  private static final Duration HISTORY = Duration.ofMinutes(2);

  private static final long TICK_MILLIS = 50;
  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(Threads.daemons("wadi-simulated-devices"));

  private final Fleet fleet;
  private final Start start;
  private final Clock clock;
  private final String markPrefix;
  private @Nullable Instant origin;

  public SimulatedDevices(String address, Start start, Clock clock) {
    this.fleet = Fleet.parse(address);
    this.start = start;
    this.clock = clock;
    markPrefix = "simulated/1 " + fleet.address() + " origin=";
  }

  public static boolean accepts(String address) {
    return address.startsWith(Fleet.SCHEME);
  }

  @Override
  public String name() {
    return fleet.address();
  }

  @Override
  public Optional<String> hub() {
    return Optional.of("simulated");
  }

  @Override
  public boolean isFinite() {
    return false;
  }

  @Override
  public List<String> partitions() {
    return IntStream.range(0, fleet.partitions()).mapToObj(Integer::toString).toList();
  }

  @Override
  public PartitionReader open(String partition, @Nullable Position from, Runnable wakeUp) {
    return new Reader(
        partition, from == null ? startOf(partition) : own(from), Long.MAX_VALUE, wakeUp);
  }

  @Override
  public Position startOf(String partition) {
    return new Position(0, markPrefix + origin());
  }

  @Override
  public PartitionReader reread(String partition, Instant since, Position until, Runnable wakeUp) {
    Reader reader = new Reader(partition, new Position(0, own(until).mark()), until.next(), wakeUp);
    reader.skipTo(since);
    return reader;
  }

  @Override
  public Optional<Extent> extent(String partition, Position any) {
    Duration age =
        Duration.between(
            Instant.parse(own(any).mark().substring(markPrefix.length())), clock.instant());
    // Each step is taken if the event before its end has been sent.
    long end = 0;
    for (long step = 1L << 36; step > 0; step /= 2) {
      long number = fleet.number(Integer.parseInt(partition), end + step - 1);
      end += fleet.delay(number).compareTo(age) <= 0 ? step : 0;
    }
    return Optional.of(new Extent(0, end, null));
  }

  private Position own(Position position) {
    if (!position.mark().startsWith(markPrefix)) {
      throw new OperatorException(
          "FOREIGN_POSITION",
          "the job's position was not stored by %s. Restore the earlier source, or run the job under a new name"
              .formatted(name()));
    }
    return position;
  }

  /** When the first event is sent; the same for all partitions of a first start. */
  private synchronized Instant origin() {
    if (origin == null) {
      Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
      if (start instanceof Start.At at) {
        origin = at.time();
      } else {
        origin = start instanceof Start.Now ? now : now.minus(HISTORY);
      }
    }
    return origin;
  }

  @Override
  public void close() {}

  private final class Reader implements PartitionReader {
    private final int partition;
    private final String mark;
    private final HubEnvelope.Log log;
    private final Future<?> ticks;
    private final long end;
    private long next;
    private Instant nextReport = Instant.MIN;

    Reader(String partition, Position from, long end, Runnable wakeUp) {
      this.end = end;
      this.partition = Integer.parseInt(partition);
      mark = from.mark();
      next = from.next();
      log =
          new HubEnvelope.Log(
              name(), Instant.parse(mark.substring(markPrefix.length())), partition);
      ticks = TIMER.scheduleWithFixedDelay(wakeUp, 0, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }

    @Override
    public @Nullable Slice poll() {
      Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
      List<Message> messages = new ArrayList<>();
      for (int bytes = 0; bytes < SLICE_BYTES && next < end; next++) {
        long number = fleet.number(partition, next);
        Instant time = log.created().plus(fleet.delay(number));
        if (time.isAfter(now)) {
          if (messages.isEmpty() && now.isBefore(nextReport)) {
            return null;
          }
          nextReport = now.plusSeconds(1);
          return new Slice(messages, new Position(next, mark), now, false);
        }
        byte[] body = fleet.body(number, time);
        messages.add(new Message(body, envelope(number, next, time, now)));
        bytes += body.length;
      }
      return new Slice(messages, new Position(next, mark), null, next >= end);
    }

    void skipTo(Instant time) {
      while (next < end
          && log.created().plus(fleet.delay(fleet.number(partition, next))).isBefore(time)) {
        next++;
      }
    }

    private HubEnvelope envelope(long number, long sequence, Instant time, Instant now) {
      return new HubEnvelope(log, sequence, time, now) {
        @Override
        protected @Nullable Object system(String name) {
          return switch (name) {
            case DEVICE_ID -> fleet.device(number);
            case GENERATION_ID -> "1";
            case MESSAGE_ID -> Long.toString(number);
            case OFFSET -> Long.toString(sequence);
            case IOT_ENQUEUED -> time;
            case MESSAGE_SOURCE -> "Telemetry";
            default -> null;
          };
        }

        @Override
        protected void forEachSystem(BiConsumer<String, @Nullable Object> action) {
          List.of(MESSAGE_ID, DEVICE_ID, GENERATION_ID, IOT_ENQUEUED, MESSAGE_SOURCE, OFFSET)
              .forEach(name -> action.accept(name, system(name)));
        }

        @Override
        protected Struct user() {
          return Struct.EMPTY;
        }
      };
    }

    @Override
    public void close() {
      ticks.cancel(false);
    }
  }
}
