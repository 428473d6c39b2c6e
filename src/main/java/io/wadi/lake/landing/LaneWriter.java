package io.wadi.lake.landing;

import io.wadi.event.Message;
import io.wadi.event.Position;
import io.wadi.event.decode.ArchivedMessage;
import io.wadi.event.decode.Archives;
import io.wadi.job.Sink;
import io.wadi.source.Slice;
import io.wadi.store.Draft;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Streams a lane's messages into its next publication. That is one file, or more if the messages
 * belong in several folders, as they do at midnight.
 */
final class LaneWriter implements Sink.Writer {
  /** So that a store which refuses writes shows at once, and a restart soon makes progress. */
  private static final Duration FIRST_INTERVAL = Duration.ofSeconds(5);

  /** Empty for files, whose messages are numbered as they come. */
  private final String lane;

  private final LaneLedger ledger;
  private final RollCall rollCall;
  private final FileNames names;
  private final Closing closing;
  private final InstantSource clock;
  private final Map<String, Position> positions;
  private final List<Landed.Range> closedFiles = new ArrayList<>();
  private Landed stored;
  private long total;
  private long callsHeeded;
  private Duration interval;
  private Draft<Landed> draft;
  private @Nullable OpenFile file;
  private String folder = "";
  private long folderSecond = Long.MIN_VALUE;

  /** Null while there is nothing to store. */
  private @Nullable Instant dueAt;

  LaneWriter(
      String lane,
      LaneLedger ledger,
      RollCall rollCall,
      Landed stored,
      FileNames names,
      Closing closing,
      InstantSource clock) {
    this.lane = lane;
    this.ledger = ledger;
    this.rollCall = rollCall;
    this.stored = stored;
    this.names = names;
    this.closing = closing;
    this.clock = clock;
    positions = new TreeMap<>(stored.positions());
    total = stored.total();
    interval =
        closing.interval().compareTo(FIRST_INTERVAL) < 0 ? closing.interval() : FIRST_INTERVAL;
    draft = ledger.draft();
  }

  @Override
  public Map<String, Position> positions() {
    return stored.positions();
  }

  @Override
  public void write(String partition, Slice slice) {

    Instant now = clock.instant();
    for (Message message : slice.messages()) {
      Archives.split(message, now, this::add);
    }
    boolean moved = !slice.end().equals(positions.put(partition, slice.end()));
    if (dueAt == null && moved) {
      // Where a first start begins is stored at once, since 'now' would be later after a crash.
      dueAt = stored.positions().isEmpty() && !holdsMessages() ? now : now.plus(interval);
    }
    long calls = rollCall.answer();
    if (calls != callsHeeded && ledger.isOvertaken()) {
      dueAt = now; // Only by losing does it become a standby, ready to take over.
    }
    callsHeeded = calls;
  }

  private void add(ArchivedMessage message) {
    long sequence = lane.isEmpty() ? total : Objects.requireNonNull(message.sequenceNumber());
    Instant time = message.enqueued();
    if (time.getEpochSecond() != folderSecond) {
      folderSecond = time.getEpochSecond();
      String next = names.folder(time);
      if (!next.equals(folder)) {
        closeFile();
        folder = next;
      }
    }
    if (file == null) {
      String path = names.path(lane.isEmpty() ? "0" : lane, time, sequence);
      file = new OpenFile(draft.file(path), sequence);
    }
    file.add(message, sequence);
    total++;
  }

  private void closeFile() {
    if (file != null) {
      closedFiles.add(file.close());
      file = null;
    }
  }

  @Override
  public boolean holdsMessages() {
    return total > stored.total();
  }

  @Override
  public boolean isDue() {
    return dueAt != null
        && (!clock.instant().isBefore(dueAt)
            || !closedFiles.isEmpty()
            || (file != null && file.size() >= closing.size()));
  }

  @Override
  public OptionalLong store(boolean last) {
    if (dueAt == null) {
      return OptionalLong.of(0);
    }
    closeFile();
    Landed next =
        new Landed(
            List.copyOf(closedFiles), total, new TreeMap<>(positions), last, rollCall.self());
    if (!ledger.publish(draft, next)) {
      return OptionalLong.empty();
    }
    String overtaken = stored.last() ? null : stored.writer();
    if (overtaken != null && !overtaken.equals(rollCall.self())) {
      rollCall.call(overtaken);
    }
    long messages = total - stored.total();
    draft.close();
    draft = ledger.draft();
    closedFiles.clear();
    stored = next;
    dueAt = null;
    interval = messages > 0 ? closing.interval() : interval;
    return OptionalLong.of(messages);
  }

  @Override
  public void close() {
    draft.close();
  }
}
