package io.wadi.saql;

import static io.wadi.saql.Driver.INPUT;
import static io.wadi.saql.Driver.at;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Which version a row meets depends on its time alone, so none has to be in the checkpoint. */
class ReferenceVersionsTest {
  private static final String JOINED = " FROM input i TIMESTAMP BY ts JOIN r ON i.k = r.k";

  @Test
  void afterARestartVersionsMayComeInAnyOrder() {
    Driver job =
        job("SELECT r.v, COUNT(*) n" + JOINED + " GROUP BY r.v, TumblingWindow(second, 5)");
    supply(job, 0, 10, 20).send(31, "'k':1").send(41, "'k':1").restart();
    supply(job, 20, 10, 0).send(42, "'k':1");
    assertThat(job.end().lines()).containsExactly("20 1", "20 2");
  }

  @Test
  void anOldEventMeetsItsVersionHoweverFarTimeHasGone() {
    Driver job = supply(job("SELECT r.v" + JOINED), 0, 10).send(30, "'k':1");
    assertThat(supply(job, 40).send(5, "'k':1").lines()).containsExactly("10", "0");
  }

  @Test
  void aJoinBetweenTwoWindowsIsNotRepeatedByARestore() {
    Driver job =
        job(
            """
            WITH a AS (SELECT k FROM input TIMESTAMP BY ts GROUP BY k, TumblingWindow(second, 5))
            SELECT SUM(r.v) s FROM a JOIN r ON a.k = r.k GROUP BY TumblingWindow(second, 100)""");
    for (int time = 1; time < 40; time += 10) {
      supply(job, 0, 10, 20).send(time, "'k':1").restart();
    }
    assertThat(supply(job, 0, 10, 20).end().lines()).containsExactly("50");
  }

  private static Driver job(String query) {
    return new Driver(query, QuerySettings.DEFAULT.withReferences(Set.of("r")), List.of(INPUT));
  }

  /** Each version holds the second from which it is in effect. */
  private static Driver supply(Driver job, int... seconds) {
    for (int from : seconds) {
      job.run().reference("r", at(from), () -> List.of(Driver.record("{'k':1,'v':" + from + "}")));
    }
    return job;
  }
}
