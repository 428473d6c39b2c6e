package io.wadi.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.wadi.event.OperatorException;
import io.wadi.event.OutageException;
import io.wadi.testing.Azurite;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass
@MethodSource("kinds")
class StoreTest {
  /** A container's URL with a SAS, or a connection string that ends with the container. */
  private static final String ACCOUNT = System.getenv("WADI_TEST_STORAGE");

  private static Azurite azurite;

  @Parameter String kind;
  @TempDir Path folder;
  private Store store;

  record Note(String text) {}

  static List<String> kinds() {
    return ACCOUNT == null ? List.of("folder", "blob") : List.of("folder", "blob", "account");
  }

  @BeforeEach
  void open() throws IOException {
    if (kind.equals("blob") && azurite == null) {
      azurite = new Azurite();
    }
    String address =
        switch (kind) {
          case "blob" -> azurite.newContainer() + "/a b";
          case "account" -> ACCOUNT.replaceFirst("\\?|$", "/wadi-test-" + UUID.randomUUID() + "$0");
          default -> "store";
        };
    store = Stores.at(address, folder, null);
  }

  @AfterAll
  static void stop() {
    if (azurite != null) {
      azurite.close();
    }
  }

  @Test
  void pathsKeepTheirCharactersAndAreListedInOrder() {
    List<String> paths = List.of("x/day=1/50% Łódź+#?.json", "x/day=2/a%2Fb.json", "xy.json");
    paths.forEach(path -> store.create(path, bytes(path)));
    store.create("z.json", new byte[0]);

    assertThat(paths("x")).isEqualTo(paths);
    assertThat(paths("x/day=2/")).containsExactly(paths.get(1));
    assertThat(store.folders("")).containsExactly("x");
    assertThat(store.folders("x/")).containsExactly("day=1", "day=2");
    assertThat(store.list("x/day=1").get(0).version())
        .isEqualTo(store.find(paths.get(0)).orElseThrow().version());
    paths.forEach(path -> assertThat(text(path)).isEqualTo(path));
    assertThat(store.open("z.json")).isEmpty();
    assertThat(store.find("x")).isEmpty();
    assertThat(store.read("nothing")).isEmpty();
    assertThatThrownBy(() -> store.read("x/../../y")).hasMessageStartingWith("BAD_PATH");
  }

  @Test
  void aLargeFileIsSeenWholeOrNotAtAll() throws IOException {
    byte[] content = new byte[9 << 20];
    new Random(1).nextBytes(content);
    try (Upload dropped = store.upload("dropped");
        Upload kept = store.upload("kept")) {
      dropped.write(content);
      kept.write(content, 0, 5 << 20);
      kept.write(content, 5 << 20, 4 << 20);
      assertThat(paths("")).isEmpty();
      kept.finish();
    }

    assertThat(store.move("kept", "new/place")).isTrue();
    assertThat(paths("")).containsExactly("new/place");
    store.fetch("new/place", folder.resolve("copy"));
    assertThat(Files.readAllBytes(folder.resolve("copy"))).isEqualTo(content);
    try (InputStream end = store.open("new/place", content.length - 1)) {
      assertThat(end.readAllBytes()).containsExactly(content[content.length - 1]);
    }
  }

  @Test
  void ofManyWritersOneCreatesTheFile() {
    List<String> winners =
        IntStream.range(0, 8)
            .parallel()
            .mapToObj(i -> "writer " + i)
            .filter(name -> store.create("only", bytes(name)))
            .toList();

    assertThat(winners).containsExactly(text("only"));
  }

  @Test
  void theLoserOfAManifestLeavesNothing() throws IOException {
    assertThat(publish(store, 1, "first")).isTrue();
    assertThat(publish(store, 1, "second")).isFalse();

    assertThat(paths("")).containsExactly("_ledger/000000000001.manifest", "first/1", "first/2");
    Manifest<Note> manifest = ledger(store).latest().orElseThrow();
    assertThat(manifest.contents()).isEqualTo(new Note("first"));
    assertThat(manifest.files().get(0))
        .isEqualTo(
            new Manifest.File(
                "first/1", 5, "a7937b64b8caa58f03721bb6bacf5c78cb235febe0e70b1b84cd99541461a08e"));
  }

