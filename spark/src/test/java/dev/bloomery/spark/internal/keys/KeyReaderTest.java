package dev.bloomery.spark.internal.keys;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bloomery.Keys;
import dev.bloomery.testing.KeySpellings;
import dev.bloomery.testing.KeySpellings.Composite;
import dev.bloomery.testing.KeySpellings.Spelling;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class KeyReaderTest {
  /** Integer keys take a column of integers, which cannot hold a misspelled number. */
  static Stream<Spelling> spellings() {
    return KeySpellings.all().stream()
        .filter(value -> !isInteger(value) || value.hash() != null || value.type().equals("int"));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void aValueHasTheCommonHashOrIsRefused(Spelling value) {
    Object cell =
        isInteger(value) ? new BigDecimal(value.text().strip()).longValueExact() : value.text();
    assertThat(hash(value.id(), cell)).isEqualTo(value.hash());
  }

  @ParameterizedTest
  @MethodSource("dev.bloomery.testing.KeySpellings#composites")
  void aCompositeTakesAColumnForEachInnermostField(Composite key) {
    assertThat(hash(key.id(), key.values().toArray())).isEqualTo(key.hash());
  }

  @Test
  void binaryIsTheEncodingOfAnyKeys() {
    byte[] eight = Keys.LONG.encode(42L);
    assertThat(hash("long/1", eight)).isEqualTo(Keys.LONG.hash(42L));
    assertThat(hash("int/1", new byte[] {42, 0, 0, 0})).isNotNull().isEqualTo(hash("int/1", 42L));
    assertThat(hash("hex/1", eight)).isEqualTo(Keys.BYTES.hash(eight));
    assertThat(hash("acme/1", eight)).isEqualTo(Keys.BYTES.hash(eight));
    for (String id : new String[] {"long/1", "int/1", "uuid/1"}) {
      assertThat(hash(id, new byte[3])).isNull();
    }
  }

  private static boolean isInteger(Spelling value) {
    return value.type().equals("long") || value.type().equals("int");
  }

  /** Returns the hash of a row in both of Spark's layouts, or null if it is refused. */
  private static Long hash(String id, Object... values) {
    StructType columns = new StructType();
    Object[] cells = new Object[values.length];
    for (int i = 0; i < values.length; i++) {
      cells[i] = values[i] instanceof String text ? UTF8String.fromString(text) : values[i];
      String type =
          values[i] instanceof Long ? "bigint" : values[i] instanceof String ? "string" : "binary";
      columns = columns.add("c" + i, type);
    }
    KeyReader reader = new KeyReader(RowKeys.of(columns, id, 0));
    assertThat(reader.readsLongs()).isEqualTo(id.equals("long/1") && values[0] instanceof Long);
    InternalRow row = new GenericInternalRow(cells);
    try {
      reader.read(row);
    } catch (RefusedKeyException refused) {
      assertThat(refused).hasMessageStartingWith("column `c0`: ");
      return null;
    }
    long hash = reader.hash();
    reader.read(UnsafeProjection.create(columns).apply(row));
    assertThat(reader.hash()).isEqualTo(hash);
    return hash;
  }
}
