package io.wadi.saql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.wadi.event.Envelope;
import io.wadi.event.Event;
import io.wadi.event.Origin;
import io.wadi.event.Struct;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The points that Azure's documentation leaves open, as docs/query-language.md decides them. */
class ChoicesTest {
  private static Driver withReference(String query, String... rows) {
    return new Driver(
            query, QuerySettings.DEFAULT.withReferences(Set.of("r")), List.of(Driver.INPUT))
        .reference("r", Stream.of(rows).map(Driver::record).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          -7 / 2                                          ; -3
          -7 % 2                                          ; -1
          '1' + 2                                         ; 3
          N'it''s' + 'x'                                  ; it'sx
          NOT (missing = 1)                               ; null
          1 NOT IN (2, NULL)                              ; null
          1 = 'x'                                         ; false
          '10' > 9                                        ; true
          TRUE = 1                                        ; true
          9007199254740993 = 9007199254740992.0           ; false
          CAST(ts AS datetime) = '2024-01-01 00:00:01'    ; true
          'a]b' LIKE '[^b-z]]_'                           ; true
          'a%' LIKE 'a!%' ESCAPE '!'                      ; true
          'ab' LIKE 'a%%ab'                               ; false
          'A' LIKE 'a'                                    ; false
          PATINDEX('%b', 'abab')                          ; 4
          REGEXMATCH('a{b[c', '{B[[]')                    ; 2
          CAST(2.0 AS nvarchar(max))                      ; 2
          CAST(1.5e20 AS nvarchar(max))                   ; 1.5E+20
          CAST(-1.9 AS bigint)                            ; -1
          TRY_CAST('1f' AS float)                         ; null
          CAST(' 12 ' AS bigint)                          ; 12
          ROUND(123.9995, 3)                              ; 124.0
          POWER(3, 39)                                    ; 4052555153018976267
          STUFF('abc', 9, 1, 'x') + '.'                   ; .
          DATEPART(weekday, '2024-01-07')                 ; 1
          DATEPART(week, '2024-01-07')                    ; 2
          DATEDIFF(week, '2024-01-06', '2024-01-07')      ; 1
          DATENAME(month, ts)                             ; January
          DAY(DATEADD(month, 1, '2024-01-31'))            ; 29
          GetRecordPropertyValue(input, 'a.[b.c]')        ; 5
          JSON_PARSE('{"x":{"y":1}}').x.y                 ; 1
          CASE WHEN 1 = 1 THEN 1 ELSE 1 / 0 END           ; 1
          /* a /* nested */ comment */ a.[b.c]            ; 5
          """)
  void anExpressionGives(String expression, String expected) {
    Driver job = new Driver("SELECT " + expression + " AS x FROM input");
    assertThat(job.send(1, "'a':{'b.c':5}").lines()).containsExactly(expected);
  }

  @Test
  void commonWordsAreNames() {
    Driver job =
        new Driver(
            "SELECT timestamp, full, event.end, value AS group, duration top, System.Timestamp t"
                + " FROM input event TIMESTAMP BY timestamp PARTITION BY PartitionId");
    job.send(1, "'timestamp':'2024-01-01','full':1,'end':2,'value':3,'duration':4");
    assertThat(job.lines()).containsExactly("2024-01-01 1 2 3 4 0s");
  }

  @Test
  void havingSeesAliasesAndKeysMayBeExpressions() {
    Driver job =
        new Driver(
            """
            SELECT LOWER(i.k) + '!' name, p.x, COUNT(*) n FROM input i TIMESTAMP BY i.ts
            GROUP BY LOWER(k), p, TumblingWindow(second, 10) HAVING n > 1
            """);
    job.send(1, "'k':'A','p':{'x':1}").send(2, "'k':'a','p':{'x':1.0}").send(3, "'k':'b'");
    assertThat(job.end().lines()).containsExactly("a! 1 2");
  }

  @Test
  void aKeyThatHavingRepeatsIsNotWorkedOutFromItsAlias() {
    Driver job =
        new Driver(
            """
            SELECT v / 10 AS v, COUNT(*) n FROM input i TIMESTAMP BY ts
            GROUP BY i.v / 10, TumblingWindow(second, 10) HAVING v / 10 > 1 AND v + n < 9
            """);
    job.send(1, "'v':15").send(2, "'v':25").send(3, "'v':95");
    assertThat(job.end().lines()).containsExactly("2 1");
  }

  @ParameterizedTest
  @CsvSource({"'site, r.site'", "'r.site, site'", "'r.site, i.site'"})
  void keysWithOneNameStayApart(String keys) {
    Driver job =
        withReference(
            """
            SELECT site, r.site home, COUNT(*) n FROM input i TIMESTAMP BY ts JOIN r ON i.k = r.k
            GROUP BY %s, TumblingWindow(second, 10)
            """
                .formatted(keys),
            "{'k':1,'site':'north'}");
    assertThat(job.send(1, "'k':1,'site':'south'").end().lines()).containsExactly("south north 1");
  }

  @ParameterizedTest
  @CsvSource({"LOWER(k) = r.k", "LOWER(r.k) = LOWER(k)", "LOWER(i.k) = LOWER(k)"})
  void aFieldInOnIsNotEquatedWithItself(String on) {
    Driver job =
        withReference(
            "SELECT v, site FROM input i LEFT JOIN r ON " + on,
            "{'k':'a','site':'north'}",
            "{'k':'b','site':'south'}");
    assertThat(job.send(1, "'k':'A','v':1").send(2, "'v':2").lines())
        .containsExactly("1 north", "2 null");
  }

  @ParameterizedTest
  @CsvSource({"r.site, north 2", "UPPER(r.site), NORTH 2", "i.site, south 1;null 1"})
  void anUnqualifiedKeyIsTheFieldThatTheSelectListNames(String selected, String rows) {
    Driver job =
        withReference(
            """
            SELECT %s place, COUNT(*) n FROM input i TIMESTAMP BY ts JOIN r ON i.k = r.k
            GROUP BY site, TumblingWindow(second, 10)
            """
                .formatted(selected),
            "{'k':1,'site':'north'}");
    job.send(1, "'k':1,'site':'south'").send(2, "'k':1");
    assertThat(job.end().lines()).containsExactlyInAnyOrder(rows.split(";"));
  }

  @ParameterizedTest
  @CsvSource({"i, true", "r, false"})
  void aKeyIsThePartitionOnlyIfItIsTheStreams(String source, boolean local) {
    Driver job =
        withReference(
            """
            SELECT %s.PartitionId p, COUNT(*) n FROM input i JOIN r ON i.k = r.k
            GROUP BY PartitionId, TumblingWindow(second, 10)
            """
                .formatted(source),
            "{'k':1,'PartitionId':7}");
    assertThat(job.query().isPartitionLocal()).isEqualTo(local);
  }

  @Test
  void oneKeyCannotBeTheFieldOfTwoSources() {
    String query =
        """
        SELECT i.site, r.site home, COUNT(*) n FROM input i TIMESTAMP BY ts JOIN r ON i.k = r.k
        GROUP BY site, TumblingWindow(second, 10)
        """;
    assertThatThrownBy(() -> withReference(query, "{'k':1,'site':'north'}"))
        .hasMessageContaining("'r.site' is neither in GROUP BY nor inside an aggregate");
  }

  @Test
  void aStepOverReferenceDataIsReferenceData() {
    Driver job =
        withReference(
            """
            CREATE TABLE r (limit float)
            WITH rules AS (SELECT e.ArrayValue k, limit FROM r CROSS APPLY GetArrayElements(ks) e)
            SELECT v, limit FROM input LEFT JOIN rules ON k = rules.k
            """,
            "{'ks':['a','b'],'limit':'7'}",
            "{'ks':['c'],'limit':'none'}");
    assertThat(job.send(1, "'k':'b','v':1").send(2, "'v':2").lines())
        .containsExactly("1 7.0", "2 null");
    assertThat(job.letters()).singleElement().matches(l -> l.origin().position().equals("r row 2"));
  }

  @Test
  void lagSeesRowsThatAJoinDropsUnlessItReadsTheJoinedSide() {
    Driver job =
        withReference(
            """
            SELECT LAG(i.v) OVER (LIMIT DURATION(minute, 1)) a,
              LAG(i.v) OVER (PARTITION BY r.site LIMIT DURATION(minute, 1)) b
            FROM input i TIMESTAMP BY ts JOIN r ON i.k = r.k
            """,
            "{'k':1,'site':'n'}");
    job.send(1, "'k':1,'v':10").send(2, "'k':2,'v':20").restart().send(3, "'k':1,'v':30");
    assertThat(job.end().lines()).containsExactly("null null", "20 10");
  }

  @Test
  void analyticFunctionsNestAndTakeAggregates() {
    Driver job =
        new Driver(
            """
            SELECT SUM(v - LAG(v, 1, 0) OVER (LIMIT DURATION(minute, 1)
                WHEN ISFIRST(second, 10) = 1)) s,
              LAG(COUNT(*)) OVER (LIMIT DURATION(minute, 1)) p
            FROM input TIMESTAMP BY ts GROUP BY TumblingWindow(second, 10)
            """);
    job.send(1, "'v':1").send(2, "'v':5").restart().send(11, "'v':9").end();
    assertThat(job.lines()).containsExactly("5 null", "8 2");
  }

  @Test
  void timestampByOnAStepThatPassesItsInputAppliesToTheInput() {
    Driver job =
        new Driver(
            "WITH s AS (SELECT * FROM input) SELECT System.Timestamp() t FROM s TIMESTAMP BY ts");
    assertThat(job.send(4, "").lines()).containsExactly("4s");
  }

  @Test
  void aUnionMatchesColumnsByName() {
    Driver job = new Driver("SELECT a, b FROM input UNION ALL (SELECT 4 B, 3 A FROM input)");
    assertThat(job.send(1, "'a':1,'b':2").lines()).containsExactly("1 2", "3 4");
  }

  @Test
  void metadataIsReadFromTheEnvelopeAlsoAfterARestore() {
    Driver job =
        new Driver(
            """
            WITH s AS (SELECT ISFIRST(second, 5) f FROM input TIMESTAMP BY ts)
            SELECT GetMetadataPropertyValue(s, '[User].[unit]') u, GetMetadataPropertyValue(s, 'no') n FROM s
            """);
    Envelope.Plain envelope =
        new Envelope.Plain("here", null, Struct.EMPTY, Driver.record("{'User':{'unit':'bar'}}"));
    job.send(
        Driver.INPUT,
        new Event(Driver.record("{'ts':'2024-01-01'}"), new Origin.Plain(envelope, new byte[0])));
    assertThat(job.restart().end().lines()).containsExactly("bar null");
  }
}
