package dev.bloomery.cli.input;

import static dev.bloomery.cli.input.Reading.compress;
import static dev.bloomery.cli.input.Reading.latin1;
import static dev.bloomery.cli.input.Reading.trickle;
import static dev.bloomery.cli.input.Reading.with;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bloomery.cli.input.source.Compression;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;
import org.apache.commons.compress.archivers.zip.UnixStat;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchivesTest {
  @ParameterizedTest
  @ValueSource(strings = {"zip", "tar", "tar.gz"})
  void eachMemberIsATextOfItsOwn(String format) throws IOException {
    String packed = new String(compress(Compression.XZ, "name,id\ncy,3\n"), ISO_8859_1);
    byte[] archive =
        archive(
            format,
            "d/",
            "",
            "d/1.csv",
            "id,name\n1,ann",
            "d/._1.csv",
            "\0\5\26\7\0\2\0\0",
            "2.csv",
            "name\nbob\n",
            "3.csv.xz",
            packed);
    assertThat(with("--column=name").of(archive).keys()).containsExactly("ann", "bob", "cy");
    assertThat(with("--column=name").of(trickle(archive, 7)).keys()).hasSize(3);
    assertThatThrownBy(with("--column=id").of(archive)::keys)
        .hasMessageStartingWith("standard input/2.csv: no column");
  }

  @ParameterizedTest
  @ValueSource(strings = {"zip", "tar", "tar.gz"})
  void macMetadataIsKnownByItsContentAsWellAsItsName(String format) throws IOException {
    byte[] archive =
        archive(
            format,
            "._list",
            "ann\n",
            "__MACOSX/._list",
            "\0\5\26\7\0\2\0\0Mac OS X\n",
            "__MACOSX/notes",
            "bob\n",
            ".DS_Store",
            "\0\0\0\1Bud1\n",
            "d/.DS_Store",
            "cy\n");
    assertThat(with().of(archive).keys()).containsExactly("ann", "bob", "cy");
    assertThat(with().of(trickle(archive, 3)).keys()).containsExactly("ann", "bob", "cy");
  }

  @ParameterizedTest
  @ValueSource(strings = {"zip", "tar", "tar.gz"})
  void aCutIsAnErrorEvenBetweenMembers(String format) throws IOException {
    byte[] whole = archive(format, "1", "alpha\n", "2", "beta\n");
    boolean tar = format.equals("tar");
    // All of a zip archive's members are whole once its directory starts, as a tar's at its zeros.
    int last = tar ? 5 * 512 : whole.length - (format.equals("zip") ? 32 : 0);
    Reading reading = with();
    for (int length = tar ? 288 : 4; length < last; length += tar ? 32 : 1) {
      assertThatThrownBy(reading.of(Arrays.copyOf(whole, length))::keys, "%s bytes", length)
          .hasMessageContaining("cut off");
    }
  }

  @Test
  void aLinkIsNoText(@TempDir Path folder) throws IOException {
    Path zipFile = folder.resolve("zip");
    Path tarFile = folder.resolve("tar");
    try (ZipArchiveOutputStream zip = new ZipArchiveOutputStream(zipFile);
        TarArchiveOutputStream tar = new TarArchiveOutputStream(Files.newOutputStream(tarFile))) {
      for (String name : List.of("first", "link", "last")) {
        boolean link = name.equals("link");
        ZipArchiveEntry zipped = new ZipArchiveEntry(name);
        zipped.setUnixMode(link ? UnixStat.LINK_FLAG : UnixStat.FILE_FLAG);
        zip.putArchiveEntry(zipped);
        zip.write(latin1(name));
        zip.closeArchiveEntry();
        TarArchiveEntry tarred =
            new TarArchiveEntry(name, link ? TarConstants.LF_SYMLINK : TarConstants.LF_NORMAL);
        tarred.setSize(name.length());
        tar.putArchiveEntry(tarred);
        tar.write(latin1(name));
        tar.closeArchiveEntry();
      }
    }
    for (Path file : List.of(zipFile, tarFile)) {
      byte[] bytes = Files.readAllBytes(file);
      assertThat(with(file).keys()).containsExactly("first", "last");
      assertThat(with().of(bytes).keys()).containsExactly("first", "last");
      assertThat(with().of(archive("zip", "inner", new String(bytes, ISO_8859_1))).keys())
          .containsExactly("first", "last");
    }
  }

  /** 7-Zip packed a folder with two texts, an empty file and a link. */
  @Test
  void aSevenZipArchiveIsReadAndDamageIsAnError(@TempDir Path folder) throws IOException {
    byte[] bytes =
        Base64.getMimeDecoder()
            .decode(
                """
                N3q8ryccAASGP4TgcgAAAAAAAAAhAAAAAAAAAC2voO4BAApmaXJzdGFsYXN0CgAAAIEzB64Pzt0HYQkq
                rtOqhSYoGKffAUXKNdOQ+Ka84NA2RCqc1kQtzhoh5FzbBb8/Vfe4dNyOXRdVyNQAO8seEgNyts+lW+/V
                XQKWcUIHGhpzMZmiX72gep0STjTWRBgAAAAXBg8BCWMABwsBAAEjAwEBBV0AEAAADICSCgGkpc8yAAA=
                """);
    assertThat(with(Files.write(folder.resolve("a"), bytes)).keys())
        .containsExactly("first", "last");
    assertThat(with().of(trickle(bytes, 1)).keys()).containsExactly("first", "last");
    assertThatThrownBy(with().of(Arrays.copyOf(bytes, bytes.length - 1))::keys)
        .hasMessageContaining("7z data is cut off");
    String damaged = new String(bytes, ISO_8859_1).replace("first", "frost");
    assertThatThrownBy(with().of(latin1(damaged))::keys).hasMessageContaining("damaged");
  }

  @Test
  void zipArchivesInARowAreRefused() throws IOException {
    String zip = new String(archive("zip", "1", "alpha\n"), ISO_8859_1);
    assertThatThrownBy(with().of(latin1(zip + zip))::keys).hasMessageContaining("several zip");
  }

  @Test
  void damageInAZipMemberIsAnError() throws IOException {
    String zip = new String(archive("zip", "1", "alpha\n"), ISO_8859_1);
    assertThatThrownBy(with().of(latin1(zip.replace("alpha", "alphx")))::keys)
        .hasMessageContaining("checksum");
  }

  @Test
  void aSecondTarIsNotIgnored() throws IOException {
    String tar = new String(archive("tar", "1", "alpha\n"), ISO_8859_1);
    assertThatThrownBy(with().of(latin1(tar + tar))::keys).hasMessageContaining("more follows");
  }

  @Test
  void aWorkbookIsRefused() throws IOException {
    assertThatThrownBy(with().of(archive("zip", "[Content_Types].xml", "<Types/>"))::keys)
        .hasMessageContaining("workbook");
  }

  @Test
  void layersHaveALimit() throws IOException {
    byte[] nested = latin1("a\n");
    for (int i = 0; i < 5; i++) {
      assertThat(with().of(nested).keys()).containsExactly("a");
      nested = archive("zip", "inner", new String(nested, ISO_8859_1));
    }
    assertThatThrownBy(with().of(nested)::keys).hasMessageContaining("more than 4 times");
  }

  /** Packs names and contents, which alternate. */
  private static byte[] archive(String format, String... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    if (format.equals("zip")) {
      try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
        zip.setLevel(Deflater.NO_COMPRESSION);
        for (int i = 0; i < members.length; i += 2) {
          zip.putNextEntry(new ZipEntry(members[i]));
          zip.write(latin1(members[i + 1]));
        }
      }
      return bytes.toByteArray();
    }
    OutputStream out = format.equals("tar") ? bytes : Compression.GZIP.compress(bytes);
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(out)) {
      for (int i = 0; i < members.length; i += 2) {
        TarArchiveEntry entry = new TarArchiveEntry(members[i]);
        entry.setSize(members[i + 1].length());
        tar.putArchiveEntry(entry);
        tar.write(latin1(members[i + 1]));
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }
}
