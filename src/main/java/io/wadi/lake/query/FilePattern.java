package io.wadi.lake.query;

import io.wadi.lake.tsql.Refusal;
import io.wadi.store.Glob;
import io.wadi.store.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The files that a query names by a path or an address. A folder stands for its own files. */
final class FilePattern {

  private static final Pattern URL =
      Pattern.compile(
          "(?i)(?:(?:abfss?|wasbs?)://([^@/]+)@[^/]+|(?:https?|adls|abs)://[^/]+/([^/]+))/?(.*)");

  private final Store store;
  private final String written;
  private final String path;

  /** The base is a data source's location, or empty for the root. */
  FilePattern(Store store, String base, String written) {
    this.store = store;
    this.written = written.contains("://") ? written.replaceFirst("\\?.*", "") : written;
    boolean isWhole = base.isEmpty() || written.contains("://");
    path =
        inStore(
            isWhole
                ? this.written
                : base.replaceFirst("/*$", "/") + written.replaceFirst("^/+", ""));

    if (Arrays.asList(path.split("[/\\\\]", -1)).contains("..")) {
      throw outside();
    }
  }

  /** For a path without wildcards. */
  String folder() {
    return path.replaceFirst("/+$", "");
  }

  /**
   * The facts of each file are its path as the query would spell it, its name, and each wildcard's
   * text.
   */
  List<Scan.File> list() {
    String fixed = Glob.prefixOf(path);
    String spelt = Glob.prefixOf(written);
    List<Scan.File> files = new ArrayList<>();
    for (Glob.Match match : new Glob(path, Glob.Depth.OWN_FILES).list(store)) {
      String found = match.file().path();
      List<@Nullable String> facts = new ArrayList<>();
      facts.add(spelt + found.substring(fixed.length()));
      facts.add(found.substring(found.lastIndexOf('/') + 1));
      facts.addAll(match.wildcards());
      files.add(new Scan.File(match.file(), facts));
    }
    if (files.isEmpty() && fixed.equals(path) && !path.endsWith("/")) {
      throw noFiles();
    }
    return files;
  }

  Refusal noFiles() {
    return new Refusal(
        "NO_FILES",
        "no file in " + store.name() + " that has content matches " + path,
        "paths start at the root and heed letter case; * stays within a folder, and /** goes into all");
  }

  /** A folder stands for any container, so that scripts run on a copy of their files. */
  private String inStore(String address) {
    boolean isFolder = store.localPath("").isPresent();
    if (!address.contains("://")) {
      String root = store.name() + "/";
      return (isFolder && address.startsWith(root) ? address.substring(root.length()) : address)
          .replaceFirst("^(\\.?/)+", "");
    }
    Matcher url = URL.matcher(address);
    if (!url.matches()) {
      throw outside();
    }
    String within = url.group(3).replace("%20", " ").replaceAll("(?i)%3D", "=");
    String fromAccount = Objects.requireNonNullElse(url.group(1), url.group(2)) + "/" + within;
    String root = store.name().substring(store.name().indexOf('/') + 1) + "/";
    if (!isFolder && !fromAccount.startsWith(root)) {
      throw outside();
    }
    return isFolder ? within : fromAccount.substring(root.length());
  }

  private Refusal outside() {
    return new Refusal(
        "OUTSIDE_LAKE",
        written + " is outside the lake",
        "only files in " + store.name() + " can be read");
  }
}
