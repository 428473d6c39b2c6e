package io.wadi.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.wadi.event.ConfigurationException;
import io.wadi.event.OperatorException;
import io.wadi.event.ValueType;
import io.wadi.sql.TableSettings.OnDuplicate;
import io.wadi.sql.TableSettings.OnError;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

abstract class ExistingTableContract extends DatabaseFixture {
  private static final Optional<ValueType> ANY = Optional.empty();

  ExistingTableContract(Server server) {
    super(server);
  }

  private String identity() {
    String standard = "bigint GENERATED ALWAYS AS IDENTITY";
    return server.pick(standard, standard, "bigint IDENTITY");
  }

  @Test
  void previewGivesAFewRowsAsShortText() {
    createReadings("id int, v varchar(2000), w int");
    String value = "x".repeat(2000);
    write(READINGS, values(value, value, value));

    TablePreview preview = database.preview("readings", 2).orElseThrow();

    assertThat(preview.columns()).hasSize(3).isEqualTo(database.columns("Readings").orElseThrow());
    assertThat(preview.rows()).hasSize(2);
    assertThat(preview.rows().get(0)).containsExactly("0", "x".repeat(1000) + "…", null);
    assertThat(database.preview("missing", 2)).isEmpty();
    assertThat(database.columns("missing")).isEmpty();
  }

  @Test
  void namesMatchInAnyCaseAndMayHaveSchemaBracketsOrQuotes() {
    String schema = Server.uniqueName();
    sql.execute("CREATE SCHEMA " + schema);
    sql.execute("CREATE TABLE " + schema + ".\"My.Table\" (\"Device Id\" int, \"a\"\"; --\" int)");

    for (String name : List.of("[%s].[my.table]", "%s.\"MY.TABLE\"")) {
      write(TableSettings.of(name.formatted(schema)), json("{'device id':1,'A\\'; --':2}"));
    }

    assertThat(sql.rows("SELECT * FROM " + schema + ".\"My.Table\"")).containsExactly("1|2", "1|2");
  }

  @Test
  void absentColumnsTakeTheirDefaultsButNullStaysNull() {
    createReadings("n " + identity() + ", id int, a int DEFAULT 7, b int");

    write(READINGS, json(300, id -> id % 2 == 0 ? "{'id':0,'a':null}" : "{'b':2,'id':1}"));
    write("{}");

    assertThat(sql.rows("SELECT id, a, b, COUNT(*) FROM Readings GROUP BY id, a, b"))
        .containsExactlyInAnyOrder("0|null|null|150", "1|7|2|150", "null|7|null|1");
  }

  @Test
  void oneBulkWriteMayNeedBothNullAndADefault() {
    createReadings("id int, a int DEFAULT 7, b int DEFAULT 8");

    write(READINGS, json(150, id -> "{'id':0,'a':null}"));

    assertThat(sql.rows("SELECT DISTINCT a, b FROM Readings")).containsExactly("null|8");
  }

  @Test
  void eachKindOfBadRowCostsOnlyItself() {
    createReadings("id int PRIMARY KEY, name varchar(3) NOT NULL, v int CHECK (v >= 0)");

    Counts counts =
        write(
            "{'id':1,'name':'ok'}",
            "{'id':2,'name':'long'}",
            "{'id':3,'name':null}",
            "{'id':4}",
            "{'id':5,'name':'ok','v':-1}",
            "{'id':6,'name':'ok','v':'x'}",
            "{'id':1,'name':'dup'}",
            "{'id':8,'name':'ok','more':1}",
            "{'id':9,'name':'ok','v':9}");

    assertThat(counts).isEqualTo(counts(2, 0, 7));
    assertThat(select("id, name")).containsExactly("1|ok", "9|ok");
    assertThat(refused("id")).containsExactly(2L, 3L, 4L, 5L, 6L, 1L, 8L);
    assertThat(reasons().get(0)).containsIgnoringCase("column 'name'").contains("too long");
    assertThat(reasons().get(6)).isEqualTo("table Readings: there is no column for 'more'");
  }

  @Test
  void rowsThatOnlyTheServerCanRefuseAreFoundAmongMany() {
    createReadings("id int CHECK (id % 97 <> 13)");

    assertThat(write(READINGS, json(500, id -> "{'id':" + id + "}"))).isEqualTo(counts(494, 0, 6));

    assertThat(refused("id")).containsExactly(13L, 110L, 207L, 304L, 401L, 498L);
    assertThat(sql.number("SELECT COUNT(DISTINCT id) FROM Readings"))
        .isEqualTo(494)
        .isEqualTo(count());
  }

  @Test
  void constraintsSeeDefaultsAndLetNullPass() {
    createReadings(
        "id int, v int, most int DEFAULT 100, CONSTRAINT odd CHECK (v <> 7),"
            + " CONSTRAINT capped CHECK (id <= COALESCE(most, 0))");

    write(READINGS, json(30, id -> "{'id':" + id + ",'v':" + (id < 20 ? id % 10 : "null") + "}"));
    write(READINGS, json(30, id -> "{'id':" + (id + 72) + "}"));

    assertThat(refused("id")).containsExactly(7L, 17L, 101L);
    assertThat(reasons().get(1)).containsIgnoringCase("odd");
    assertThat(count()).isEqualTo(57);
  }

  @Test
  void childRowsFindTheirParentsInTheSameCommit() {
    sql.execute("CREATE TABLE Devices (id int PRIMARY KEY)");
    createReadings("id int REFERENCES Devices (id)");

    write(rows(TableSettings.of("Devices"), json("{'id':1}")), readings("{'id':2}", "{'id':1}"));

    assertThat(select("id")).containsExactly("1");
    assertThat(refused("id")).containsExactly(2L);
  }