  @Test
  void aPublicationCutOffAtAnyRequestIsFinishedOrForgotten() throws IOException {
    int won = 0;
    for (int requests = 0; requests < 8; requests++) {
      String name = "cut" + requests;
      try {
        publish(failingAfter(requests), won + 1, name);
      } catch (OutageException expected) {
        assertThat(expected).hasMessageStartingWith("CUT");
      }
      boolean stands =
          ledger(store).latest().filter(last -> last.contents().text().equals(name)).isPresent();
      won += stands ? 1 : 0;
      assertThat(paths(name)).isEqualTo(stands ? List.of(name + "/1", name + "/2") : List.of());
    }

    assertThat(won).isBetween(3, 6);
    assertThat(paths("_ledger/staged")).isEmpty();
  }

  @Test
  void somebodyElsesFileIsNotOverwrittenAndOursIsKept() {
    store.create("ours/2", bytes("theirs"));

    assertThatThrownBy(() -> publish(store, 1, "ours")).hasMessageStartingWith("FILE_IN_THE_WAY");
    assertThat(text("ours/2")).isEqualTo("theirs");
    store.delete("ours/2");
    ledger(store).latest();
    assertThat(text("ours/2")).isEqualTo("ours");
  }

  @Test
  void aStartListsOnlyTheManifestsFromTheLastBookmark() throws IOException {
    for (int number : List.of(1, 1999, 2000, 2001, 2003)) {
      publish(store, number, "n" + number);
    }
    List<Object> listed = new ArrayList<>();
    Store watched =
        through(
            (proxy, method, arguments) -> {
              if (method.getName().equals("list")) {
                listed.addAll(paths((String) arguments[0]));
              }
              return method.invoke(store, arguments);
            });

    assertThat(ledger(watched).count()).isEqualTo(2003);
    assertThat(listed)
        .containsExactly(
            "_ledger/bookmarks/000000002",
            "_ledger/000000002000.manifest",
            "_ledger/000000002001.manifest",
            "_ledger/000000002003.manifest");
  }

  @Test
  void aNewerManifestIsRefused() {
    store.create("_ledger/000000000001.manifest", bytes("{\"format\": 2}"));

    assertThatThrownBy(() -> ledger(store).latest())
        .isInstanceOf(OperatorException.class)
        .hasMessageContaining("newer Wadi");
  }

  private static boolean publish(Store store, long number, String name) throws IOException {
    try (Draft<Note> draft = ledger(store).draft(number)) {
      for (String part : List.of("/1", "/2")) {
        try (OutputStream file = draft.file(name + part)) {
          file.write(bytes(name));
        }
      }
      return draft.publish(new Note(name));
    }
  }

  /** The last request that it lets through loses its answer. */
  private Store failingAfter(int requests) {
    AtomicInteger left = new AtomicInteger(requests);
    return through(
        (proxy, method, arguments) -> {
          Object answer = left.get() > 0 ? method.invoke(store, arguments) : null;
          if (left.decrementAndGet() <= 0) {
            throw new OutageException("CUT", "the link is cut", null);
          }
          return answer;
        });
  }

  private static Store through(InvocationHandler handler) {
    return (Store)
        Proxy.newProxyInstance(Store.class.getClassLoader(), new Class<?>[] {Store.class}, handler);
  }

  private static Ledger<Note> ledger(Store store) {
    return new Ledger<>(store, "_ledger", Note.class);
  }

  private List<String> paths(String prefix) {
    return store.list(prefix).stream().map(Store.Entry::path).toList();
  }

  private String text(String path) {
    return new String(store.read(path).orElseThrow(), UTF_8);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
