package dev.bloomery.internal.kind;

import dev.bloomery.Keys;
import dev.bloomery.NativeFilter;
import dev.bloomery.filters.Filters;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

/**
 * A filter in a stream of objects: its class, its keys, and then the bytes of its file, so it is
 * checked as a file is. Streams name this class and its fields, so none may be renamed.
 */
public final class SerialForm implements Serializable {
  private static final long serialVersionUID = 1;

  private final String type;
  private final Keys<?> keys;
  private transient NativeFilter<?> filter;

  /** Takes the place of a filter in a stream. */
  public SerialForm(NativeFilter<?> filter) {
    this.type = filter.getClass().getName();
    this.keys = filter.keys();
    this.filter = filter;
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    out.defaultWriteObject();
    filter.save(out);
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    in.defaultReadObject();
    if (type == null || keys == null) {
      throw new InvalidObjectException("the filter is damaged: it names no class or no keys");
    }
    filter = Filters.load(in, keys);
  }

  private Object readResolve() {
    return filter;
  }
}
