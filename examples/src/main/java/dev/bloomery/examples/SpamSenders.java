package dev.bloomery.examples;

import dev.bloomery.screening.Blocklist;
import dev.bloomery.screening.BlocklistRule;
import java.util.List;

/** Sorts mail by a list of senders. A match goes to the junk folder, as it may be a false one. */
final class SpamSenders {
  private static final String LIST =
      """
      # One sender, and two whole domains
      offers@example.com
      @bulk.example      # since March
      *.gewinnspiel-büro.example
      """;

  private final Blocklist spammers = Blocklist.of(BlocklistRule.EMAIL, LIST.lines().toList(), 1e-9);

  String folderFor(String from) {
    return spammers.mightContain(from) ? "junk" : "inbox";
  }

  public static void main(String[] args) {
    SpamSenders mail = new SpamSenders();
    List<String> samples =
        List.of(
            "Great Deals <OFFERS@example.com>",
            "billing@example.com",
            "x91@mx3.bulk.example",
            "news@notbulk.example");
    for (String from : args.length > 0 ? List.of(args) : samples) {
      System.out.println(mail.folderFor(from) + "\t" + from);
    }
  }
}
