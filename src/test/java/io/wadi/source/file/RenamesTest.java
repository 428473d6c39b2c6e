package io.wadi.source.file;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.event.Position;
import io.wadi.event.decode.Encoding;
import io.wadi.event.decode.Encoding.Compression;
import io.wadi.event.decode.Encoding.Format;
import io.wadi.testing.Readings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RenamesTest {
  private static final String LONG = Readings.lines(1, 500);

  @TempDir private Path folder;
  private final Map<String, Position> positions = new HashMap<>();
  private Encoding encoding = Encoding.AUTO;

  @ParameterizedTest
  @ValueSource(strings = {"{\"a\":1}", "a;b\r\n1;2\r\n", "[{\"a\":1},\n{\"a\":2}]"})
  void aRenamedFileIsFound(String text) throws IOException {
    read("a", text);
    move("a", "b");
    assertThat(renames()).containsExactly("a>b");
  }

  @Test
  void soIsOneThatWasReadInManyRunsAndHasGrownSince() throws IOException {
    read("a", LONG);
    Files.writeString(folder.resolve("a"), Readings.lines(501, 600), APPEND);
    read("a");
    move("a", "b");
    Files.writeString(folder.resolve("b"), Readings.lines(601, 610), APPEND);
    assertThat(renames()).containsExactly("a>b");
  }

  @Test
  void soIsACompressedOne() throws IOException {
    encoding = new Encoding(Format.AUTO, Compression.GZIP, null);
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("a")))) {
      out.write(LONG.getBytes(StandardCharsets.UTF_8));
    }
    read("a");
    move("a", "b");
    assertThat(renames()).containsExactly("a>b");
  }

  @Test
  void aCopyIsANewFile() throws IOException {
    read("a", LONG);
    Files.writeString(folder.resolve("b"), LONG);
    assertThat(renames()).isEmpty();
    move("a", "c");
    assertThat(renames()).hasSize(1);
  }

  @Test
  void aFileThatDiffersOnlyInItsMiddleIsANewFile() throws IOException {
    read("a", LONG);
    Files.delete(folder.resolve("a"));
    Files.writeString(folder.resolve("b"), LONG.replace("\"seq\":250,", "\"seq\":999,"));
    assertThat(renames()).isEmpty();
  }

  @Test
  void rotatedLogsAreFollowed() throws IOException {
    read("log.1", Readings.lines(1, 100));
    read("log", Readings.lines(101, 200));
    move("log.1", "log.2");
    move("log", "log.1");
    Files.writeString(folder.resolve("log"), Readings.lines(201, 300));
    assertThat(renames()).containsExactly("log>log.1", "log.1>log.2");
  }

  @Test
  void theBackupOfAnEditedFileIsNoRotation() throws IOException {
    read("a", LONG);
    move("a", "a.bak");
    Files.writeString(folder.resolve("a"), LONG.replace("\"seq\":1,", "\"seq\":0,"));
    assertThat(renames()).isEmpty();
  }

  private void read(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
    read(name);
  }

  private void read(String name) {
    FileSource source = new FileSource(folder.resolve(name), new Reading(encoding, 1000, true));
    positions.put(name, Run.of(source, positions.get(name)).end());
  }

  private void move(String from, String to) throws IOException {
    Files.move(folder.resolve(from), folder.resolve(to));
  }

  private List<String> renames() {
    FileSource source = new FileSource(folder, encoding);
    return source.renames(source.partitions(), positions).stream()
        .map(rename -> rename.from() + ">" + rename.to())
        .toList();
  }
}
