package io.wadi.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileUploadTest {
  @TempDir private Path root;

  @Test
  void abandonedUploadsAreRemovedButNotTheFilesOfOtherPrograms() throws IOException {
    Path abandoned = oldPartial(UUID.randomUUID().toString());
    Path foreign = oldPartial("readings.csv");
    Stores.at(".", root, null).create("new.json", new byte[1]);
    assertThat(abandoned).doesNotExist();
    assertThat(foreign).exists();
  }

  private Path oldPartial(String name) throws IOException {
    Path file = Files.createFile(Files.createDirectories(root.resolve(".partial")).resolve(name));
    return Files.setLastModifiedTime(file, FileTime.fromMillis(0));
  }
}
