package io.wadi.lake.serve;

import static io.wadi.lake.serve.WireClient.NONE;
import static io.wadi.lake.serve.WireClient.ONE;
import static io.wadi.lake.serve.WireClient.frame;
import static io.wadi.lake.serve.WireClient.message;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.wadi.lake.serve.WireClient.Reply;
import io.wadi.lake.serve.wire.PgType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Damaged messages get an error or a closed connection. A hang fails by the client's time-out. */
class FuzzTest {
  private static final int ROUNDS = Integer.getInteger("rounds", 150);
  private static final List<String> NAMES = List.of("", "", "", "c");
  private static final List<String> COMMANDS =
      """
      begin; commit; rollback; rollback and chain; savepoint a; release a; rollback to a; discard all
      deallocate c; deallocate all; close c; close all; fetch 2 from c; fetch all c; show all; reset all
      declare c cursor for select * from readings; declare "" cursor for select 1; fetch ""; -- none
      set local time zone 'Asia/Kolkata'; set statement_timeout = '90s'; show a.b; set a.b = 1, 2
      select * from readings; select $1; select 1 / (4 - "Seq") from readings; select * from lines"""
          .lines()
          .flatMap(line -> Stream.of(line.split("; ")))
          .toList();
  private static final List<String> ODD_PIECES =
      List.of(
          """
          0 -1 2147483648 9223372036854775808 1e999 NULL '' '{' '{,}' 'infinity' '24:00' E'\\U000fffff' E'\\ud800'
          $0 $1 $99999 * () [] :: ::regclass ::varchar(0) ::numeric(99) ::int[][] "" . , ; ' " /* 🐢 %s"""
              .split("\\s"));

  private final Random random = new Random(Long.getLong("seed", 20260307));
  private final ServedLake lake = ServedLake.shared();

  @AfterEach
  void theServerStillAnswers() throws Exception {
    try (WireClient client = lake.logIn()) {
      assertThat(WireClient.rows(client.simple("select count(*) from readings")))
          .containsExactly("4");
    }
  }

  @Test
  void aDamagedLoginNeverGetsASession() throws IOException {
    for (int round = 0; round < ROUNDS; round++) {
      try (WireClient client = new WireClient(lake.port())) {
        client.write(
            damaged(
                frame(random.nextBoolean() ? 80_877_103 : 80_877_104),
                frame(3 << 16, "user", "wadi", "options", "-c a.b=c", ""),
                message('p', "SCRAM-SHA-256", 10, "n,,n=,r=ab".getBytes(UTF_8)),
                message('p', ("c=biws,r=ab,p=" + "A".repeat(43) + "=").getBytes(UTF_8)),
                message('Q', "select 1")));
        assertThat(orderly(client.finish())).doesNotContain("server_version", "SELECT 1");
      }
    }
  }

  @Test
  void damagedMessagesAreRefusedInOrder() throws Exception {
    for (int round = 0; round < ROUNDS / 3; round++) {
      try (WireClient client = lake.logIn()) {
        client.write(
            damaged(
                message('Q', "begin; set local a.b = 'c'; declare c cursor for select 1; fetch c"),
                message('P', "s", "select $1, $2", (short) 2, 23, 25),
                message('D', "Ss"),
                message('B', "p", "s", ONE, ONE, (short) 2, 4, 7, -1, ONE, ONE),
                message('E', "p", 1),
                message('H'),
                message('C', "Pp"),
                message('S')));
        orderly(client.finish());
      }
    }
  }

