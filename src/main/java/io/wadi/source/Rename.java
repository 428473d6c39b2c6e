package io.wadi.source;

import io.wadi.event.Position;

/** A file that was read up to a position under one name, and now has another. */
public record Rename(String from, String to, Position position) {}
