package dev.bloomery.cli.command;

import dev.bloomery.Ability;
import dev.bloomery.DeduplicatingFilter;
import dev.bloomery.RemovableFilter;
import dev.bloomery.RemovableHashedFilter;
import dev.bloomery.cli.input.Input;
import dev.bloomery.cli.input.pipeline.Batch;
import dev.bloomery.cli.input.pipeline.ReadPurpose;
import dev.bloomery.cli.output.Console;
import dev.bloomery.cli.store.FilterLocation;
import dev.bloomery.cli.store.KeySpool;
import dev.bloomery.cli.store.OpenFilter;
import dev.bloomery.cli.units.Show;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "remove",
    header = "Remove keys from a filter.",
    description =
        "Each line takes away one copy. Remove only keys that were added: one that merely looks"
            + " present erases another.",
    footer = {
      "Build a filter that can remove, and take some keys out:",
      "  bloomery build -o live.bloom --kind growing sessions.txt",
      "  bloomery remove live.bloom expired.txt"
    })
final class Remove extends KeyedJob {
  private long absent;

  @Override
  int run(Input input, FilterLocation location, Console console) throws IOException {
    location.requireApartFrom(sources());
    OpenFilter open = location.openToChange();
    open.type().require(Ability.REMOVE);
    RemovableFilter<byte[]> removable = (RemovableFilter<byte[]>) open.filter();
    if (removable instanceof DeduplicatingFilter<byte[]> state && !state.canRemove()) {
      throw new IOException(
          location
              + " was filled by dedupe, which skips keys that look present, so a removal could"
              + " erase one of those too; build another from the keys that are to stay");
    }
    if (location.changesInPlace()) {
      // A fault in the input must remove nothing: a second try would erase other keys.
      try (KeySpool spool = new KeySpool(open.type(), open.ours().keys())) {
        input.read(keyOptions.formatOf(open), ReadPurpose.LIST, spool::add);
        absent = spool.removeFrom((RemovableHashedFilter<byte[]>) removable);
      }
    } else {
      input.read(keyOptions.formatOf(open), ReadPurpose.LIST, batch -> remove(batch, removable));
    }
    location.save(open.storable());
    if (!input.exceptions().isEmpty()) {
      console.warn("exceptions cannot be removed, and stay as they are; build the filter again");
    }
    if (absent > 0) {
      console.warn("skipped " + Show.count(absent, "key") + " that the filter did not hold");
    }
    return OK;
  }

  private void remove(Batch batch, RemovableFilter<byte[]> removable) {
    boolean[] held = new boolean[batch.keys().size()];
    removable.removeEach(List.copyOf(batch.keys()), held);
    for (boolean was : held) {
      absent += was ? 0 : 1;
    }
  }
}
