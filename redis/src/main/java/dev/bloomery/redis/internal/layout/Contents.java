package dev.bloomery.redis.internal.layout;

import dev.bloomery.FilterHeader;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Spec;

/** What a generation is to hold, before it has a place in Redis. */
public record Contents(Keys<?> keys, KindLayout layout, Metadata metadata) {
  public static Contents of(Header header) {
    FilterHeader summary = header.summary();
    Keys<?> keys = Keys.encoded(summary.keysId()).withSeed(summary.seed());
    return new Contents(keys, KindLayout.of(header), Metadata.of(summary.metadata()));
  }

  Spec<?> spec() {
    return new Spec<>(layout.kind(), keys, layout.capacity(), layout.rate(), metadata.frozen());
  }
}
