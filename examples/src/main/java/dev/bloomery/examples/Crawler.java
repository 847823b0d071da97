package dev.bloomery.examples;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.bloomery.bloom.ScalableBloomFilter;
import dev.bloomery.screening.KeyRule;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;

/** Fetches each page of a site once, however its links are spelled, and resumes after a restart. */
final class Crawler {
  static final int PAGES = 24;

  private Crawler() {}

  /** Fetches up to {@code limit} pages, saves its state in a folder, and returns how many. */
  static int crawl(Loopback site, Path state, int limit) throws IOException, InterruptedException {
    Path seenFile = state.resolve("seen.bloom");
    Path queueFile = state.resolve("queue.txt");
    Queue<String> queue = new ArrayDeque<>();
    ScalableBloomFilter<String> seen;
    if (Files.exists(seenFile)) {
      seen = ScalableBloomFilter.load(seenFile, KeyRule.URL.keys());
      queue.addAll(Files.readAllLines(queueFile));
    } else {
      seen = ScalableBloomFilter.create(KeyRule.URL.keys(), 1e-9);
      queue.add(site.origin() + "/page/0");
      seen.addAll(queue);
    }

    int fetched = 0;
    for (; fetched < limit && !queue.isEmpty(); fetched++) {
      URI page = URI.create(queue.remove());
      for (String link : site.get(page.getRawPath()).body().lines().toList()) {
        String url = page.resolve(link).toString();
        if (url.startsWith(site.origin() + "/") && seen.add(url)) {
          queue.add(url);
        }
      }
    }

    // The queue goes first: a URL that was saved as seen but not as queued would never be fetched.
    Files.move(Files.write(state.resolve("queue.new"), queue), queueFile, ATOMIC_MOVE);
    seen.save(seenFile);
    return fetched;
  }

  /** A page is its links, one to a line. Each page is linked to in three spellings. */
  static String page(String path) {
    int number = Integer.parseInt(path.substring("/page/".length()));
    return "%s\n/%%70age/%s\n../page/%s#top"
        .formatted((number + 1) % PAGES, number * 5 % PAGES, number * 7 % PAGES);
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    try (Loopback site = new Loopback(Crawler::page);
        Scratch state = Scratch.create()) {
      System.out.println("The site has " + PAGES + " pages and " + 3 * PAGES + " links.");
      System.out.println("First run: " + crawl(site, state.folder(), 10) + " fetched");
      System.out.println("After a restart: " + crawl(site, state.folder(), 1000) + " fetched");
    }
  }
}
