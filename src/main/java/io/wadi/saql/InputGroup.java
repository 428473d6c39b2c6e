package io.wadi.saql;

import io.wadi.event.Partition;
import io.wadi.saql.graph.Flow;
import io.wadi.saql.graph.Journal;
import io.wadi.saql.graph.ScanNode;
import io.wadi.saql.state.StateReader;
import io.wadi.saql.state.StateWriter;
import io.wadi.saql.value.Ticks;
import java.util.List;

/** Inputs that meet in stateful outputs and so share one watermark, with the state they feed. */
final class InputGroup {
  private static final int MANY_PARTITIONS = 100;

  private final List<String> names;
  private final long statefulOutputs;
  private final boolean hasState;
  private final boolean keyed;
  private final boolean keysRunOn;
  private final Flow flow;
  private final Watermark watermark;
  private final Timelines timelines;

  /** The time of events that have none: the start of the run, kept until the input has ended. */
  private long stamp;

  private long earliest = Ticks.NEVER;
  private long suppressed = Ticks.BEGINNING;

  /** Events before it are late, since all rows that they could affect are suppressed. */
  private long floor = Ticks.BEGINNING;

  private boolean flushed;
  private boolean unsaved;
  private boolean overdue;
  private long reached = Ticks.BEGINNING;
  private long sweptAt = Ticks.BEGINNING;
  private long eventsSinceSweep;

  InputGroup(Query query, List<ScanNode> scans, Flow flow, Journal journal, long start) {
    this.flow = flow;
    TimePolicy policy = query.settings().time();
    names = scans.stream().map(ScanNode::name).toList();
    statefulOutputs =
        scans.stream().mapToLong(ScanNode::outputs).reduce(0, (a, b) -> a | b)
            & query.graph().statefulOutputs();
    hasState = scans.stream().anyMatch(query::hasState);
    keyed = scans.get(0).timelineKeys() > 0;
    keysRunOn = policy.lateArrival() == null;
    watermark = new Watermark(scans, policy);
    timelines = new Timelines(query.graph(), scans.size(), flow, journal);
    stamp = start;
  }

  List<String> names() {
    return names;
  }

  boolean hasOperators() {
    return statefulOutputs != 0;
  }

  /** Whether it has anything to store. */
  boolean hasState() {
    return hasState;
  }

  Watermark watermark() {
    return watermark;
  }

  Timelines timelines() {
    return timelines;
  }

  long stamp() {
    return Math.max(stamp, watermark.now());
  }

  void noteTime(long time) {
    earliest = Math.min(earliest, time);
  }

  /** Of all events that were taken; {@code NEVER} before the first. */
  long earliest() {
    return earliest;
  }

  /** The time before which all rows have been given. */
  long reached() {
    return keyed ? reached : Math.max(reached, timelines.closed());
  }

  /**
   * The time of the last row that was given, or if there was none a time before all events. It is
   * {@code NEVER} when each key has come to a time of its own.
   */
  long writtenThrough() {
    long closed = timelines.closed();
    if (keyed && closed != Ticks.BEGINNING) {
      return Ticks.NEVER;
    }
    long first = closed != Ticks.BEGINNING || earliest == Ticks.NEVER ? closed : earliest;
    return Math.max(suppressed, first == Ticks.BEGINNING ? first : first - 1);
  }

  void accepted(PartitionClock clock, int events) {
    clock.accepted(events);
    watermark.remember(clock);
    eventsSinceSweep += events;
    advanceSoon(eventsSinceSweep >= timelines.size());
  }

  void caughtUp(Partition partition, long time) {
    watermark.caughtUp(partition, time);
    advance(true);
  }

  void end(Partition partition) {
    watermark.of(partition).end();
    advanceSoon(true);
  }

  /** Makes up for what was put off. */
  void catchUp() {
    if (overdue) {
      advance(true);
    }
  }

  /** Advancing looks at every partition, which for each of many files would take quadratic time. */
  private void advanceSoon(boolean maySweep) {
    overdue = watermark.size() > MANY_PARTITIONS;
    if (!overdue) {
      advance(maySweep);
    }
  }

  private void advance(boolean maySweep) {
    overdue = false;
    long limit = watermark.current();
    unsaved |= flushed != (limit == Ticks.NEVER);
    flushed = limit == Ticks.NEVER;
    reached = flushed ? reached : Math.max(reached, limit);
    timelines.advanceTouched(limit);
    // Looking at every key of OVER is costly, so it is done once a second at most.
    long caughtUp = watermark.allCaughtUp();
    long progress = Math.max(limit, caughtUp);
    if (!keyed || flushed) {
      timelines.advanceAll(limit, Ticks.BEGINNING);
    } else if (maySweep && progress >= sweptAt + Ticks.SECOND) {
      if (caughtUp != Ticks.BEGINNING) {
        timelines.arrivedBy(watermark.now());
      }
      timelines.advanceAll(limit, keysRunOn ? caughtUp : Ticks.BEGINNING);
      sweptAt = progress;
      eventsSinceSweep = 0;
    }
  }

  void suppressThrough(long time) {
    if (hasOperators() && time > suppressed) {
      suppressed = time;
      unsaved = true;
      flow.suppress(statefulOutputs, time);
    }
  }

  long floor() {
    return floor;
  }

  void closeSuppressed(long slack) {
    floor = suppressed == Ticks.BEGINNING ? floor : suppressed + 1 - slack;
    unsaved = true;
  }

  boolean isUnsaved() {
    return hasState && (unsaved || watermark.isUnsaved() || timelines.isUnsaved());
  }

  void write(StateWriter out, boolean whole) {
    out.writeFlag(flushed);
    out.writeLong(stamp);
    out.writeLong(earliest);
    out.writeLong(suppressed);
    out.writeLong(floor);
    watermark.write(out, whole);
    timelines.write(out, whole);
  }

  void markSaved() {
    unsaved = false;
    watermark.markSaved();
    timelines.markSaved();
  }

  /** The start is that of this run. */
  void read(StateReader in, boolean whole, long start) {
    flushed = in.readFlag();
    long stored = in.readLong();
    stamp = flushed ? start : stored;
    earliest = in.readLong();
    suppressed = in.readLong();
    floor = in.readLong();
    flow.suppress(statefulOutputs, suppressed);
    watermark.read(in);
    timelines.read(in, whole);
  }
}
