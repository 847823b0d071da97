package dev.bloomery.spark.internal.keys;

import dev.bloomery.Keys;
import dev.bloomery.screening.BlocklistRule;
import dev.bloomery.screening.internal.KeySchema;
import dev.bloomery.screening.internal.KeyType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Some columns, matched to a filter's keys. It is checked on the driver and sent to tasks. */
public final class RowKeys implements Serializable {
  final List<KeyColumn> fields;
  private final Keys<byte[]> keys;

  private RowKeys(Keys<byte[]> keys, List<KeyColumn> fields) {
    this.keys = keys;
    this.fields = fields;
  }

  /** Returns the keys that columns of these types have unless others are asked for. */
  public static Keys<byte[]> naturalTo(StructType columns) {
    List<Keys<byte[]>> parts =
        Stream.of(columns.fields()).map(KeyColumn::naturalId).map(Keys::encoded).toList();
    return parts.size() == 1 ? parts.get(0) : Keys.composite(parts);
  }

  /** Matches columns to keys, of which only the id and the seed count, or names the misfit. */
  public static RowKeys of(StructType schema, String id, long seed) {
    List<KeyType> types = KeySchema.ofId(id).types();
    int width = types.size();
    StructField[] columns = schema.fields();
    if (columns.length != width) {
      throw new IllegalArgumentException(
          "the filter's %s keys take %d column%s, got %s"
              .formatted(id, width, width == 1 ? "" : "s", List.of(schema.fieldNames())));
    }
    List<KeyColumn> fields = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      fields.add(KeyColumn.of(columns[i], types.get(i), id));
    }
    return new RowKeys(Keys.encoded(id).withSeed(seed), List.copyOf(fields));
  }

  /** Returns the keys that take what a {@link KeyReader} makes. */
  public Keys<byte[]> keys() {
    return keys;
  }

  /** Returns the rule, if a value is several entries in a list and several probes in a lookup. */
  public Optional<BlocklistRule> blocklist() {
    return BlocklistRule.forKeysId(keys.id());
  }
}
