package io.wadi.lake.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.wadi.lake.duck.Quote;
import io.wadi.store.FolderStore;
import io.wadi.store.Store;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tables that other programs wrote, with logs written by hand from the protocol. */
class DeltaTableTest {
  private static final String PLAIN = "{'protocol':{'minReaderVersion':1,'minWriterVersion':2}}";

  private Store store;
  private DeltaTable table;

  @BeforeEach
  void makeTable(@TempDir Path folder) {
    store = new FolderStore(folder);
    table = new DeltaTable(store, "t");
  }

  @Test
  void readsLiveFilesWithTheirPartitionValuesAndLaterColumns() {
    entry(0, PLAIN, metadata("", field("n", "'long'")), add("gone.parquet", "'2025-01-01'"));
    assertThat(table.snapshot().orElseThrow().files()).hasSize(1);
    String list = field("l", "{'type':'array','elementType':'decimal(9,2)','containsNull':true}");
    entry(
        1,
        metadata("", field("n", "'long'") + "," + list + "," + field("added", "'string'")),
        "{'remove':{'path':'gone.parquet'}}",
        add("day%20x/a+b.parquet", "'2026-01-01'"),
        add("b.parquet", "null"),
        "{'somethingNew':{}}");
    Snapshot snapshot = table.snapshot().orElseThrow();

    try (Workspace work = new Workspace(store)) {
      parquet(work, "SELECT 1 AS n, [1.5] AS l", "day x/a+b.parquet");
      parquet(work, "SELECT 2 AS n", "b.parquet");
      List<String> rows =
          work.withRows(
              snapshot,
              snapshot.files(),
              all ->
                  work.query(
                      "SELECT r::VARCHAR FROM " + all + " r ORDER BY n", row -> row.getString(1)));
      assertThat(rows)
          .containsExactly(
              "{'day': 2026-01-01, 'n': 1, 'l': [1.50], 'added': NULL}",
              "{'day': NULL, 'n': 2, 'l': NULL, 'added': NULL}");
    }
  }

  @Test
  void checkpointInPartsCountsOnlyWhenItIsWhole() {
    String schema = field("n", "'long'");
    try (Workspace work = new Workspace(store)) {
      String name = "_delta_log/%020d.checkpoint.%010d.0000000002.parquet";
      String protocol = "SELECT {minReaderVersion: 1, minWriterVersion: 2} AS protocol";
      parquet(work, protocol, String.format(Locale.ROOT, name, 5, 1));
      parquet(work, protocol, String.format(Locale.ROOT, name, 6, 1));
      String struct = ("{'type':'struct','fields':[" + schema + "]}").replace('\'', '"');
      parquet(
          work,
          "SELECT {schemaString: " + Quote.text(struct) + "} AS metaData",
          String.format(Locale.ROOT, name, 5, 2));
    }
    entry(6, add("a.parquet", "null"));

    assertThat(table.snapshot().orElseThrow().files())
        .map(DataFile::path)
        .containsExactly("a.parquet");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          reader version 4 | {'protocol':{'minReaderVersion':4}}
          variantType      | {'protocol':{'minReaderVersion':3,'readerFeatures':['variantType']}}
          columnMapping    | {'metaData':{'configuration':{'delta.columnMapping.mode':'name'}}}
          deletionVectors  | {'add':{'path':'a','deletionVector':{'storageType':'u'}}}
          shallow clone    | {'add':{'path':'abfss://other/a.parquet'}}
          shallow clone    | {'add':{'path':'%2E%2E/a.parquet'}}
          """)
  void featureThatCannotBeHonouredIsRefusedByName(String name, String action) {
    entry(0, PLAIN, metadata("", field("n", "'long'")));
    entry(1, action);

    assertThatThrownBy(table::snapshot)
        .hasMessageStartingWith("DELTA_UNSUPPORTED")
        .hasMessageContaining(name);
  }

  @Test
  void tableThatOnlyAllowsDeletionVectorsIsReadButNotWritten() {
    entry(
        0,
        "{'protocol':{'minReaderVersion':3,'minWriterVersion':7,'readerFeatures':['deletionVectors'],'writerFeatures':['deletionVectors']}}",
        metadata("'delta.enableDeletionVectors':'true'", field("n", "'long'")));
    Snapshot snapshot = table.snapshot().orElseThrow();

    try (Workspace work = new Workspace(store)) {
      assertThatThrownBy(() -> new Commit(table, snapshot, work, Clock.systemUTC()))
          .hasMessageContaining("writer version 7 with [\"deletionVectors\"]");
    }
  }

  @Test
  void gapInTheLogIsNotTakenForItsEnd() {
    entry(0, PLAIN, metadata("", field("n", "'long'")));
    entry(2, add("a.parquet", "null"));

    assertThatThrownBy(table::snapshot)
        .hasMessageContaining("00000000000000000001.json is missing");
  }

  @Test
  void busyPartitionMergesOnlyFilesOfLikeSize() {
    entry(0, PLAIN, metadata("", field("n", "'long'")));
    entry(
        1,
        LongStream.of(1, 2, 3, 4, 5, 6, 7, 8, 20 << 20, 100 << 20)
            .mapToObj(
                size -> "{'add':{'path':'%s','size':%1$s,'modificationTime':0}}".formatted(size))
            .toArray(String[]::new));
    Snapshot snapshot = table.snapshot().orElseThrow();

    Map.of(60, 8, 3601, 9)
        .forEach(
            (seconds, files) ->
                assertThat(Compaction.plan(snapshot, Instant.ofEpochSecond(seconds)))
                    .map(List::size)
                    .containsExactly(files));
  }

  private void entry(long version, String... actions) {
    store.create(
        "t/" + Log.name(version, "json"),
        String.join("\n", actions).replace('\'', '"').getBytes(UTF_8));
  }

  private static void parquet(Workspace work, String query, String path) {
    Path file = work.newPath();
    work.execute("COPY (" + query + ") TO " + Quote.text(file.toString()) + " (FORMAT parquet)");
    work.upload(file, "t/" + path);
  }

  private static String metadata(String configuration, String fields) {
    String schema = "{'type':'struct','fields':[" + field("day", "'date'") + "," + fields + "]}";
    return "{'metaData':{'id':'1','partitionColumns':['day'],'configuration':{%s},'schemaString':'%s'}}"
        .formatted(configuration, schema.replace("'", "\\'"));
  }

  private static String field(String name, String type) {
    return "{'name':'%s','type':%s,'nullable':true,'metadata':{}}".formatted(name, type);
  }

  private static String add(String path, String day) {
    return "{'add':{'path':'%s','partitionValues':{'day':%s},'size':1}}".formatted(path, day);
  }
}
