package io.wadi.saql.plan;

import io.wadi.saql.graph.JoinCondition;
import io.wadi.saql.operator.StreamJoin;
import io.wadi.saql.syntax.Expression;
import io.wadi.saql.value.Scalar;
import io.wadi.saql.value.Term;
import io.wadi.saql.value.Ticks;
import io.wadi.saql.value.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** How far in time the right side of a stream join may be from the sources before it. */
final class TimeBounds {
  private static final long UNBOUNDED = Ticks.NEVER / 4;
  private static final Map<String, String> MIRRORED =
      Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=");

  /** The right row's time minus the other source's lies in this range. */
  private record Bound(Source other, long least, long most) {}

  private final Binder binder;
  private final Source right;
  private final List<Bound> bounds = new ArrayList<>();

  TimeBounds(Binder binder, Source right) {
    this.binder = binder;
    this.right = right;
  }

  /** Takes one of the conditions that ON joins with AND, and notes it if it is a bound. */
  void consider(Expression condition) {
    if (condition instanceof Expression.Between between) {
      consider(between.operand(), ">=", between.low());
      consider(between.operand(), "<=", between.high());
    } else if (condition instanceof Expression.Comparison test) {
      consider(test.left(), test.operator(), test.right());
      consider(test.right(), MIRRORED.getOrDefault(test.operator(), test.operator()), test.left());
    }
  }

  private void consider(Expression measured, String operator, Expression limit) {
    Expression inner =
        measured instanceof Expression.Call call
                && call.name().is("ABS")
                && call.arguments().size() == 1
            ? call.arguments().get(0)
            : null;
    Distance distance = Distance.of(inner == null ? measured : inner, binder.scope());
    if (distance == null
        || operator.equals("<>")
        || distance.from().equals(right) == distance.to().equals(right)
        || !binder.bind(limit).isConstant()) {
      return;
    }
    long ticks = Durations.signed(distance.unit(), limit, binder);
    long most = operator.startsWith(">") ? UNBOUNDED : ticks;
    long least = inner != null ? -most : operator.startsWith("<") ? -UNBOUNDED : ticks;
    bounds.add(
        distance.to().equals(right)
            ? new Bound(distance.from(), least, most)
            : new Bound(distance.to(), -most, -least));
  }

  /**
   * Null if the distance is not bounded on both sides.
   *
   * @param lags for each earlier source, the most that a joined row's time can be past its own;
   *     this is brought up to date
   */
  StreamJoin.@Nullable Rule rule(JoinCondition condition, Map<Source, Long> lags) {
    long earliest = -UNBOUNDED;
    long latest = UNBOUNDED;
    for (Bound bound : bounds) {
      earliest = Math.max(earliest, bound.least - lags.getOrDefault(bound.other, 0L));
      latest = Math.min(latest, bound.most);
    }
    if (earliest == -UNBOUNDED || latest == UNBOUNDED) {
      return null;
    }
    long later = Math.max(latest, 0);
    lags.replaceAll((source, lag) -> lag + later);
    lags.put(right, Math.max(-earliest, 0));
    return new StreamJoin.Rule(
        earliest, latest, condition.whole(), condition.outer() ? deadline(later) : null);
  }

  private ToLongFunction<Tuple> deadline(long later) {
    Scalar[] times = Term.scalars(bounds.stream().map(bound -> bound.other.time()).toList());
    return left -> {
      long deadline = left.time() + later;
      for (int i = 0; i < times.length; i++) {
        if (times[i].of(left) instanceof Long time) {
          deadline = Math.min(deadline, time + bounds.get(i).most);
        }
      }
      return Math.max(deadline, left.time());
    };
  }
}
