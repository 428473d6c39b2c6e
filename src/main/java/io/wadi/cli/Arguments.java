package io.wadi.cli;

import com.azure.core.credential.TokenCredential;
import com.azure.identity.DefaultAzureCredentialBuilder;
import io.wadi.event.ConfigurationException;
import io.wadi.event.Datetimes;
import io.wadi.event.Shape;
import io.wadi.job.Options;
import io.wadi.source.Sources;
import io.wadi.store.Store;
import io.wadi.store.Stores;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the kinds of value that several commands take. Paths start at the working directory. */
final class Arguments {
  private Arguments() {}

  /** A repeated {@code ALIAS=FILE}, by folded alias. Picocli's maps keep only the last file. */
  static Map<String, Path> filesByAlias(List<String> given) {
    Map<String, Path> files = new LinkedHashMap<>();
    for (String pair : given) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2) {
        throw new ConfigurationException("BAD_OPTION", "write '" + pair + "' as ALIAS=FILE");
      }
      if (files.put(Shape.fold(parts[0]), Path.of(parts[1])) != null) {
        throw new ConfigurationException(
            "BAD_OPTION",
            "'" + parts[0] + "' is given twice; for several files, name their folder");
      }
    }
    return files;
  }

  /** A time, or a length of time before now. */
  static @Nullable Instant time(String option, @Nullable String text) {
    if (text == null) {
      return null;
    }
    Instant time =
        text.matches("\\d+\\s*[a-z]+")
            ? Instant.now().minus(Options.duration(option, text))
            : Datetimes.parse(text);
    if (time == null) {
      throw new ConfigurationException(
          "BAD_OPTION",
          option + " is '" + text + "'; give a time like 2026-03-07T14:00:00Z, or 10m");
    }
    return time;
  }

  static Store store(String address) {
    return Stores.at(address, Path.of(""), Arguments::entraCredential);
  }

  static Sources sources() {
    return new Sources(Path.of(""), Arguments::entraCredential);
  }

  private static TokenCredential entraCredential() {
    return new DefaultAzureCredentialBuilder().build();
  }
}
