package dev.bloomery.internal.mapped;

import dev.bloomery.Keys;
import dev.bloomery.MappedFilter;
import java.io.IOException;

/** The codec of a kind whose mapped filters can do more than a {@link MappedView} shows. */
public interface OwnView {
  /** Stands a filter on a file, or closes the file and says why not. */
  <K> MappedFilter<K> over(MappedFile file, Keys<K> keys) throws IOException;
}
