package io.wadi.store;

import io.wadi.event.OperatorException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;

/** Writes a file out of sight, and gives it its name once it is on the disk. */
final class FileUpload extends Upload {
  private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

  private final Path partial;
  private final Path target;
  private final FileOutputStream out;

  FileUpload(Path partials, Path target) throws IOException {
    sweep(Files.createDirectories(partials));
    this.partial = partials.resolve(UUID.randomUUID().toString());
    this.target = target;
    this.out = new FileOutputStream(partial.toFile());
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      throw refused(e);
    }
  }

  @Override
  public void finish() {
    try {
      seal();
      syncFolderOf(Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE));
    } catch (IOException e) {
      throw refused(e);
    }
  }

  /** Names only the folder: each attempt has a new file, and a full disk is to be logged once. */
  private OperatorException refused(IOException cause) {
    return FolderStore.refused(target.resolveSibling(""), cause);
  }

  boolean finishIfAbsent() {
    try {
      seal();
      return link();
    } catch (IOException e) {
      throw refused(e);
    }
  }

  @Override
  public void close() {
    try {
      out.close();
      Files.deleteIfExists(partial);
    } catch (IOException e) {
      throw refused(e);
    }
  }

  /** So that a file's name outlives a power cut. Windows cannot open a folder, and need not. */
  static void syncFolderOf(Path file) throws IOException {
    if (File.separatorChar == '/') {
      try (FileChannel folder = FileChannel.open(file.resolveSibling(""))) {
        folder.force(true);
      }
    }
  }

  /** Unlike a rename, a link fails atomically when the name is taken. */
  private boolean link() throws IOException {
    try {
      syncFolderOf(Files.createLink(target, partial));
      return true;
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  private void seal() throws IOException {
    out.getFD().sync();
    out.close();
    Files.createDirectories(target.resolveSibling(""));
  }

  private static void sweep(Path partials) throws IOException {
    long cutOff = System.currentTimeMillis() - ABANDONED_AFTER.toMillis();
    for (File file : Objects.requireNonNullElse(partials.toFile().listFiles(), new File[0])) {
      if (file.getName().matches("[-\\p{XDigit}]{36}") && file.lastModified() < cutOff) {
        Files.deleteIfExists(file.toPath());
      }
    }
  }
}
