package dev.bloomery.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.bloomery.MappedFilter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
  @TempDir Path folder;

  @Test
  void spellCheckFlagsOnlyUnknownWords() {
    SpellCheck check = new SpellCheck(List.of("café", "", "isn't", "Straße"));
    assertThat(check.misspelled("CAFE\u0301, cafe: isn't STRASSE? Strase."))
        .containsExactly("cafe", "Strase");
  }

  @Test
  void crawlerFetchesEachPageOnceAcrossRestarts() throws Exception {
    List<String> served = new CopyOnWriteArrayList<>();
    try (Loopback site =
        new Loopback(
            path -> {
              served.add(path);
              return Crawler.page(path);
            })) {
      assertThat(Crawler.crawl(site, folder, 10)).isEqualTo(10);
      assertThat(Crawler.crawl(site, folder, 1000)).isEqualTo(Crawler.PAGES - 10);
      assertThat(Crawler.crawl(site, folder, 1000)).isZero();
    }
    assertThat(served).hasSize(Crawler.PAGES).doesNotHaveDuplicates();
  }

  @Test
  void cacheGuardSavesQueriesAndHidesNoRow() throws Exception {
    try (CacheGuard shop = new CacheGuard(1000)) {
      assertThat(shop.queriesFor(1000, 3000)).isEqualTo(2000);
      shop.loadGuard();
      assertThat(shop.queriesFor(1000, 3000)).isLessThan(1000);
      for (long id = 0; id < 1000; id++) {
        assertThat(shop.find(id)).isEqualTo("product " + id);
      }
      shop.insert(2000, "new");
      assertThat(shop.find(2000)).isEqualTo("new");
    }
  }

  @Test
  void spamSendersGoToJunk() {
    SpamSenders mail = new SpamSenders();
    assertThat(
            List.of(
                "Deals <OFFERS@example.com>", "a@mx.bulk.example", "a@GEWINNSPIEL-BÜRO.example"))
        .map(mail::folderFor)
        .containsOnly("junk");
    assertThat(List.of("billing@example.com", "a@notbulk.example", "<>"))
        .map(mail::folderFor)
        .containsOnly("inbox");
  }

  @Test
  void leakedPasswordsAreFoundByTheirSha1() throws IOException {
    Path list = folder.resolve("sha1.txt");
    Path filter = folder.resolve("leaked.bloom");
    Files.writeString(
        list,
        "5BAA61E4C9B93F3F0682250B6CF8331B7EE68FD8:12\r\n\r\n7c4a8d09ca3762af61e59520943dc26494f8941b\n");
    LeakedPasswords.build(list, filter);
    try (MappedFilter<byte[]> leaked = LeakedPasswords.open(filter)) {
      assertThat(List.of("password", "Password", "123456", ""))
          .filteredOn(password -> LeakedPasswords.isLeaked(leaked, password))
          .containsExactly("password", "123456");
    }
    Files.writeString(list, "\npassword\n");
    assertThatIOException()
        .isThrownBy(() -> LeakedPasswords.build(list, filter))
        .withMessageContaining("line 2");
  }

  @Test
  void interceptorBlocksListedClientsAndUrls() throws Exception {
    try (Loopback server = new Loopback(path -> "welcome", new Interceptor())) {
      assertThat(server.get("/").body()).isEqualTo("welcome");
      assertThat(server.get("/", Interceptor.CLIENT, "198.51.100.7").statusCode()).isEqualTo(200);
      assertThat(server.get("/", Interceptor.CLIENT, "203.0.113.7").statusCode()).isEqualTo(403);
      assertThat(server.get("/", Interceptor.CLIENT, "2001:DB8::7").statusCode()).isEqualTo(403);
      assertThat(server.get("/a/../uploads/%69nvoice.exe?v=2").statusCode()).isEqualTo(403);
    }
  }

  @Test
  void recommendationsSkipWhatThatUserHasRead() {
    Recommendations feed = new Recommendations();
    List<String> ranked = List.of("a", "b", "c", "d");
    feed.markRead(1, "a");
    feed.markRead(1, "c");
    assertThat(feed.recommend(1, ranked, 2)).containsExactly("b", "d");
    assertThat(feed.recommend(2, ranked, 2)).containsExactly("a", "b");
  }

  @Test
  void sortedFilesSaveReadsAndFindEveryKey() throws IOException {
    SortedFiles store = new SortedFiles(folder);
    store.fillWithSample();
    for (long key = 1000; key < 2000; key++) {
      assertThat(store.get(key)).isEmpty();
    }
    assertThat(store.reads() + store.readsSaved()).isEqualTo(10_000);
    assertThat(store.reads()).isLessThanOrEqualTo(bound(10_000, 0.01));

    store.flush(Map.of(7L, "newer"));
    for (long key = 0; key < 1000; key++) {
      assertThat(store.get(key)).contains(key == 7 ? "newer" : "value " + key);
    }
  }

  @Test
  void walletFindsTheBlocksThatPayIt() throws IOException {
    Wallet wallet = new Wallet();
    assertThat(wallet.blocksToDownload(wallet.sampleChain(100, List.of(0, 42, 99))))
        .containsExactly(0, 42, 99);
  }

  private static int bound(int lookups, double rate) {
    return (int) (lookups * rate + 4 * Math.sqrt(lookups * rate));
  }
}
