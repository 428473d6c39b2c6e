package io.wadi.lake.landing;

import io.wadi.event.Position;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a lane's manifest says beside its files.
 *
 * @param ranges one for each of the files, in their order
 * @param total how many messages the lane has landed, these among them
 * @param positions by partition, where to go on
 * @param last whether its writer ended with it, so that a standby need not wait
 * @param writer that instance's name in the {@link RollCall}, if it has one
 */
record Landed(
    List<Range> ranges,
    long total,
    Map<String, Position> positions,
    boolean last,
    @Nullable String writer) {
  static final Landed NOTHING = new Landed(List.of(), 0, Map.of(), true, null);

  /** A hub may leave sequence numbers unused, so the count can be less than they span. */
  record Range(long firstSequence, long lastSequence, long messages) {}
}
