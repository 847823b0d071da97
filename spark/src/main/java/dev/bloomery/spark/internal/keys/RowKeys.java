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
        Stream.of(columns.fields())
            .map(column -> Keys.encoded(Encoders.naturalId(column.name(), column.dataType())))
            .toList();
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
    List<String> ids = fieldIds(id);
    List<KeyColumn> fields = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      fields.add(KeyColumn.of(columns[i], types.get(i), ids.get(i)));
    }
    return new RowKeys(Keys.encoded(id).withSeed(seed), List.copyOf(fields));
  }

  /** Returns keys for an input that has no rows. */
  public static RowKeys withoutColumns(String id, long seed) {
    return new RowKeys(Keys.encoded(id).withSeed(seed), List.of());
  }

  /** Returns whether the keys with an id take a column for each of their fields. */
  public static boolean isComposite(String id) {
    return KeySchema.ofId(id).isComposite();
  }

  private static List<String> fieldIds(String id) {
    return isComposite(id)
        ? Encoders.idsWithin(id).stream().flatMap(inner -> fieldIds(inner).stream()).toList()
        : List.of(id);
  }

  /** Returns the same columns, hashed under another seed. */
  public RowKeys withSeed(long seed) {
    return new RowKeys(keys.withSeed(seed), fields);
  }

  /** Returns whether a {@link KeyReader} can read the key only from a row, and not as a value. */
  public boolean needsRow() {
    return fields.size() > 1 || fields.get(0).type() == KeyColumn.Type.ENCODED;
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
