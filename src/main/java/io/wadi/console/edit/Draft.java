package io.wadi.console.edit;

import io.wadi.camel.reload.ProjectMain;
import io.wadi.event.ConfigurationException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Changes to several files, which are written together and can be taken back together. */
public final class Draft {
  private final ProjectFolder folder;
  private final Map<String, Optional<String>> before = new LinkedHashMap<>();
  private final Map<String, Optional<String>> after = new LinkedHashMap<>();

  public Draft(ProjectFolder folder) {
    this.folder = folder;
  }

  /** Empty text for a file that is not there. */
  public String text(String path) {
    return after.getOrDefault(path, original(path)).orElse("");
  }

  public void put(String path, String text) {
    if (!text.equals(text(path))) {
      after.put(path, Optional.of(text));
    }
  }

  public void create(String path, String text) {
    if (original(path).isPresent()) {
      throw new ConfigurationException(
          "FILE_EXISTS", path + " is already there; choose another name");
    }
    put(path, text);
  }

  public void delete(String path) {
    original(path);
    after.put(path, Optional.empty());
  }

  /** Sets a property in the file where it belongs, and takes it out of the other. */
  public void setProperty(String key, String value, boolean secret) {
    String home = secret ? ProjectMain.SECRETS : ProjectMain.PROPERTIES;
    String other = secret ? ProjectMain.PROPERTIES : ProjectMain.SECRETS;
    put(home, PropertiesText.with(text(home), key, value));
    put(other, PropertiesText.with(text(other), key, null));
    if (secret && original(home).isEmpty() && !isIgnored(home)) {
      put(".gitignore", PropertiesText.append(text(".gitignore"), "/" + home));
    }
  }

  private boolean isIgnored(String file) {
    return text(".gitignore").lines().anyMatch(List.of(file, "/" + file)::contains);
  }

  public void removeProperty(String key) {
    for (String file : List.of(ProjectMain.PROPERTIES, ProjectMain.SECRETS)) {
      put(file, PropertiesText.with(text(file), key, null));
    }
  }

  /** Writes all files, or leaves all as they were. */
  public void write() {
    try {
      after.forEach(folder::write);
    } catch (RuntimeException e) {
      takeBack();
      throw e;
    }
  }

  /** Leaves alone a file that somebody has changed again since. */
  public void takeBack() {
    after.forEach(
        (path, written) -> {
          if (folder.read(path).equals(written)) {
            folder.write(path, original(path));
          }
        });
  }

  private Optional<String> original(String path) {
    return before.computeIfAbsent(path, folder::read);
  }
}
