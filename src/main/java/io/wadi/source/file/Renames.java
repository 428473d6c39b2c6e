package io.wadi.source.file;

import io.wadi.event.OperatorException;
import io.wadi.event.Position;
import io.wadi.source.Rename;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.CRC32C;

/**
 * Finds the files that were read under another name: those that begin with every byte that was read
 * of a file which is no longer under its own. A copy of a file that is still there is a new file.
 */
final class Renames {
  /** A position whose file is gone, or is another now. */
  private record Orphan(String id, Position position, Mark mark, boolean nameIsReused) {}

  private interface Look<T> {
    T at(SourceFile file) throws IOException;
  }

  private final Folder folder;
  private final Set<String> inPlace = new HashSet<>();
  private final Map<Long, List<Orphan>> orphansByHead = new HashMap<>();

  /** Sorts the positions into those whose file is in place, and orphans. */
  Renames(Folder folder, List<String> ids, Map<String, Position> positions) {
    this.folder = folder;
    Set<String> present = Set.copyOf(ids);
    new TreeMap<>(positions).forEach((id, position) -> sort(id, position, present.contains(id)));
  }

  private void sort(String id, Position position, boolean isPresent) {
    Mark mark = Mark.parse(position.mark(), id);
    if (position.next() == 0) {
      return;
    }
    if (isPresent && look(folder, id, mark::fits)) {
      inPlace.add(id);
    } else {
      orphansByHead
          .computeIfAbsent(mark.content().head(), first -> new ArrayList<>())
          .add(new Orphan(id, position, mark, isPresent));
    }
  }

  /** Among the files of the folder itself. */
  List<Rename> within(List<String> ids) {
    List<Rename> renames = new ArrayList<>();
    for (String id : ids) {
      if (!orphansByHead.isEmpty() && !inPlace.contains(id)) {
        look(folder, id, this::adopt)
            .ifPresent(orphan -> renames.add(new Rename(orphan.id(), id, orphan.position())));
      }
    }
    return renames;
  }

  boolean leadInto(Folder other) {
    return !orphansByHead.isEmpty()
        && other.list().stream().anyMatch(id -> look(other, id, this::adopt).isPresent());
  }

  /** Takes the longest orphan that the file begins with. */
  private Optional<Orphan> adopt(SourceFile file) throws IOException {
    List<Orphan> likely = new ArrayList<>();
    CRC32C head = new CRC32C();
    for (byte next : beginning(file)) {
      head.update(next);
      likely.addAll(orphansByHead.getOrDefault(head.getValue(), List.of()));
    }
    likely.sort(Comparator.comparingLong(orphan -> -orphan.mark().covered()));
    for (Orphan orphan : likely) {
      if (beginsWith(file, orphan.mark()) && !isBackup(file, orphan)) {
        orphansByHead.getOrDefault(orphan.mark().content().head(), likely).remove(orphan);
        return Optional.of(orphan);
      }
    }
    return Optional.empty();
  }

  private static boolean beginsWith(SourceFile file, Mark mark) throws IOException {
    long whole = mark.content().whole();
    return file.size() >= mark.covered()
        && file.fingerprint(mark.covered()) == mark.fingerprint()
        && (whole == Content.PACKED || file.checksum(mark.covered()) == whole);
  }

  /**
   * A rotated log and an editor's backup both leave another file under the old name. After an edit
   * most of its lines are the old ones, and must not be read again.
   */
  private boolean isBackup(SourceFile file, Orphan orphan) throws IOException {
    if (!orphan.nameIsReused()) {
      return false;
    }
    Set<String> old = Set.copyOf(firstLines(file));
    List<String> lines = look(folder, orphan.id(), Renames::firstLines);
    return lines.stream().filter(old::contains).count() * 2 >= Math.max(1, lines.size());
  }

  /** Without the very first, which may be a header. */
  private static List<String> firstLines(SourceFile file) throws IOException {
    return new String(beginning(file), StandardCharsets.ISO_8859_1).lines().skip(1).toList();
  }

  private static byte[] beginning(SourceFile file) throws IOException {
    return file.stream(0, file.size()).readNBytes(SourceFile.FINGERPRINT_BYTES);
  }

  @SuppressWarnings("try") // The resource is there to be closed.
  private static <T> T look(Folder folder, String id, Look<T> look) {
    SourceFile file = folder.file(id);
    try (Closeable descriptor = file::release) {
      return look.at(file);
    } catch (IOException e) {
      throw new OperatorException("FILE_UNREADABLE", "cannot read " + file + ": " + e, e);
    }
  }
}
