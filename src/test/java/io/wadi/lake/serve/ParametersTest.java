package io.wadi.lake.serve;

import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.testing.Postgres;
import io.wadi.testing.Sql;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pgjdbc leaves the type of these parameters open, and adds its zone's offset to their text. */
class ParametersTest {
  private static final long MIDNIGHT = Instant.parse("2026-03-08T00:00:00+05:30").toEpochMilli();
  private static final long DAWN = Instant.parse("2026-03-08T00:00:00Z").toEpochMilli();

  private final Calendar india = Calendar.getInstance(TimeZone.getTimeZone("Asia/Kolkata"));

  private interface Setter {
    void set(PreparedStatement query) throws SQLException;
  }

  @ParameterizedTest
  @ValueSource(strings = {"&binaryTransfer=false", "&prepareThreshold=-1"})
  void aParameterFindsTheRowsThatItWouldInPostgres(String mode) throws SQLException {
    String url = Postgres.shared().newDatabase();
    new Sql(url).execute("CREATE TABLE readings AS " + ServedLake.READINGS);
    String local = "(\"Time\" at time zone 'Asia/Kolkata')";
    Setter date = query -> query.setDate(1, new Date(MIDNIGHT), india);
    Setter timestamp = query -> query.setTimestamp(1, new Timestamp(DAWN), india);
    try (Connection wadi = ServedLake.shared().connect(mode);
        Connection postgres = DriverManager.getConnection(url + mode)) {
      for (String column : List.of("\"Time\"", local, local + "::date")) {
        for (Setter setter : List.of(date, timestamp)) {
          assertThat(count(wadi, column, setter)).isEqualTo(count(postgres, column, setter));
        }
      }
      assertThat(count(wadi, local + "::timestamp_ns", timestamp))
          .isEqualTo(count(postgres, local, timestamp));
      Setter time = query -> query.setTime(1, new Time(DAWN), india);
      assertThat(count(wadi, "\"Time\"::time", time))
          .isEqualTo(count(postgres, "\"Time\"::time", time));
      Setter number = query -> query.setObject(1, "1.246", Types.OTHER);
      assertThat(count(wadi, "\"Cost\"", number)).isEqualTo(count(postgres, "\"Cost\"", number));
    }
  }

  private static int count(Connection server, String column, Setter setter) throws SQLException {
    try (PreparedStatement query =
        server.prepareStatement("select count(*) from readings where " + column + " <= ?")) {
      setter.set(query);
      ResultSet result = query.executeQuery();
      result.next();
      return result.getInt(1);
    }
  }
}
