package io.wadi.saql;

import io.wadi.event.BadRecordException;
import io.wadi.event.Datetimes;
import io.wadi.event.DeadLetter.Stage;
import io.wadi.event.Event;
import io.wadi.event.Origin;
import io.wadi.event.Partition;
import io.wadi.event.Struct;
import io.wadi.saql.TimePolicy.Action;
import io.wadi.saql.graph.Flow;
import io.wadi.saql.graph.Outbox;
import io.wadi.saql.graph.ScanNode;
import io.wadi.saql.operator.Cause;
import io.wadi.saql.value.Conversions;
import io.wadi.saql.value.Field;
import io.wadi.saql.value.Key;
import io.wadi.saql.value.Ticks;
import io.wadi.saql.value.Tuple;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives one input's events their time, applies the time policy and sends them into the graph. */
final class Inlet {
  static final String ARRIVAL_FIELD = "EventEnqueuedUtcTime";

  private static final long UNKNOWN = Ticks.BEGINNING;

  /** So many of an input's first events tell whether all of it lies in the future. */
  private static final int FIRST_EVENTS = 100;

  private final ScanNode scan;
  private final ScanNode.@Nullable Timing timing;
  private final @Nullable Function<Tuple, Object> timelineKey;
  private final InputGroup group;
  private final int number;
  private final Flow flow;
  private final Outbox outbox;
  private final Tolerances tolerances;
  private final Action action;
  private final boolean policed;
  private final boolean needsArrival;
  private final long timeDependent;
  private final Field arrivalField = new Field(ARRIVAL_FIELD);

  private long now;
  private boolean beganInThePast;

  // About the event that is under way, so that nothing is allocated to hand these around.
  private long time;
  private long arrival;
  private boolean arrivalIsSources;
  private Object key = Key.NONE;
  private Cause cause = Cause.NONE;

  Inlet(Query query, ScanNode scan, InputGroup group, Flow flow, Outbox outbox) {
    this.scan = scan;
    this.group = group;
    this.flow = flow;
    this.outbox = outbox;
    timing = scan.timing();
    timelineKey = timing == null || timing.over().isEmpty() ? null : Key.reader(timing.over());
    number = group.names().indexOf(scan.name());
    tolerances = Tolerances.of(query.settings().time());
    action = query.settings().time().action();
    policed = query.isPoliced(scan);
    needsArrival = query.needsArrival(scan);
    timeDependent = scan.outputs() & query.graph().statefulOutputs();
  }

  InputGroup group() {
    return group;
  }

  void accept(Partition partition, List<Event> events) {
    PartitionClock clock = group.watermark().of(partition);
    cause = new Cause(partition, 0);
    now = Ticks.of(Instant.now());
    if (policed) {
      long earliest = group.earliest();
      beganInThePast = !isFuture(earliest == Ticks.NEVER ? earliestOf(events) : earliest);
    }
    for (Event event : events) {
      Struct fields = read(event);
      if (fields != null) {
        admit(fields, event.origin(), clock);
      }
    }
    group.accepted(clock, events.size());
  }

  /** Moves the partition's clock no further than taking the events will. */
  @Nullable Instant expect(Partition partition, List<Event> events) {
    now = Ticks.of(Instant.now());
    long earliest = earliestOf(events);
    if (isFuture(earliest) || (timing == null && arrival == UNKNOWN)) {
      return null;
    }
    if (timelineKey == null) {
      group.watermark().of(partition).raise(tolerances.behind(earliest));
    }
    return Ticks.toInstant(earliest);
  }

  /** A day's margin covers every time zone. */
  private boolean isFuture(long moment) {
    return moment > now + Ticks.DAY;
  }

  private long earliestOf(List<Event> events) {
    return events.stream().limit(FIRST_EVENTS).mapToLong(this::timeOf).min().orElse(Ticks.NEVER);
  }

  /** {@code NEVER} for an event that will be set aside when it is taken. */
  private long timeOf(Event event) {
    try {
      readTimes(scan.schema().convert(event.fields()), event.origin());
      return isEarly() ? Ticks.NEVER : time;
    } catch (BadRecordException e) {
      return Ticks.NEVER;
    }
  }

  void replay(Event event, long outputs) {
    Struct fields = read(event);
    if (fields != null && outputs != 0) {
      cause = new Cause(new Partition(scan.name(), ""), 0);
      send(fields, outputs, event.origin(), group.timelines().of(Key.NONE));
    }
  }

  void refuse(long outputs, String reason, Event event) {
    outbox.add(outputs, Stage.QUERY, scan.name(), reason, event.origin());
  }

  /** Works out the event's times; null if it became a dead letter. */
  private @Nullable Struct read(Event event) {
    Stage stage = Stage.DECODE;
    try {
      Struct fields = scan.schema().convert(event.fields());
      stage = Stage.TIME;
      readTimes(fields, event.origin());
      return fields;
    } catch (BadRecordException e) {
      BadRecordException reason =
          stage == Stage.TIME ? new BadRecordException("TIMESTAMP BY: " + e.getMessage()) : e;
      outbox.addForAll(stage, scan.name(), reason, event.origin());
      return null;
    }
  }

