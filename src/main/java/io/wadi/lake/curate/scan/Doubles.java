package io.wadi.lake.curate.scan;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import java.util.stream.DoubleStream;

/** A double keeps a number if, written with as many digits, it gives that number again. */
final class Doubles {
  /** So many digits are kept by any normal double. */
  static final int SAFE_DIGITS = 15;

  /** So many digits fit a long. */
  static final int LONG_DIGITS = 18;

  /** A double holds every whole number up to this one. */
  static final long LARGEST_EXACT = 1L << 53;

  static final double[] POWERS_OF_TEN =
      DoubleStream.iterate(1, power -> power * 10).limit(LONG_DIGITS).toArray();

  /** So many digits tell any two doubles apart, so a program that writes doubles needs no more. */
  private static final int TELLING_DIGITS = 17;

  /** Longer than any double that is written out in full. */
  private static final int LONGEST = 1100;

  private static final Pattern ZERO = Pattern.compile("-?[0.]+([eE].*)?");

  private Doubles() {}

  static boolean isNormal(double value) {
    return Double.isFinite(value) && Math.abs(value) >= Double.MIN_NORMAL;
  }

  /** The quick test: whether the double, rounded to so many decimals, has these digits. */
  static boolean roundsTo(double value, int decimals, long digits) {
    double high = (double) digits;
    double low = (double) (digits - (long) high);
    return Math.abs(Math.fma(Math.abs(value), POWERS_OF_TEN[decimals], -high) - low) < 0.5;
  }

  /** The kind of any number with a point or an exponent, given the double nearest to it. */
  static Kind kindOf(String written, double nearest) {
    if (nearest == 0 || Double.isInfinite(nearest) || written.length() > LONGEST) {
      return ZERO.matcher(written).matches() ? Kind.FRACTION : Kind.TEXT;
    }
    BigDecimal exact = new BigDecimal(written).stripTrailingZeros();
    // Either neighbour of a tie will do, since writers differ in which they choose.
    BigDecimal error = new BigDecimal(nearest).subtract(exact).abs();
    if (error.add(error).compareTo(exact.ulp()) <= 0) {
      return Kind.FRACTION;
    }
    boolean mayBeDouble = exact.precision() <= TELLING_DIGITS && Math.abs(nearest) < LARGEST_EXACT;
    return mayBeDouble ? Kind.ROUNDED : Kind.TEXT;
  }
}
