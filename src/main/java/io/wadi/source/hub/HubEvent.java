package io.wadi.source.hub;

import io.wadi.event.Message;
import io.wadi.event.Struct;
import java.time.Instant;
import java.util.Date;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.ApplicationProperties;
import org.jspecify.annotations.Nullable;

/** An event as its link delivered it. */
final class HubEvent {
  private static final Symbol SEQUENCE = Symbol.valueOf("x-opt-sequence-number");
  private static final Symbol ENQUEUED = Symbol.valueOf("x-opt-enqueued-time");

  private final org.apache.qpid.proton.message.Message amqp;
  private final Map<Symbol, Object> annotations;
  private final Map<String, Object> user;
  private final byte[] body;
  private final long sequence;
  private final Instant arrival;
  private final int weight;

  @SuppressWarnings("JavaUtilDate") // The AMQP library's type for a timestamp.
  HubEvent(org.apache.qpid.proton.message.Message amqp, byte[] body) {
    this.amqp = amqp;
    annotations = amqp.getMessageAnnotations().getValue();
    ApplicationProperties properties = amqp.getApplicationProperties();
    user = properties == null || properties.getValue() == null ? Map.of() : properties.getValue();
    this.body = body;
    sequence = (Long) Objects.requireNonNull(annotations.get(SEQUENCE));
    arrival = ((Date) Objects.requireNonNull(annotations.get(ENQUEUED))).toInstant();
    weight = body.length + AmqpValues.weight(annotations) + AmqpValues.weight(user);
  }

  long sequence() {
    return sequence;
  }

  Instant arrival() {
    return arrival;
  }

  /** About how many bytes of heap it holds; properties can be as large as a body. */
  int weight() {
    return weight;
  }

  Message message(HubEnvelope.Log log, Instant readAt) {
    return new Message(
        body,
        new HubEnvelope(log, sequence, arrival, readAt) {
          @Override
          protected @Nullable Object system(String name) {
            return AmqpValues.value(
                switch (name) {
                  case MESSAGE_ID -> amqp.getMessageId();
                  case CORRELATION_ID -> amqp.getCorrelationId();
                  case CONTENT_TYPE -> amqp.getContentType();
                  case CONTENT_ENCODING -> amqp.getContentEncoding();
                  default -> annotations.get(Symbol.valueOf(name));
                });
          }

          @Override
          protected void forEachSystem(BiConsumer<String, @Nullable Object> action) {
            if (amqp.getProperties() != null) {
              Stream.of(MESSAGE_ID, CORRELATION_ID, CONTENT_TYPE, CONTENT_ENCODING)
                  .forEach(name -> action.accept(name, system(name)));
            }
            annotations.forEach(
                (name, value) -> action.accept(name.toString(), AmqpValues.value(value)));
          }

          @Override
          protected Struct user() {
            return AmqpValues.struct(user);
          }
        });
  }
}
