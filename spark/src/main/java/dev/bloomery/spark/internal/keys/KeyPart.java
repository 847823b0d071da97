package dev.bloomery.spark.internal.keys;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * What one column stands for in a filter's keys. A composite within a composite takes a column for
 * each of its own fields.
 *
 * @param id the id of the column's keys, which are no composite
 * @param opens how many inner composites start with this column
 * @param closes how many end with it
 */
record KeyPart(String id, int opens, int closes) implements Serializable {
  private static final String COMPOSITE = "composite/1(";

  static boolean isComposite(String id) {
    return id.startsWith(COMPOSITE) && id.endsWith(")");
  }

  /** Returns the parts of the keys with an id, in order. */
  static List<KeyPart> allOf(String id) {
    if (!isComposite(id)) {
      return List.of(new KeyPart(id, 0, 0));
    }
    List<KeyPart> parts = new ArrayList<>();
    for (String field : fieldsOf(id)) {
      List<KeyPart> inner = allOf(field);
      boolean nested = isComposite(field);
      for (int i = 0; i < inner.size(); i++) {
        KeyPart part = inner.get(i);
        int opens = part.opens + (nested && i == 0 ? 1 : 0);
        int closes = part.closes + (nested && i == inner.size() - 1 ? 1 : 0);
        parts.add(new KeyPart(part.id, opens, closes));
      }
    }
    return List.copyOf(parts);
  }

  /** Splits a composite's id at the commas that are within no further brackets. */
  private static List<String> fieldsOf(String id) {
    List<String> fields = new ArrayList<>();
    int start = COMPOSITE.length();
    int depth = 0;
    for (int i = start; i < id.length() - 1; i++) {
      char next = id.charAt(i);
      depth += next == '(' ? 1 : next == ')' ? -1 : 0;
      if (next == ',' && depth == 0) {
        fields.add(id.substring(start, i));
        start = i + 1;
      }
    }
    fields.add(id.substring(start, id.length() - 1));
    return fields;
  }
}