  private void readTimes(Struct fields, Origin origin) {
    readArrival(fields, origin);
    if (timing == null) {
      time = arrival == UNKNOWN ? group.stamp() : arrival;
    } else {
      readTime(timing, timing.place().place(Tuple.of(0, fields), origin));
    }
  }

  private boolean isEarly() {
    return arrival != UNKNOWN && time - arrival > Tolerances.EARLY_ARRIVAL;
  }

  private void readArrival(Struct fields, Origin origin) {
    Instant instant = needsArrival ? origin.envelope().arrival() : null;
    arrivalIsSources = instant != null;
    if (instant == null && needsArrival) {
      Object written = arrivalField.of(fields);
      instant = written == null ? null : Conversions.datetimeOrNull(written);
    }
    arrival = instant == null ? UNKNOWN : Ticks.of(instant);
  }

  private void readTime(ScanNode.Timing clause, Tuple event) {
    Object value = clause.time().scalar().of(event);
    if (value == null) {
      throw new BadRecordException("the event's time is NULL or missing");
    }
    time = Ticks.of(Conversions.datetime(value));
    if (timelineKey != null) {
      key = timelineKey.apply(event);
      if (Key.hasNull(key)) {
        throw new BadRecordException("a key of OVER is NULL or missing");
      }
    }
  }

  private void admit(Struct fields, Origin origin, PartitionClock clock) {
    boolean followsClock = arrivalIsSources || (timing == null && arrival == UNKNOWN);
    clock.arrived(arrivalIsSources ? arrival : Ticks.NEVER, followsClock);
    if (cause.arrival() != (arrivalIsSources ? arrival : 0)) {
      cause = new Cause(cause.partition(), arrivalIsSources ? arrival : 0);
    }
    Timeline timeline = group.timelines().of(policed || timeDependent != 0 ? key : Key.NONE);
    String fault = null;
    OwnWatermark own = timelineKey == null || !policed ? clock.watermark() : timeline.own(number);
    if (policed && !followsClock && isStray(own)) {
      fault =
          fault("is over a day ahead of the events before it, and in the future: it is now", now);
    } else if (timing == null && (followsClock || action != Action.DEAD_LETTER)) {
      // Arrival times are in order by their nature, but for the skew between two clocks.
      time = Math.max(time, timeline.stages().closed());
      if (followsClock) {
        own.raise(time);
      } else {
        own.propose(tolerances.behind(time));
      }
    } else if (policed) {
      fault = police(clock, timeline, own);
    } else {
      clock.raise(tolerances.behind(time));
    }
    if (fault == null) {
      group.noteTime(time);
      send(fields, scan.outputs(), origin, timeline);
    } else if (action == Action.DEAD_LETTER) {
      outbox.add(timeDependent, Stage.TIME, scan.name(), fault, origin);
      flow.send(scan, Tuple.of(time, fields), ~timeDependent, cause, origin, timeline.stages());
    } else {
      outbox.countDropped();
    }
  }

  /** Its results would be the last that the job ever gives, since time is never turned back. */
  private boolean isStray(OwnWatermark own) {
    return isFuture(time) && beganInThePast && tolerances.behind(time) > own.proposed() + Ticks.DAY;
  }

  /** Adjusts the time and moves the watermark, or else tells what is wrong with the event. */
  private @Nullable String police(PartitionClock clock, Timeline timeline, OwnWatermark own) {
    if (isEarly()) {
      return fault("is more than 5 minutes after its arrival at", arrival);
    }
    long oldest = arrival == UNKNOWN ? Ticks.BEGINNING : tolerances.lateBy(arrival);
    if (arrivalIsSources) {
      clock.raise(oldest);
    }
    if (time < oldest && action != Action.ADJUST) {
      return fault("is older than the late-arrival tolerance allows for its arrival at", arrival);
    }
    own.witnessFirst(tolerances.behind(time));
    long watermark = Math.max(own.get(), Math.max(timeline.stages().closed(), group.floor()));
    if (time < watermark && action != Action.ADJUST) {
      return fault(
          time < own.get()
              ? "is further out of order than the tolerance allows: the watermark is"
              : "comes after the results for it were given: the watermark is",
          watermark);
    }
    time = Math.max(time, Math.max(oldest, watermark));
    if (arrivalIsSources) {
      own.raise(tolerances.behind(time));
    } else {
      own.propose(tolerances.behind(time));
    }
    if (timelineKey != null) {
      timeline.arrived(clock.lastArrival());
    }
    return null;
  }

  private String fault(String relation, long other) {
    return "the event's time %s %s %s"
        .formatted(
            Datetimes.format(Ticks.toInstant(time)),
            relation,
            Datetimes.format(Ticks.toInstant(other)));
  }

  private void send(Struct fields, long outputs, Origin origin, Timeline timeline) {
    if (!flow.send(scan, Tuple.of(time, fields), outputs, cause, origin, timeline.stages())) {
      outbox.countFiltered(1);
    }
  }
}
