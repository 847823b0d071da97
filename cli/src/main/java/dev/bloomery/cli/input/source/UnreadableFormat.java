package dev.bloomery.cli.input.source;

import java.io.IOException;
import java.util.regex.Pattern;

/** The binary formats that are refused by name, each with the way to a text. */
enum UnreadableFormat {
  RAR("Rar!\\x1A\\x07", "a RAR archive; unpack it"),
  AR("!<arch>\n", "an ar archive; unpack it"),
  CPIO("07070[127]\\p{XDigit}{70}[^\n]{1,200}?\\x00", "a cpio archive; unpack it"),
  LEGACY_LZ4("\\x02!L\\x18", "in lz4's legacy format; pipe `lz4 -dc FILE` in"),
  LZ4_JAVA("LZ4Block[\\x10-\\x2F].{3}\\x00", "in lz4-java's block format; unpack it"),
  SNAPPY_JAVA("\\x82SNAPPY\\x00", "in snappy-java's stream format; unpack it"),
  LZIP("LZIP[\\x00\\x01]", "lzip data; pipe `lzip -dc FILE` in"),
  LZOP("\\x89LZO\\x00", "lzop data; pipe `lzop -dc FILE` in"),
  WORKBOOK("\\xD0\\xCF\\x11\\xE0", "a workbook or a document; save it as CSV"),
  PDF("%PDF-\\d\\.\\d", "a PDF document; pipe `pdftotext FILE -` in"),
  PARQUET(
      "PAR[1E][^\n\r]{0,64}?[\\x00-\\x08\\x0E-\\x1A]",
      "a Parquet file; pipe `duckdb -c \"COPY (FROM read_parquet('PATH')) TO '/dev/stdout' (FORMAT"
          + " csv)\"` in, and give --column; for --field, write FORMAT json"),
  // The name is followed by a row index, compressed or not, or in an empty file by the footer.
  ORC("ORC(.[\\x00-\\x08]\\x00|\n.(\n.\\x00|\\x12)|\\x08)", "an ORC file" + Advice.EXPORT),
  ARROW("ARROW1\\x00\\x00|FEA1\\x00\\x00", "an Arrow or Feather file" + Advice.EXPORT),
  ARROW_STREAM("\\xFF{4}...\\x00.\\x00{3}", "an Arrow stream" + Advice.EXPORT),
  AVRO("Obj\\x01.[\\x0E-\\x40]", "an Avro file" + Advice.EXPORT),
  SEQUENCE_FILE("SEQ[\\x04-\\x06]", "a Hadoop SequenceFile; pipe `hadoop fs -text FILE` in"),
  SQLITE("SQLite format 3\\x00", "an SQLite database" + Advice.EXPORT),
  JOURNAL("LPKSHHRH.\\x00", "a systemd journal; pipe `journalctl --file FILE` in"),
  FILTER("\\x89BLOOM\r\n", "a Bloomery filter, whose keys cannot be read back");

  /** The constants cannot name a field of their own enum. */
  private static final class Advice {
    static final String EXPORT = "; export it as CSV or JSON Lines";
  }

  private final Pattern signature;
  private final String problem;

  UnreadableFormat(String signature, String what) {
    this.signature = Pattern.compile(signature, Pattern.DOTALL);
    this.problem = "is " + what;
  }

  /** Refuses a stream in one of these formats. */
  static void refuse(Lookahead in, Origin origin) throws IOException {
    for (UnreadableFormat format : values()) {
      if (in.startsWith(format.signature)) {
        String path = origin.isPlainFile() ? quote(origin.input()) : "FILE";
        throw new InputException(origin.name(), format.problem.replace("PATH", path));
      }
    }
  }

  /** Escapes a file's name as a glob, in an SQL string, within a shell's double quotes. */
  private static String quote(String file) {
    return file.replaceAll("[*?\\[]", "[$0]")
        .replace("'", "''")
        .replaceAll("[\"$`\\\\]", "\\\\$0")
        .replace("!", "\"'!'\"");
  }
}
