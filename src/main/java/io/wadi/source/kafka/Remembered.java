package io.wadi.source.kafka;

import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An answer that is asked for again once it is old. No thread waits for another's question. */
final class Remembered<T> {
  private record Answer<T>(T value, long askedAt) {}

  private final Duration trustedFor;
  private final Supplier<T> question;
  private volatile @Nullable Answer<T> last;

  Remembered(Duration trustedFor, Supplier<T> question) {
    this.trustedFor = trustedFor;
    this.question = question;
  }

  T get() {
    long now = System.nanoTime();
    Answer<T> answer = last;
    if (answer == null || now - answer.askedAt() > trustedFor.toNanos()) {
      answer = new Answer<>(question.get(), now);
      last = answer;
    }
    return answer.value();
  }
}