  @Test
  void firstRowOfAKeyThatIsAcceptedStaysAndTheRestAreDuplicates() {
    createReadings("id int PRIMARY KEY, v int CHECK (v <> 5)");
    write("{'id':0,'v':-1}");

    Counts counts = write(READINGS, json(40, n -> "{'id':" + n % 10 + ",'v':" + n + "}"));

    assertThat(counts).isEqualTo(counts(9, 0, 31));
    assertThat(select("v")).containsExactly("-1", "1", "2", "3", "4", "15", "6", "7", "8", "9");
  }

  @Test
  void skippedDuplicatesAreCountedAndOtherBadRowsAreStillKept() {
    createReadings("id int PRIMARY KEY");
    TableSettings skip = policy(OnError.DEAD_LETTER, OnDuplicate.SKIP);
    write(skip, json(400, id -> "{'id':" + id + "}"));

    assertThat(write(skip, json(402, id -> "{'id':" + (id == 7 ? "null" : id) + "}")))
        .isEqualTo(counts(2, 399, 1));
  }

  @Test
  void droppedRowsAreCountedAndLeaveNoLetter() {
    createReadings("id int PRIMARY KEY");

    assertThat(write(policy(OnError.DROP, OnDuplicate.ERROR), json("{'id':1}", "{'id':1}", "{}")))
        .isEqualTo(counts(1, 2, 0));
    assertThat(letters()).isEmpty();
  }

  @Test
  void retryHoldsEverythingBackUntilTheTableIsChanged() {
    createReadings("id int, CONSTRAINT positive CHECK (id > 0)");
    TableRows rows = rows(policy(OnError.RETRY, OnDuplicate.ERROR), json("{'id':1}", "{'id':0}"));
    Commit commit = commit(1, rows(TableSettings.of("Other"), json("{'id':1}")), rows);

    assertThatThrownBy(() -> claim().commit(commit))
        .isInstanceOf(OperatorException.class)
        .hasMessageStartingWith("ROW_REFUSED");
    assertThat(claim().positions()).isEmpty();
    assertThat(sql.rows("SELECT id FROM Other")).isEmpty();
    sql.execute("ALTER TABLE Readings DROP CONSTRAINT positive");

    assertThat(claim().commit(commit)).isEqualTo(counts(3, 0, 0));
    assertThat(sql.rows("SELECT id FROM Other")).containsExactly("1");
  }

  @Test
  void upsertKeepsTheLastAcceptedRowOfEachKey() {
    createReadings("id int PRIMARY KEY, v int CHECK (v <> 299), note int DEFAULT 7");

    write(upsert("ID"), json("{'id':0,'v':-1,'note':1}", "{'id':null}"));
    write(upsert("ID"), json(300, n -> "{'id':" + n % 3 + ",'v':" + n + "}"));

    assertThat(select("id, v, note")).containsExactly("0|297|1", "1|298|7", "2|296|7");
  }

  @Test
  void upsertAppliesRowsOfDifferentShapesInOrderAndNeedsNoUniqueIndex() {
    createReadings("id int, a int, b int");

    write(
        upsert("id"),
        json("{'id':1,'a':1}", "{'id':'1','a':2,'b':2}", "{'id':1,'a':3}", "{'id':2}", "{'id':1}"));

    assertThat(select("id, a, b")).containsExactly("1|3|2", "2|null|null");
  }

  @Test
  void columnChangedUnderARunningJobIsWrittenInItsNewType() {
    createReadings("id bigint, v bigint");
    write("{'id':1,'v':5}");
    String type = server.pick("double precision", "TYPE double precision", "float");
    sql.execute("ALTER TABLE Readings ALTER COLUMN v " + type);

    write("{'id':2,'v':6}", "{'id':3,'v':6.5}");

    assertThat(select("CAST(v * 2 AS int)")).containsExactly("10", "12", "13");
  }

  @Test
  void selectedColumnThatIsDroppedHoldsTheJobAndSetsNothingAside() {
    createReadings("id int, v int");
    database.check(READINGS, Map.of("id", ANY, "v", ANY), false);
    write("{'id':1,'v':1}");
    sql.execute("ALTER TABLE Readings DROP COLUMN v");

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatThrownBy(() -> write("{'id':2,'v':2}")).isInstanceOf(OperatorException.class);
    }

    assertThat(letters()).isEmpty();
    assertThat(claim().positions()).isEqualTo(at(1));
  }

  @Test
  void checkNamesEveryColumnThatCannotMatch() {
    String odd = server.pick("int ARRAY", "point", "xml");
    createReadings("n " + identity() + ", id int, needed int NOT NULL, v int, odd " + odd);
    Map<String, Optional<ValueType>> columns =
        Map.of("n", ANY, "absent", ANY, "odd", ANY, "v", Optional.of(ValueType.DATETIME));

    assertThatThrownBy(() -> database.check(upsert("id"), columns, false))
        .isInstanceOf(ConfigurationException.class)
        .message()
        .containsIgnoringCase("'id' is in the key")
        .containsIgnoringCase("no column 'absent'")
        .containsPattern("(?i)'n' .* filled by the database")
        .containsPattern("(?i)'needed' .* NOT NULL")
        .containsPattern("(?i)'odd' .* cannot write")
        .containsPattern("(?i)'v' .* cannot hold a datetime");
    database.check(upsert("id"), Map.of("V", Optional.of(ValueType.STRING)), true);
  }

  @Test
  void checkRefusesAMissingTableThatMayNotBeCreated() {
    database.check(READINGS, Map.of("id", ANY), false);

    assertThatThrownBy(() -> database.check(policy(OnError.DROP, OnDuplicate.SKIP), Map.of(), true))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageContainingAll("Readings", "does not exist");
  }
}
