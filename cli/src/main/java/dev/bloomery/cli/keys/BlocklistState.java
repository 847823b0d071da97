package dev.bloomery.cli.keys;

import dev.bloomery.Metadata;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.screening.ListExceptions;
import dev.bloomery.screening.ListSet;
import java.util.function.Supplier;

/**
 * What the rows of a blocklist depend on besides themselves.
 *
 * @param lists gathers the rules that bear on other lines, while lists are read
 * @param exceptions gives the filter's, as they are now, for lookups on any thread
 */
public record BlocklistState(ListSet lists, Supplier<ListExceptions> exceptions) {
  /** Returns the state for the filter that has this metadata. */
  public static BlocklistState of(BlocklistRule rule, Supplier<Metadata> metadata) {
    return rule == BlocklistRule.DOMAIN
        ? new BlocklistState(
            ListSet.addingTo(rule, metadata.get()), ListExceptions.following(metadata))
        : new BlocklistState(ListSet.of(rule), () -> ListExceptions.NONE);
  }
}
