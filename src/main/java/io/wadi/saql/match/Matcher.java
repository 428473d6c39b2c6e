package io.wadi.saql.match;

import io.wadi.event.BadRecordException;
import io.wadi.event.OperatorException;
import io.wadi.saql.operator.Emitter;
import io.wadi.saql.operator.Entry;
import io.wadi.saql.operator.Operator;
import io.wadi.saql.state.StateReader;
import io.wadi.saql.state.StateWriter;
import io.wadi.saql.value.Conversions;
import io.wadi.saql.value.Term;
import io.wadi.saql.value.Tuple;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives a row of captures at the first event that completes an attempt. An entry holds the value of
 * each capture's field.
 */
public final class Matcher implements Operator {
  private static final int MOST_PATHS = 100_000;
  private static final int START = -1;

  /**
   * A compiled clause.
   *
   * @param conditions for each state, over the captures as they would be with the event taken
   * @param duration in ticks
   */
  public record Rules(
      Automaton automaton, List<Term> conditions, List<Capture> captures, long duration) {}

  /** One way in which an attempt's events fit the pattern so far. */
  private record Path(int state, List<@Nullable Object> captured) {}

  private record Attempt(long start, List<Path> paths) {}

  private final Rules rules;
  private final List<Path> fresh;

  /** In the order of their last events, so that keys whose attempts have all expired come first. */
  private final Map<Object, List<Attempt>> attempts = new LinkedHashMap<>();

  public Matcher(Rules rules) {
    this.rules = rules;
    this.fresh = List.of(new Path(START, Arrays.asList(new Object[rules.captures().size()])));
  }

  @Override
  public void add(Entry entry, Emitter out) {
    long expired = entry.time() - rules.duration();
    forgetKeys(expired);
    List<Attempt> earlier = attempts.getOrDefault(entry.key(), List.of());
    List<Attempt> open = new ArrayList<>();
    List<Path> matches = new ArrayList<>();
    try {
      int paths = 0;
      for (Attempt attempt : earlier) {
        paths += attempt.start() > expired ? advance(attempt, entry, open, matches) : 0;
        refuseBeyondLimit(paths);
      }
      advance(new Attempt(entry.time(), fresh), entry, open, matches);
    } catch (BadRecordException e) {
      // The attempts go on as if the event had not come.
      out.fail(new Tuple(entry.time(), entry.values()), entry, e);
      return;
    }
    attempts.remove(entry.key());
    if (!open.isEmpty()) {
      attempts.put(entry.key(), open);
    }
    matches.forEach(match -> out.emit(new Tuple(entry.time(), match.captured().toArray()), null));
  }

  /** Gives the number of paths that stay open. */
  private int advance(Attempt attempt, Entry entry, List<Attempt> open, List<Path> matches) {
    Automaton automaton = rules.automaton();
    // Only two paths can meet in one, and hashing their captures is dear.
    Collection<Path> paths =
        attempt.paths().size() == 1 ? new ArrayList<>(2) : new LinkedHashSet<>();
    for (Path path : attempt.paths()) {
      BitSet states = path.state() == START ? automaton.first() : automaton.after(path.state());
      for (int state = states.nextSetBit(0); state >= 0; state = states.nextSetBit(state + 1)) {
        @Nullable Object[] captured = take(path, automaton.variables().get(state), entry);
        if (Conversions.holds(
            rules.conditions().get(state).scalar().of(new Tuple(entry.time(), captured)))) {
          Path next = new Path(state, Arrays.asList(captured));
          if (automaton.isFinal(state)) {
            matches.add(next);
            return 0;
          }
          paths.add(next);
        }
      }
    }
    if (!paths.isEmpty()) {
      open.add(new Attempt(attempt.start(), List.copyOf(paths)));
    }
    return paths.size();
  }

  private @Nullable Object[] take(Path path, String variable, Entry entry) {
    @Nullable Object[] captured = path.captured().toArray();
    for (int i = 0; i < captured.length; i++) {
      Capture capture = rules.captures().get(i);
      if (capture.concerns(variable)) {
        captured[i] = capture.update(captured[i], entry.values()[i], variable);
      }
    }
    return captured;
  }

  private void forgetKeys(long expired) {
    for (Iterator<List<Attempt>> oldest = attempts.values().iterator();
        oldest.hasNext();
        oldest.remove()) {
      List<Attempt> open = oldest.next();
      if (open.get(open.size() - 1).start() > expired) {
        return;
      }
    }
  }

  private static void refuseBeyondLimit(int paths) {
    if (paths > MOST_PATHS) {
      throw new OperatorException(
          "PATTERN_LIMIT",
          "MATCH_RECOGNIZE has more than "
              + MOST_PATHS
              + " partial matches for one key; shorten LIMIT DURATION, or make the conditions stricter");
    }
  }

  @Override
  public void write(StateWriter out) {
    out.writeMap(attempts, open -> out.writeAll(open, attempt -> write(attempt, out)));
  }

  private static void write(Attempt attempt, StateWriter out) {
    out.writeLong(attempt.start());
    out.writeAll(
        attempt.paths(),
        path -> {
          out.writeLong(path.state());
          out.writeValue(path.captured().toArray());
        });
  }

  @Override
  public void read(StateReader in) {
    in.readMap(
        attempts,
        () -> {
          List<Attempt> open = new ArrayList<>();
          in.readAll(() -> open.add(readAttempt(in)));
          return open;
        });
  }

  private static Attempt readAttempt(StateReader in) {
    Attempt attempt = new Attempt(in.readLong(), new ArrayList<>());
    in.readAll(() -> attempt.paths().add(new Path(in.readInt(), Arrays.asList(in.readValues()))));
    return attempt;
  }
}
