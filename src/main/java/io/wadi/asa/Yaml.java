package io.wadi.asa;

import java.util.LinkedHashMap;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;

/** The pieces of a route's file. */
final class Yaml {
  private Yaml() {}

  /** Keeps the order, and leaves out what is empty. */
  static Map<String, Object> map(Object... namesAndValues) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      if (!"".equals(namesAndValues[i + 1])) {
        map.put(namesAndValues[i].toString(), namesAndValues[i + 1]);
      }
    }
    return map;
  }

  static Object to(String uri, Map<String, Object> parameters) {
    return map("to", map("uri", uri, "parameters", parameters));
  }

  /** Azure's tools may write 60 as 60.0. */
  static String wholeNumber(String text) {
    return text.replaceFirst("\\.0*$", "");
  }

  static String write(Object document) {
    DumpSettings settings =
        DumpSettings.builder().setDefaultFlowStyle(FlowStyle.BLOCK).setSplitLines(false).build();
    return new Dump(settings).dumpToString(document);
  }
}
