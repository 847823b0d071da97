package dev.bloomery.cli.input.source;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.toSet;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.sevenz.SevenZArchiveEntry;
import org.apache.commons.compress.archivers.sevenz.SevenZFile;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Walks the files in an archive. Commons Compress takes a cut between two members for the end and
 * verifies no checksum, so both are seen to here.
 */
final class Archives {
  /** Takes a member, whose stream it leaves open. */
  interface Members {
    void read(String name, InputStream content) throws IOException;
  }

  private static final int BUFFER_BYTES = 64 << 10;

  private static final Pattern WORKBOOK_PART =
      Pattern.compile("\\[Content_Types]\\.xml|mimetype|(_rels|docProps|xl)/.*\\.(xml|rels|bin)");

  private Archives() {}

  /** Reads a zip archive. Only the directory at its end says which members are links. */
  static void readZip(InputStream in, Origin origin, Members members) throws IOException {
    String name = origin.name();
    try (FileChannel file = asFile(in, origin);
        ZipFile directory = openDirectory(file, name)) {
      if (directory.getFirstLocalFileHeaderOffset() > 0) {
        throw new InputException(name, "is several zip archives in a row; give each as a file");
      }
      Set<Long> links =
          directory.stream()
              .filter(ZipArchiveEntry::isUnixSymlink)
              .map(ZipArchiveEntry::getLocalHeaderOffset)
              .collect(toSet());
      InputStream zip = origin.isPlainFile() ? in : Channels.newInputStream(file.position(0));
      readZip(zip, name, links, members);
    }
  }

  /** Opens an archive's own file, or else a temporary copy of it. */
  private static FileChannel asFile(InputStream in, Origin origin) throws IOException {
    if (origin.isPlainFile()) {
      return FileChannel.open(Path.of(origin.input()));
    }
    FileChannel file = null;
    try {
      file = FileChannel.open(Files.createTempFile("bloomery", null), READ, WRITE, DELETE_ON_CLOSE);
      in.transferTo(Channels.newOutputStream(file));
      return file.position(0);
    } catch (IOException e) {
      IOUtils.closeQuietly(file);
      throw e instanceof InputException
          ? e
          : new InputException(
              origin.name(),
              "cannot copy the archive to a temporary file (" + e.getMessage() + ")",
              e);
    }
  }

  private static ZipFile openDirectory(FileChannel file, String name) throws InputException {
    try {
      return ZipFile.builder().setSeekableByteChannel(file).setIgnoreLocalFileHeader(true).get();
    } catch (IOException | RuntimeException e) {
      throw DecoderStream.explain(new IOException("its directory cannot be read", e), name, "zip");
    }
  }

  private static void readZip(InputStream in, String name, Set<Long> links, Members members)
      throws IOException {
    EndWatch source = new EndWatch(in);
    try (ZipArchiveInputStream zip = new ZipArchiveInputStream(source, "UTF-8", true, true)) {
      for (ZipArchiveEntry entry = ask(name, "zip", zip::getNextEntry); entry != null; ) {
        if (WORKBOOK_PART.matcher(entry.getName()).matches()) {
          throw new InputException(name, "is a workbook or a document; save it as CSV");
        } else if (entry.getGeneralPurposeBit().usesEncryption() || !zip.canReadEntryData(entry)) {
          throw new InputException(
              name, "is a zip archive that is encrypted or packed by a rare method; unpack it");
        }
        InputStream content = new DecoderStream(zip, name, "zip");
        CheckedInputStream summed = new CheckedInputStream(content, new CRC32());
        if (!entry.isDirectory() && !links.contains(entry.getLocalHeaderOffset())) {
          members.read(entry.getName(), summed);
        }
        summed.transferTo(OutputStream.nullOutputStream());
        // A member's checksum may come after it, so it is known only once the next is found.
        ZipArchiveEntry done = entry;
        source.ended = false;
        entry = ask(name, "zip", zip::getNextEntry);
        if (done.getCrc() != summed.getChecksum().getValue()) {
          throw new InputException(name, "the zip data is damaged (a checksum is wrong)");
        }
      }
      if (source.ended) {
        throw DecoderStream.explain(new EOFException(), name, "zip");
      }
    }
  }

  static void readSevenZip(InputStream in, Origin origin, Members members) throws IOException {
    String name = origin.name();
    try (FileChannel file = asFile(in, origin);
        SevenZFile archive =
            ask(name, "7z", () -> SevenZFile.builder().setSeekableByteChannel(file).get())) {
      InputStream content = new DecoderStream(contentOf(archive), name, "7z");
      for (SevenZArchiveEntry entry; (entry = ask(name, "7z", archive::getNextEntry)) != null; ) {
        // Unix keeps a file's mode in the upper half of the attributes.
        int type = (entry.getWindowsAttributes() >>> 16) & UnixStat.FILE_TYPE_FLAG;
        if (entry.hasStream() && type != UnixStat.LINK_FLAG) {
          members.read(Objects.requireNonNullElse(entry.getName(), ""), content);
        }
      }
    }
  }

  /** Returns the current member. The archive's own method searches all entries for each. */
  private static InputStream contentOf(SevenZFile archive) {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        return archive.read();
      }

      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        return archive.read(bytes, offset, length);
      }
    };
  }

  static void readTar(InputStream in, String name, Members members) throws IOException {
    InputStream buffered = new BufferedInputStream(in, BUFFER_BYTES);
    Tar tar = new Tar(buffered);
    for (TarArchiveEntry entry; (entry = ask(name, "tar", tar::getNextEntry)) != null; ) {
      if (!entry.isCheckSumOK()) {
        throw new InputException(name, "the tar data is damaged (a checksum is wrong)");
      } else if (!entry.isDirectory() && !entry.isSymbolicLink() && entry.getRealSize() > 0) {
        members.read(entry.getName(), new DecoderStream(tar, name, "tar"));
      }
    }
    if (!tar.sawEnd) {
      throw DecoderStream.explain(new EOFException(), name, "tar");
    }
    // Reading on also brings a decompressor to its checksum.
    for (int next; (next = buffered.read()) >= 0; ) {
      if (next != 0) {
        throw new InputException(name, "more follows the tar archive; give each as a file");
      }
    }
  }

  /** Makes a call to an archive's reader, and explains its failure. */
  private static <T> T ask(String name, String format, IOSupplier<T> call) throws InputException {
    try {
      return call.get();
    } catch (IOException | RuntimeException e) {
      throw DecoderStream.explain(e, name, format);
    }
  }

  /** Notes a read past the end, which the search for a member makes only in a cut archive. */
  private static final class EndWatch extends BufferedInputStream {
    boolean ended;

    EndWatch(InputStream in) {
      super(in, BUFFER_BYTES);
    }

    @Override
    public synchronized int read(byte[] bytes, int offset, int length) throws IOException {
      int read = super.read(bytes, offset, length);
      ended |= read < 0;
      return read;
    }
  }

  private static final class Tar extends TarArchiveInputStream {
    boolean sawEnd;

    Tar(InputStream in) {
      super(in, TarConstants.DEFAULT_RCDSIZE, "UTF-8");
    }

    @Override
    protected boolean isEOFRecord(byte @Nullable [] block) {
      boolean end = super.isEOFRecord(block);
      sawEnd |= end && block != null;
      return end;
    }
  }
}
