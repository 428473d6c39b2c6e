package io.wadi.lake.curate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.wadi.lake.delta.Kernel;
import io.wadi.store.Store;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgressTest {
  private interface Interceptor {
    Object call(String method, String path, Callable<Object> proceed) throws Exception;
  }

  @TempDir private Path root;
  private TestLake lake;

  @BeforeEach
  void makeLake() {
    lake = new TestLake(root);
  }

  @Test
  void aNameThatDiffersFromAnotherDatasetsOnlyInCaseIsRefused() throws IOException {
    lake.write("a.json", "{'n':1}");
    Files.createDirectories(root.resolve("datasets/Readings/_delta_log"));

    assertThatThrownBy(lake::curate).hasMessageContaining("only in letter case from 'Readings'");
    assertThat(lake.store.list("datasets/")).isEmpty();
  }

  /** A link stands in for a file system that ignores letter case, as those of macOS and Windows. */
  @Test
  void cleanUpKeepsPartitionsThatShareAFolder() throws IOException {
    lake.partitionBy = "site";
    lake.write("a.json", "{'site':'North','n':1}");
    lake.curate();
    Path alias = lake.table.resolve("site=north");
    if (!Files.exists(alias)) {
      Files.createSymbolicLink(alias, Path.of("site=North"));
    }
    lake.write("b.json", "{'site':'north','n':2}");
    lake.curate();

    lake.later = Duration.ofDays(8);
    lake.curate();

    assertThat(lake.bodies()).containsExactly("{site=North, n=1}", "{site=north, n=2}");
  }

  @Test
  void ledgerOutlivesCompactionAndCleanUp() {
    for (int n = 0; n < 12; n++) {
      take(n);
    }
    assertThat(lake.snapshot().files()).hasSize(5);
    assertThat(lake.files()).filteredOn(path -> path.startsWith("date=")).hasSize(13);

    lake.later = Duration.ofDays(6);
    assertThat(lake.curate().summary()).isEqualTo("no new raw files; 5 small files merged");
    lake.later = Duration.ofDays(8);
    lake.curate();
    assertThat(lake.files()).filteredOn(path -> path.startsWith("date=")).hasSize(6);
    lake.later = Duration.ofDays(14);
    lake.curate();

    assertThat(lake.files()).filteredOn(path -> path.startsWith("date=")).hasSize(1);
    assertThat(lake.files()).filteredOn(path -> path.startsWith("_wadi/ledger")).hasSizeLessThan(5);
    assertThat(lake.files().get(0)).isEqualTo("_delta_log/00000000000000000010.checkpoint.parquet");
    take(12);
    assertThat(lake.column("n"))
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, 13).boxed().toList());
    assertThat(lake.differences()).isEmpty();
  }

  @Test
  void ledgerOutlivesAnotherWritersCheckpoint() throws IOException {
    take(0);
    take(1);
    Kernel.checkpoint(lake.table, 1);
    Files.delete(lake.table.resolve("_delta_log/00000000000000000000.json"));
    take(2);

    assertThat(lake.column("n")).containsExactly(0L, 1L, 2L);
  }

  @Test
  void runOpensNoOldRawOrDataFile() {
    take(0);
    take(1);
    lake.write("new.json", "{'n':2}");
    List<String> opened = Collections.synchronizedList(new ArrayList<>());
    lake.curate(
        through(
            (method, path, proceed) -> {
              if (method.matches("open|read|fetch|localPath") && path.matches("raw/.*|.*parquet")) {
                opened.add(path);
              }
              return proceed.call();
            }));

    assertThat(opened).containsExactly("raw/new.json");
  }

  @Test
  void ledgerOfDeletedFilesIsReadOnlyWhenOneOfThemReturns() {
    take(0);
    List<Store.Entry> old =
        IntStream.range(0, 20_000)
            .mapToObj(n -> new Store.Entry("raw/0/" + n + ".json", 0, "empty", Instant.EPOCH))
            .toList();
    lake.curate(
        through(
            (method, path, proceed) ->
                method.equals("list") && path.equals("raw/") ? old : proceed.call()));
    String oldPart =
        lake.files().stream()
            .filter(path -> path.endsWith(".gz"))
            .reduce((a, b) -> b)
            .orElseThrow();
    byte[] restored = lake.store.read("raw/0.json").orElseThrow();
    lake.store.delete("raw/0.json");
    lake.write("1.json", "{'n':1}");

    lake.curate(
        through(
            (method, path, proceed) -> {
              assertThat(path).doesNotEndWith(oldPart);
              return proceed.call();
            }));
    lake.write("0.json", restored);
    lake.curate();

    assertThat(lake.column("n")).containsExactly(0L, 1L);
    assertThat(lake.differences()).isEmpty();
  }

  @Test
  void changedFileIsReportedButATouchedOrOnceEmptyOneIsNot() throws IOException {
    lake.write("changed.json", "{'n':1}");
    lake.write("touched.json", "{'n':2}");
    lake.write("was-empty.json", new byte[0]);
    lake.write("was-bad.json", "{'n':");
    lake.curate();
    lake.write("changed.json", "{'n':9}");
    lake.write("was-empty.json", "{'n':3}");
    lake.write("was-bad.json", "{'n':4}");
    for (String name : List.of("changed", "touched")) {
      Files.setLastModifiedTime(root.resolve("raw/" + name + ".json"), FileTime.fromMillis(0));
    }

    for (int run = 0; run < 2; run++) {
      assertThat(lake.curate().problems())
          .singleElement()
          .matches(
              problem ->
                  problem.getMessage().startsWith("RAW_FILE_CHANGED: raw/changed.json changed"));
    }
    assertThat(lake.snapshot().version()).isEqualTo(1);
    assertThat(lake.column("n")).containsExactly(1L, 2L, 4L, 3L);
    assertThat(lake.letters()).isEmpty();
    assertThat(lake.differences())
        .containsExactly("raw/changed.json: changed after it was curated");
  }

  @Test
  void runThatLosesTheRaceTakesOnlyWhatTheWinnerLeft() {
    lake.write("a.json", "{'n':1}", "bad");
    lake.write("b.json", "{'n':2}");
    TestLake rival = new TestLake(root);
    rival.from = "raw/a.json";
    AtomicBoolean first = new AtomicBoolean(true);
    Store overtaken =
        through(
            (method, path, proceed) -> {
              if (method.equals("create")
                  && path.contains("_delta_log")
                  && first.getAndSet(false)) {
                rival.curate();
              }
              return proceed.call();
            });

    assertThat(lake.curate(overtaken).summary())
        .isEqualTo("1 raw file taken: 1 row, 0 dead letters");
    assertThat(lake.column("n")).containsExactly(1L, 2L);
    assertThat(lake.letters()).hasSize(1);
    assertThat(lake.files()).filteredOn(path -> path.endsWith(".parquet")).hasSize(2);
  }

  @Test
  void commitWhoseReplyIsLostKeepsItsFiles() {
    lake.write("a.json", "{'n':1}");
    lake.curate(
        through(
            (method, path, proceed) -> {
              Object reply = proceed.call();
              return method.equals("create") ? proceed.call() : reply;
            }));

    assertThat(lake.column("n")).containsExactly(1L);
  }

  @Test
  void cleanUpSparesTheFilesOfARunThatMayStillCommit() {
    take(0);
    lake.write("slow.json", "{'n':1}");
    TestLake sweeper = new TestLake(root);
    sweeper.from = "nothing/";
    sweeper.later = Duration.ofDays(30);
    lake.curate(
        through(
            (method, path, proceed) -> {
              if (method.equals("create") && path.contains("_delta_log")) {
                sweeper.curate();
              }
              return proceed.call();
            }));

    assertThat(lake.column("n")).containsExactly(0L, 1L);
    assertThat(lake.differences()).isEmpty();
  }

  @Test
  void verificationNamesTheLinesThatDiffer() throws IOException {
    lake.write("a.json", "{'n':1}", "{'n':2}", "{'n':3}");
    lake.curate();
    TestLake other = new TestLake(root.resolve("other"));
    other.write("a.json", "{'n':1}", "{'n':7}");
    other.curate();
    Path data = lake.table.resolve(lake.snapshot().files().get(0).path());
    Files.write(
        data, Files.readAllBytes(other.table.resolve(other.snapshot().files().get(0).path())));
    lake.write("b.json", "{'n':4}");

    assertThat(lake.differences())
        .containsExactly(
            "raw/b.json: not curated yet",
            "the dataset has 2 rows, and its runs wrote 3",
            "raw/a.json:2: has other values in the dataset",
            "raw/a.json:3: gives 1 row, and the dataset has 0");
  }

  @Test
  void newerLedgerIsRefusedUntouched() throws IOException {
    take(0);
    Path head =
        lake.table.resolve(
            lake.files().stream()
                .filter(path -> path.matches("_wadi.*json"))
                .findAny()
                .orElseThrow());
    Files.writeString(head, "{\"format\":2}");
    List<String> before = lake.files();

    assertThatThrownBy(() -> take(1)).hasMessageStartingWith("NEWER_FORMAT");
    assertThat(lake.files()).isEqualTo(before);
  }

  private void take(int n) {
    lake.write(n + ".json", "{'at':'2026-01-01T00:00:00Z','n':" + n + "}");
    lake.curate();
  }

  private Store through(Interceptor interceptor) {
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              try {
                return interceptor.call(
                    method.getName(),
                    arguments == null ? "" : arguments[0].toString(),
                    () -> method.invoke(lake.store, arguments));
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
