package io.wadi.saql;

import static io.wadi.saql.Driver.INPUT;
import static io.wadi.saql.Driver.event;
import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.event.Event;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Events of a file, which have no arrival time, with times far ahead of their neighbours'. */
class WrongClockTest {
  private static final String COUNTS =
      "SELECT COUNT(*) n, System.Timestamp() t FROM input TIMESTAMP BY ts %s"
          + " GROUP BY k, TumblingWindow(second, 10)";
  private static final double NEXT_DAY = 86_401;
  private static final double FAR_FUTURE = 3e10;

  @ParameterizedTest
  @CsvSource({"0,1,''", "2,1,''", "2,30,''", "4,1,''", "0,1,OVER k", "2,30,OVER k"})
  void timesThatLeapAheadMakeNothingLate(int place, int count, String over) {
    for (boolean restarting : List.of(false, true)) {
      Driver job = new Driver(COUNTS.formatted(over));
      for (Event event : withWrongTimes(place, count, NEXT_DAY)) {
        job.send(INPUT, event);
        if (restarting) {
          job.restart();
        }
      }
      assertThat(job.end().lines()).containsExactly("2 10s", "2 20s", count + " 86410s");
      assertThat(job.letters()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource({"0,1,''", "0,30,''", "2,500,''", "4,1,''", "0,1,OVER k", "2,1,OVER k"})
  void timesInTheFutureAreLettersAndLeaveRoomForAppendedLines(int place, int count, String over) {
    Driver job = new Driver(COUNTS.formatted(over));
    job.send(INPUT, withWrongTimes(place, count, FAR_FUTURE)).end().restart();
    assertThat(job.send(INPUT, events(21)).end().lines())
        .containsExactly("2 10s", "2 20s", "1 30s");
    assertThat(job.letters()).hasSize(count).allMatch(one -> one.reason().contains("future"));
  }

  @Test
  void aFileThatLiesWhollyInTheFutureIsTakenAsItIs() {
    Driver job = new Driver(COUNTS.formatted(""));
    job.send(INPUT, events(FAR_FUTURE + 1, FAR_FUTURE + 2, FAR_FUTURE + 9 * NEXT_DAY));
    assertThat(job.end().lines()).hasSize(2);
    assertThat(job.letters()).isEmpty();
  }

  @Test
  void timeGoesOnAfterARealGap() {
    Driver job = new Driver(COUNTS.formatted("")).send(INPUT, events(1, 2));
    for (int i = 0; i < 100; i++) {
      job.restart().send(INPUT, events(NEXT_DAY));
    }
    assertThat(job.lines()).containsExactly("2 10s");
  }

  @ParameterizedTest
  @ValueSource(doubles = {NEXT_DAY, FAR_FUTURE})
  void aWrongFirstLineDoesNotPutOffItsFile(double wrong) {
    Driver job = new Driver(COUNTS.formatted(""));
    Event[] file = withWrongTimes(0, 1, wrong);
    assertThat(job.run().expect(INPUT, List.of(file).subList(0, 2))).contains(Driver.at(1));
    assertThat(job.send(INPUT, file).end().lines()).startsWith("2 10s", "2 20s");
  }

  private static Event[] withWrongTimes(int place, int count, double wrong) {
    List<Event> file = new ArrayList<>(List.of(events(1, 2, 11, 12)));
    file.addAll(place, List.of(events(DoubleStream.generate(() -> wrong).limit(count).toArray())));
    return file.toArray(Event[]::new);
  }

  private static Event[] events(double... times) {
    return DoubleStream.of(times)
        .mapToObj(time -> event(time, "'k':1", null))
        .toArray(Event[]::new);
  }
}
