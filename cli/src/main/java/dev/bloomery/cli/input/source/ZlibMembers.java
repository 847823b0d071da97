package dev.bloomery.cli.input.source;

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/**
 * Zlib streams one after another, as Hadoop's parts are once merged. The JDK stops at the first.
 */
final class ZlibMembers extends InflaterInputStream {
  ZlibMembers(InputStream in, int bufferBytes) {
    super(in, new Inflater(), bufferBytes);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int read;
    do {
      read = super.read(bytes, offset, length);
    } while (read < 0 && findMember());
    return read;
  }

  private boolean findMember() throws IOException {
    if (inf.needsDictionary()) {
      throw new ZipException("it needs a preset dictionary");
    }
    int unread = inf.getRemaining();
    if (unread == 0) {
      len = in.read(buf);
      unread = len;
    }
    if (unread > 0) {
      inf.reset();
      inf.setInput(buf, len - unread, unread);
    }
    return unread > 0;
  }

  @Override
  public void close() throws IOException {
    inf.end();
    super.close();
  }
}
