package io.wadi.console;

import io.wadi.console.edit.Draft;
import io.wadi.console.edit.RouteText;
import io.wadi.job.PlainName;
import io.wadi.job.Secrets;
import io.wadi.job.Settings;
import java.util.List;

/** Writes the input or the database of a form into a route and its properties. */
final class ConnectionForms {
  private ConnectionForms() {}

  static void setInput(RouteText route, Settings input) {
    RouteText.Step step = route.step(RouteText.SOURCE);
    setByProperty(route, step, "address", "source", input.text("address").strip());
    setByProperty(route, step, "consumerGroup", "consumerGroup", input.text("consumerGroup"));
  }

  static void setDatabase(RouteText route, Settings database) {
    RouteText.Step step = route.step(RouteText.COMMIT);
    for (String option : List.of("url", "user", "password", "authentication")) {
      setByProperty(route, step, option, option, database.text(option));
    }
  }

  /** The job gets properties of its own, since those that it had may be other jobs' too. */
  private static void setByProperty(
      RouteText route, RouteText.Step step, String option, String name, String value) {
    Draft draft = route.draft();
    String key = key(route.id(), name);
    if (value.isEmpty()) {
      step.set(option, null);
      draft.removeProperty(key);
    } else {
      // Unlike a placeholder, this form takes a value with any character.
      step.set(option, "#property:" + key);
      draft.setProperty(key, value, option.equals("password") || holdsSecret(value));
    }
  }

  /** Without the prefix, a job named warehouse would set every other job's database. */
  static String key(String job, String name) {
    return "job." + PlainName.of(job) + "." + name;
  }

  /** By its name, before the host of a URL, or in Kafka's login configuration. */
  private static boolean holdsSecret(String address) {
    return !Secrets.hide(address).equals(address) || address.matches("(?s).*//.*(@|jaas).*");
  }
}
