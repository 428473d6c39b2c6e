package io.wadi.saql.graph;

import io.wadi.event.BadRecordException;
import io.wadi.event.OperatorException;
import io.wadi.event.Struct;
import io.wadi.saql.value.Ticks;
import io.wadi.saql.value.Tuple;
import java.lang.ref.SoftReference;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The versions of a run's reference data. A row is joined to those in effect at its time. */
public final class References {
  /** Rows, and the time from which they are in effect until just before another. */
  record Version(long from, long until, Supplier<List<Struct>> rows) {}

  private record Index(long from, long until, Map<Object, List<Tuple>> rows) {
    boolean covers(long time) {
      return time >= from && time < until;
    }
  }

  /**
   * A join's indexes. One that is not in use gives way when memory is short, and is built again.
   */
  private static final class Indexes {
    final TreeMap<Long, SoftReference<Index>> byStart = new TreeMap<>();
    @Nullable Index inUse;

    Index at(long time, Supplier<Index> build) {
      Map.Entry<Long, SoftReference<Index>> kept = byStart.floorEntry(time);
      Index index = kept == null ? null : kept.getValue().get();
      if (index == null || !index.covers(time)) {
        index = build.get();
        byStart.put(index.from, new SoftReference<>(index));
      }
      inUse = index;
      return index;
    }
  }

  private final Map<String, TreeMap<Long, Supplier<List<Struct>>>> versions = new HashMap<>();

  /** Built when a row first needs them. */
  private final Map<LookupNode, Indexes> indexes = new HashMap<>();

  public boolean has(String name) {
    return versions.containsKey(name);
  }

  public void add(String name, long from, Supplier<List<Struct>> rows) {
    versions.computeIfAbsent(name, first -> new TreeMap<>()).put(from, rows);
    indexes.keySet().removeIf(node -> node.references().contains(name));
  }

  Version version(String name, long time) {
    TreeMap<Long, Supplier<List<Struct>>> known = versions.get(name);
    if (known == null) {
      throw new OperatorException(
          "REFERENCE_MISSING", "the reference data '" + name + "' has not been loaded");
    }
    Map.Entry<Long, Supplier<List<Struct>>> current = known.floorEntry(time);
    long until = Objects.requireNonNullElse(known.higherKey(time), Ticks.NEVER);
    return current == null
        ? new Version(Ticks.BEGINNING, until, List::of)
        : new Version(current.getKey(), until, current.getValue());
  }

  Map<Object, List<Tuple>> index(LookupNode node, long time, Flow flow) {
    Indexes built = indexes.computeIfAbsent(node, first -> new Indexes());
    Index inUse = built.inUse;
    return inUse != null && inUse.covers(time)
        ? inUse.rows
        : built.at(time, () -> build(node, time, flow)).rows;
  }

  private Index build(LookupNode node, long time, Flow flow) {
    long from = Ticks.BEGINNING;
    long until = Ticks.NEVER;
    for (String name : node.references()) {
      Version version = version(name, time);
      from = Math.max(from, version.from);
      until = Math.min(until, version.until);
    }
    try {
      return new Index(from, until, node.index(time, flow.forTables()));
    } catch (BadRecordException e) {
      // No event is to blame, and all would fail alike.
      throw new OperatorException(
          "BAD_REFERENCE_DATA",
          "the query fails on a row of the reference data "
              + node.references()
              + ": "
              + e.getMessage()
              + ". Correct the row, or use TRY_CAST.");
    }
  }
}
