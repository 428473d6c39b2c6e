package io.wadi.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.TimeZone;
import org.h2.util.DateTimeUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** What is stored does not depend on the time zone and language of the machine. */
class MachineSettingsTest {
  private final TimeZone usualZone = TimeZone.getDefault();
  private final Locale usualLocale = Locale.getDefault();

  @BeforeEach
  void moveAbroad() {
    use(TimeZone.getTimeZone("Asia/Kolkata"), Locale.forLanguageTag("tr-TR"));
  }

  @AfterEach
  void comeHome() {
    use(usualZone, usualLocale);
  }

  private static void use(TimeZone zone, Locale locale) {
    TimeZone.setDefault(zone);
    DateTimeUtils.resetCalendar();
    Locale.setDefault(locale);
  }

  abstract static class Contract extends DatabaseFixture {
    Contract(Server server) {
      super(server);
    }

    @Test
    void timesThatTheDatabaseFillsInAreInUtc() {
      createReadings(
          "id int, filled timestamp DEFAULT LOCALTIMESTAMP,"
              + " zoned timestamp with time zone DEFAULT CURRENT_TIMESTAMP");

      write("{'id':1}");

      assertThat(select("CAST(EXTRACT(EPOCH FROM filled) - EXTRACT(EPOCH FROM zoned) AS int)"))
          .containsExactly("0");
    }

    @Test
    void namesWithAnIMatchInAnyLetterCase() {
      sql.execute("CREATE SCHEMA \"Mine\"", "CREATE TABLE \"Mine\".\"Items\" (id int)");

      write(TableSettings.of("mine.items"), json("{'id':1}"));
      write(TableSettings.of("mine.others"), json("{'id':2}"));

      assertThat(sql.rows("SELECT id FROM \"Mine\".\"Items\"")).containsExactly("1");
      assertThat(sql.rows("SELECT id FROM \"Mine\".others")).containsExactly("2");
    }
  }

  @Nested
  class OnH2 extends Contract {
    OnH2() {
      super(Server.H2);
    }
  }

  @Nested
  class OnPostgres extends Contract {
    OnPostgres() {
      super(Server.POSTGRESQL);
    }
  }
}
