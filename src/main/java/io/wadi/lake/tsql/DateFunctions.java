package io.wadi.lake.tsql;

import static io.wadi.lake.tsql.Template.fill;

import io.wadi.lake.tsql.Type.Kind;

/** Functions of dates and times. The server's time zone is UTC, as it is in Synapse. */
final class DateFunctions {
  private static final Value NOW = new Value("timezone('UTC', now())", Type.DATETIME2);

  private DateFunctions() {}

  static void addTo(Functions all) {
    all.add("GETDATE GETUTCDATE", 0, 0, call -> now());
    all.add("SYSDATETIME SYSUTCDATETIME", 0, 0, call -> NOW);
    all.add("SYSDATETIMEOFFSET", 0, 0, call -> new Value("now()", Type.of(Kind.DATETIMEOFFSET)));
    all.add(
        "YEAR MONTH DAY", 1, 1, call -> Call.asInt(DatePart.named(call.name()).of(time(call, 0))));
    all.add("DATEPART", 2, 2, call -> Call.asInt(call.part().of(time(call, 1))));
    all.add("DATENAME", 2, 2, DateFunctions::name);
    all.add("DATEADD", 3, 3, DateFunctions::add);
    all.add("DATEDIFF", 3, 3, call -> Call.asInt(difference(call)));
    all.add("DATEDIFF_BIG", 3, 3, call -> new Value(difference(call), Type.BIGINT));
    all.add("DATETRUNC", 2, 2, DateFunctions::truncate);
    all.add("DATE_BUCKET", 3, 4, DateFunctions::bucket);
    all.add("EOMONTH", 1, 2, DateFunctions::endOfMonth);
    all.add(
        "SWITCHOFFSET",
        2,
        2,
        call ->
            TimeZones.atOffset(
                Conversion.implicit(call.value(0), Type.of(Kind.DATETIMEOFFSET)), call.literal(1)));
    all.add(
        "TODATETIMEOFFSET",
        2,
        2,
        call ->
            TimeZones.atOffset(
                Conversion.implicit(call.value(0), Type.DATETIME2), call.literal(1)));
    all.add("ISDATE", 1, 1, DateFunctions::isDate);
    all.add("DATEFROMPARTS", 3, 3, call -> new Value(make("date", call, 0), Type.DATE));
    all.add("DATETIMEFROMPARTS", 7, 7, call -> fromParts(call, 3, Type.DATETIME));
    all.add("DATETIME2FROMPARTS", 8, 8, call -> preciselyFromParts(call, Kind.DATETIME2));
    all.add("TIMEFROMPARTS", 5, 5, call -> preciselyFromParts(call, Kind.TIME));
  }

  static Value now() {
    return Conversion.implicit(NOW, Type.DATETIME);
  }

  private static Value time(Call call, int index) {
    return call.time(index, Type.DATETIME2);
  }

  private static Value name(Call call) {
    Value time = time(call, 1);
    return call.asText(
        switch (call.part()) {
          case MONTH -> new DatePattern("MMMM").format(time);
          case WEEKDAY -> new DatePattern("dddd").format(time);
          case TZOFFSET -> new DatePattern("zzz").format(time);
          default -> Template.cast(call.part().of(time), Type.TEXT);
        });
  }

  private static Value add(Call call) {
    Value time = call.time(2, Type.DATETIME);
    String interval = partOf(time, call).interval(call.value(1).as(Type.BIGINT));
    // A datetimeoffset keeps its offset, so a day is always 24 hours, but months are its own.
    Value start = call.part().compareTo(DatePart.MONTH) <= 0 ? time : time.inUtc();
    Value fixed = TimeZones.withFixedOffset(start);
    Value sum = inTypeOf(fixed, "(" + Conversion.wallClock(start) + " + " + interval + ")");
    return new Value(sum.sql(), time.type()).withOffset(TimeZones.withFixedOffset(time).offset());
  }

  private static String difference(Call call) {
    Type ofText = Type.of(Kind.DATETIMEOFFSET);
    return call.part()
        .boundaries(
            Conversion.wallClock(call.time(1, ofText).inUtc()),
            Conversion.wallClock(call.time(2, ofText).inUtc()));
  }

  private static Value truncate(Call call) {
    Value time = time(call, 1);
    return inTypeOf(time, partOf(time, call).start(Conversion.wallClock(time)));
  }

  private static Value bucket(Call call) {
    Value time = time(call, 2);
    Value origin =
        call.count() > 3 ? time(call, 3) : Conversion.implicit(Value.text("1900-01-01"), Type.DATE);
    return inTypeOf(
        time,
        fill(
            "time_bucket(#0, #1, #2)",
            partOf(time, call).interval(call.integer(1)),
            Conversion.wallClock(time),
            Conversion.wallClock(origin)));
  }

  private static Value endOfMonth(Call call) {
    String months = DatePart.MONTH.interval(call.count() > 1 ? call.integer(1) : "0");
    return new Value(
        fill("last_day(#0 + #1)", Conversion.wallClock(time(call, 0)), months), Type.DATE);
  }

  private static Value isDate(Call call) {
    Value text = new Value(call.text(0), Type.TEXT);
    return Call.asInt(
        Template.share(
            text.sql(),
            shared -> {
              Value date =
                  new Conversion(Type.DATE, null, true).apply(new Value(shared, Type.TEXT));
              return "coalesce(trim("
                  + shared
                  + ") <> '' AND year("
                  + date.sql()
                  + ") >= 1753, false)";
            }));
  }

  private static Value preciselyFromParts(Call call, Kind kind) {
    int digits = Types.number(call.literal(call.count() - 1), 0, Type.TIME_DIGITS);
    return fromParts(call, digits, Type.of(kind).sized(0, digits));
  }

  private static Value fromParts(Call call, int digits, Type type) {
    int hour = type.kind() == Kind.TIME ? 0 : 3;
    String timestamp =
        fill(
            "(#0 + #1 + to_microseconds(#2 * 1000000 // #3))",
            hour == 0 ? "make_date(1900, 1, 1)" : make("date", call, 0),
            make("time", call, hour),
            call.value(hour + 3).as(Type.BIGINT),
            "1" + "0".repeat(digits));
    return Conversion.implicit(new Value(timestamp, Type.DATETIME2), type);
  }

  private static String make(String what, Call call, int first) {
    return "make_"
        + what
        + "("
        + Functions.list(call.valuesFrom(first).subList(0, 3), Type.INT)
        + ")";
  }

  private static Value inTypeOf(Value original, String wallClock) {
    Type type = original.type();
    return type.kind() == Kind.DATETIMEOFFSET
        ? TimeZones.instant(wallClock, type, original.offset())
        : Conversion.implicit(new Value(wallClock, Type.DATETIME2), type);
  }

  private static DatePart partOf(Value time, Call call) {
    DatePart part = call.part();
    if (time.type().kind() == (part.isWithinDay() ? Kind.DATE : Kind.TIME)) {
      throw new Refusal(
          "TYPE_CLASH", "a " + time.type() + " has no " + part.word(), "CAST it to datetime2");
    }
    return part;
  }
}