  @Test
  void anyBytesAreAValueOrAnErrorForEachType() throws Exception {
    try (WireClient client = lake.logIn()) {
      for (int round = 0; round < 2 * ROUNDS; round++) {
        PgType type = PgType.values()[random.nextInt(PgType.values().length)];
        byte[] value =
            new byte[type.length > 0 && random.nextBoolean() ? type.length : random.nextInt(24)];
        random.nextBytes(value);
        for (int i = 0; i < value.length && round % 3 == 0; i++) {
          value[i] &= (byte) (i % 2);
        }
        client.send('P', "", "select $1", ONE, round % 5 == 0 ? type.arrayOid : type.oid);
        client.send(
            'B',
            "",
            "",
            ONE,
            round % 7 == 0 ? NONE : ONE,
            ONE,
            value.length,
            value,
            ONE,
            (short) (round % 2));
        orderly(
            WireClient.transcript(client.send('E', "", 0).send('S').untilReady(), true)
                + " for "
                + type
                + Arrays.toString(value));
      }
    }
  }

  @Test
  void soundMessagesInAnyOrderLeaveTheSessionUsable() throws Exception {
    try (WireClient client = lake.logIn()) {
      for (int round = 0; round < ROUNDS; round++) {
        StringBuilder sent = new StringBuilder();
        for (int left = random.nextInt(8); left > 0; left--) {
          byte[] message = anyMessage();
          sent.append(new String(message, UTF_8));
          client.write(message);
        }
        orderly(WireClient.transcript(client.send('S').untilReady(), true) + " for " + sent);
        orderly(WireClient.transcript(client.simple(anyOf(COMMANDS)), false).toString());
      }
      assertThat(WireClient.rows(client.simple("rollback; select 1"))).containsExactly("1");
    }
  }

  @Test
  void shuffledSqlIsAnsweredOrRefused() throws Exception {
    List<String> statements =
        Stream.of(LikePostgresTest.queries().toList(), PowerBi.NAVIGATION, COMMANDS)
            .flatMap(List::stream)
            .toList();
    try (WireClient client = lake.logIn()) {
      for (int round = 0; round < 2 * ROUNDS; round++) {
        List<String> pieces = new ArrayList<>(pieces(anyOf(statements)));
        List<String> others = anyOf(List.of(pieces, pieces(anyOf(statements)), ODD_PIECES));
        pieces.set(random.nextInt(pieces.size()), anyOf(others));
        String sql = String.join("", pieces);
        List<Reply> replies = round % 2 == 0 ? client.simple(sql) : client.batch(true, sql);
        orderly(WireClient.transcript(replies, true) + " for " + sql);
        client.simple("rollback; discard all");
      }
    }
  }

  private byte[] anyMessage() throws IOException {
    String name = anyOf(NAMES);
    short format = (short) random.nextInt(2);
    return switch (random.nextInt(9)) {
      case 0, 1 -> message('P', name, anyOf(COMMANDS), NONE);
      case 2, 3 -> message('B', anyOf(NAMES), name, NONE, NONE, ONE, format);
      case 4 -> message('B', anyOf(NAMES), name, ONE, format, ONE, 2, "1", NONE);
      case 5, 6 -> message('E', name, random.nextInt(4) - 1);
      default -> message(anyOf(List.of('D', 'D', 'C')), anyOf(List.of("S", "P")) + name);
    };
  }

  private static List<String> pieces(String sql) {
    return List.of(sql.split("\\b", 0));
  }

  private <T> T anyOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private byte[] damaged(byte[]... messages) {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    for (byte[] message : messages) {
      switch (random.nextInt(12)) {
        case 0, 1 -> message[random.nextInt(message.length)] = (byte) random.nextInt();
        case 2 -> message[random.nextInt(message.length)] = (byte) -random.nextInt(2);
        case 3 -> stream.writeBytes(messages[random.nextInt(messages.length)]);
        default -> {}
      }
      stream.write(
          message, 0, random.nextInt(20) == 0 ? random.nextInt(message.length) : message.length);
    }
    return stream.toByteArray();
  }

  /** The server logs a stack trace exactly when it answers with the code for an internal error. */
  private static String orderly(String answer) {
    assertThat(answer).doesNotContain("XX000", "Exception", "\tat ");
    return answer;
  }
}
