package dev.bloomery.compat;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The JSON form of Go's filter: m, k, and the bitset's stored form in base64. */
record GoJson(long bits, long probes, GoBitset bitset) {
  static final String FORMAT = "Go JSON";

  private static final int MAX_BYTES = 1 << 30;
  private static final String FIELD = "\\s*+\"(\\w)\"\\s*+:\\s*+(?:(\\d{1,18})|\"([^\"]*+)\")\\s*+";
  private static final int FIELD_GROUPS = 3;
  private static final Pattern OBJECT =
      Pattern.compile("\\s*+\\{" + String.join(",", FIELD, FIELD, FIELD) + "}\\s*+");

  /** Takes the fields in any order and with any spacing, as a JSON tool may have left them. */
  static GoJson parse(Source source) throws IOException {
    Matcher object = OBJECT.matcher(new String(source.getRest(MAX_BYTES), ISO_8859_1));
    if (!object.matches()) {
      throw new IllegalArgumentException("it is not a whole JSON object of the fields m, k and b");
    }
    // Go's bitset has a process-wide switch to the standard alphabet.
    String base64 = field(object, "b", false).replace('+', '-').replace('/', '_');
    return new GoJson(
        Long.parseLong(field(object, "m", true)),
        Long.parseLong(field(object, "k", true)),
        Source.load(Base64.getUrlDecoder().decode(base64), FORMAT, GoBitset::parse));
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

  private static String field(Matcher object, String name, boolean number) {
    for (int group = 1; group < object.groupCount(); group += FIELD_GROUPS) {
      String value =
          object.group(group).equalsIgnoreCase(name)
              ? object.group(group + (number ? 1 : 2))
              : null;
      if (value != null) {
        return value;
      }
    }
    throw new IllegalArgumentException("it has no " + (number ? "number " : "string ") + name);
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
