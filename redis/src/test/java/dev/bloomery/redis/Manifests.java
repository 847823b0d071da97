package dev.bloomery.redis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.redis.Client.Link;
import dev.bloomery.redis.internal.layout.KeyNames;
import dev.bloomery.redis.internal.layout.Manifest;
import dev.bloomery.redis.internal.store.ManifestStore;
import dev.bloomery.redis.internal.wire.Dispatcher;
import java.util.function.UnaryOperator;

/** Puts a filter in a state that would otherwise take hours to reach. */
final class Manifests {
  private Manifests() {}

  static void change(Link link, String name, UnaryOperator<Manifest> change) {
    Dispatcher dispatcher = new Dispatcher(link.transport());
    ManifestStore store = new ManifestStore(dispatcher, KeyNames.of(name));
    Manifest old = dispatcher.run(store.read()).orElseThrow();
    assertThat(dispatcher.run(store.swap(old, change.apply(old)))).isTrue();
  }
}
