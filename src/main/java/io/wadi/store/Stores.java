package io.wadi.store;

import com.azure.core.credential.TokenCredential;
import io.wadi.event.ConfigurationException;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Finds the store that an address names. */
public final class Stores {
  private static final Pattern WAY_OUT =
      Pattern.compile("^[/\\\\]|(^|[/\\\\])\\.\\.([/\\\\]|$)|\0");

  /** A storage address in quotes or without its scheme, which would make a folder of that name. */
  private static final Pattern MISTYPED =
      Pattern.compile("(?i)[a-z]{2}://|[?&]sig=|(AccountKey|SharedAccessSignature)\\s*=");

  private Stores() {}

  /** Whether an address is a storage URL or connection string rather than a path. */
  public static boolean isRemote(String address) {
    return StorageAddress.isOne(address);
  }

  /**
   * Does no I/O.
   *
   * @param base where a relative path starts
   * @param entra asked only for a URL that has no shared access signature
   */
  public static Store at(String address, Path base, Supplier<TokenCredential> entra) {
    if (address.isBlank()) {
      throw new ConfigurationException("BAD_STORE", "no folder or storage address was given");
    }
    if (isRemote(address)) {
      return new BlobStore(StorageAddress.parse(address.strip()), entra);
    }
    if (MISTYPED.matcher(address).find()) {
      throw StorageAddress.unusable();
    }
    return new FolderStore(base.resolve(address));
  }

  static String inside(String path) {
    if (WAY_OUT.matcher(path).find()) {
      throw new ConfigurationException("BAD_PATH", "the path " + path + " leaves its store");
    }
    return path;
  }
}
