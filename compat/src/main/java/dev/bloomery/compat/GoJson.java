package dev.bloomery.compat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The JSON form of Go's filter: m, k, and the bitset's stored form in base64. */
record GoJson(long bits, long probes, GoBitset bitset) {
  static final String FORMAT = "Go JSON";

  private static final int MAX_BYTES = 1 << 30;
  private static final Set<String> FIELDS = Set.of("m", "k", "b");
  private static final String MALFORMED = "it is not a whole JSON object of the fields m, k and b";

  /** Takes the fields in any order and, as Go does, in either case. */
  static GoJson parse(UntrustedInput source) throws IOException {
    Map<String, Object> fields = Parser.fields(source.getRest(MAX_BYTES));
    long bits = field(fields, "m", Long.class, "number");
    long probes = field(fields, "k", Long.class, "number");
    // Go's bitset has a process-wide switch to the standard alphabet.
    String base64 = field(fields, "b", String.class, "string").replace('+', '-').replace('/', '_');
    return new GoJson(
        bits,
        probes,
        UntrustedInput.load(Base64.getUrlDecoder().decode(base64), FORMAT, GoBitset::parse));
  }

  void write(OutputStream out) throws IOException {
    out.write(("{\"m\":" + bits + ",\"k\":" + probes + ",\"b\":\"").getBytes(ISO_8859_1));
    // The encoder writes its padding only when closed, and would close the caller's stream too.
    try (OutputStream base64 = Base64.getUrlEncoder().wrap(new KeptOpen(out))) {
      bitset.write(base64);
    }
    out.write("\"}".getBytes(ISO_8859_1));
    out.flush();
  }

  private static <T> T field(Map<String, Object> fields, String name, Class<T> type, String kind) {
    Object value = fields.get(name);
    if (!type.isInstance(value)) {
      throw new IllegalArgumentException("it has no " + kind + " " + name);
    }
    return type.cast(value);
  }

  /** A class of its own, so that Jackson is loaded only to read. */
  private static final class Parser {
    private static final JsonFactory JSON =
        JsonFactory.builder()
            .streamReadConstraints(
                StreamReadConstraints.builder().maxStringLength(MAX_BYTES).build())
            .build();

    /** Any other field is refused, since it could change what the bits mean. */
    static Map<String, Object> fields(byte[] json) {
      Map<String, Object> fields = new HashMap<>();
      try (JsonParser parser = JSON.createParser(json)) {
        require(parser.nextToken() == JsonToken.START_OBJECT);
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
          String name = parser.currentName().toLowerCase(Locale.ROOT);
          JsonToken value = parser.nextToken();
          require(FIELDS.contains(name) && !fields.containsKey(name));
          require(value == JsonToken.VALUE_STRING || value == JsonToken.VALUE_NUMBER_INT);
          fields.put(name, value.isNumeric() ? parser.getLongValue() : parser.getText());
        }
        require(parser.nextToken() == null);
      } catch (IOException malformed) {
        throw new IllegalArgumentException(MALFORMED, malformed);
      }
      return fields;
    }

    private static void require(boolean wellFormed) {
      if (!wellFormed) {
        throw new IllegalArgumentException(MALFORMED);
      }
    }
  }

  private static final class KeptOpen extends FilterOutputStream {
    KeptOpen(OutputStream out) {
      super(out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
    }

    @Override
    public void close() {}
  }
}
