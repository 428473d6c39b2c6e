package io.wadi.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.event.Partition;
import io.wadi.event.Position;
import io.wadi.source.Extent;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MeterTest {
  private static final Partition PARTITION = new Partition("input", "0");
  private static final Instant EVENT_TIME = Instant.parse("2026-01-01T00:00:00Z");
  private static final Instant ASKED = EVENT_TIME.plusSeconds(3600);

  @Test
  void aQuietJobWithoutStateIsNotBehind() {
    assertThat(quietSinceItsLastEvent(true).watermark()).isEqualTo(ASKED);
  }

  @Test
  void aQuietJobWithStateIsAsFarAsItsWindows() {
    assertThat(quietSinceItsLastEvent(false).watermark()).isEqualTo(EVENT_TIME);
  }

  private static Measures quietSinceItsLastEvent(boolean byArrival) {
    Meter meter = new Meter();
    meter.claimed(List.of(PARTITION), Map.of(PARTITION, new Position(5, "")), byArrival);
    meter.advanced("", new Progress(), EVENT_TIME);
    meter.sounded(PARTITION, new Extent(0, 5, null), ASKED);
    return meter.measures();
  }
}
