package dev.bloomery.spark.internal.keys;

import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * A collation of Spark 4, which gives the same sort key to the strings that it calls equal. Spark
 * 3.5 has none of these methods, so they are called by reflection.
 */
final class Collation implements Serializable {
  private static final String FACTORY = "org.apache.spark.sql.catalyst.util.CollationFactory";
  private static final Pattern TYPE = Pattern.compile(".* collate (?!UTF8_BINARY$)(\\w+)");
  private static final Pattern ID = Pattern.compile("collated/1\\((\\w+)(@.*)?\\)");

  private final int number;
  private final String keysId;
  private transient @Nullable Method sortKey;

  private Collation(String name) {
    try {
      Class<?> factory = Class.forName(FACTORY);
      number = (int) factory.getMethod("collationNameToId", String.class).invoke(null, name);
      Object rules = factory.getMethod("fetchCollation", int.class).invoke(null, number);
      // ICU's sort keys change from release to release, so the id records which one made them.
      Object icu =
          name.startsWith("UTF8_") ? null : rules.getClass().getField("version").get(rules);
      keysId = "collated/1(" + name + (icu == null ? "" : "@" + icu) + ")";
    } catch (ReflectiveOperationException unknown) {
      throw new IllegalArgumentException("this Spark has no collation " + name, unknown);
    }
  }

  /** Returns the collation of a string type, unless that compares bytes. */
  static Optional<Collation> of(DataType string) {
    Matcher type = TYPE.matcher(string.typeName());
    return type.matches() ? Optional.of(new Collation(type.group(1))) : Optional.empty();
  }

  /**
   * Returns the collation of stored keys, or refuses one whose sort keys this Spark cannot make.
   */
  static Optional<Collation> ofKeys(String id) {
    Matcher stored = ID.matcher(id);
    if (!stored.matches()) {
      return Optional.empty();
    }
    Collation collation = new Collation(stored.group(1));
    if (!collation.keysId.equals(id)) {
      throw new IllegalArgumentException(
          "the filter has %s keys, and this Spark's ICU makes %s keys; build the filter again"
              .formatted(id, collation.keysId));
    }
    return Optional.of(collation);
  }

  String keysId() {
    return keysId;
  }

  byte[] sortKey(UTF8String text) {
    try {
      if (sortKey == null) {
        sortKey =
            Class.forName(FACTORY).getMethod("getCollationKeyBytes", UTF8String.class, int.class);
      }
      return (byte[]) sortKey.invoke(null, text, number);
    } catch (ReflectiveOperationException failure) {
      throw new LinkageError("cannot make a sort key in this version of Spark", failure);
    }
  }
}
