package dev.bloomery.cli.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.screening.InvalidKeyException;
import dev.bloomery.screening.KeyRule;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The key types of the screening module. Loading this class is put off until one is asked for. */
final class ScreeningKeys {
  static final List<KeyType> RULES = Stream.of(KeyRule.values()).map(ScreeningKeys::of).toList();

  static final List<KeyType> BLOCKLISTS =
      Stream.of(BlocklistRule.values()).map(ScreeningKeys::of).toList();

  private ScreeningKeys() {}

  private static KeyType of(KeyRule rule) {
    return KeyType.simple(
        name(rule),
        rule.keys().id(),
        parser((value, keys) -> keys.append(rule.keys().encode(value))));
  }

  private static KeyType of(BlocklistRule rule) {
    return new KeyType(
        name(rule.keyRule()),
        rule.keys().id(),
        // The narrowest probe is the entry that lists the value alone.
        probes(rule, true),
        parser((line, keys) -> rule.entries(line).forEach(keys::append)),
        probes(rule, false),
        rule.maxProbes());
  }

  private static KeyParser probes(BlocklistRule rule, boolean firstOnly) {
    return parser(
        (value, keys) ->
            rule.anyProbe(
                value,
                (bytes, offset, length) -> {
                  keys.append(bytes, offset, offset + length);
                  return firstOnly;
                }));
  }

  private static KeyParser parser(BiConsumer<String, KeyList> rule) {
    return (text, from, to, keys) -> {
      try {
        rule.accept(new String(text, from, to - from, UTF_8), keys);
      } catch (InvalidKeyException e) {
        throw new BadKeyException(String.valueOf(e.getMessage()));
      }
    };
  }

  private static String name(KeyRule rule) {
    return rule.name().toLowerCase(Locale.ROOT);
  }
}
