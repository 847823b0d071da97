package dev.bloomery.spark;

import dev.bloomery.internal.io.PartFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.apache.hadoop.fs.Abortable;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.util.Progressable;

/** The local disk under the scheme {@code lake}, so that it is reached only through Hadoop. */
public class Lake extends RawLocalFileSystem {
  static final AtomicInteger OPENED = new AtomicInteger();

  /** While this is set, no write gets past a file's header. */
  static volatile boolean full;

  /** The files that cannot be renamed. */
  static volatile Predicate<Path> stuck = path -> false;

  static volatile Runnable beforeCreate = () -> {};
  static volatile Runnable beforeLock = () -> {};

  /** Runs once a part's file is there. */
  static volatile Runnable afterPart = () -> {};

  @Override
  public URI getUri() {
    return URI.create("lake:///");
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    OPENED.incrementAndGet();
    return super.open(path, bufferSize);
  }

  @Override
  public FSDataOutputStream create(Path path, boolean overwrite) throws IOException {
    beforeCreate.run();
    Files.write(pathToFile(path).toPath(), new byte[0]);
    return new FSDataOutputStream(new Upload(pathToFile(path).toPath()), null);
  }

  @Override
  public FSDataOutputStream create(
      Path path,
      FsPermission mode,
      boolean overwrite,
      int buffer,
      short copies,
      long block,
      Progressable progress)
      throws IOException {
    FSDataOutputStream out = super.create(path, mode, overwrite, buffer, copies, block, progress);
    if (PartFolder.isOurs(path.getName())) {
      afterPart.run();
    }
    return out;
  }

  @Override
  public boolean createNewFile(Path path) throws IOException {
    beforeLock.run();
    return super.createNewFile(path);
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    return !stuck.test(from) && super.rename(from, to);
  }

  /** Like an object store: a file appears when it is closed, and nothing can be renamed. */
  public static final class Bucket extends Lake {
    @Override
    public URI getUri() {
      return URI.create("bucket:///");
    }

    @Override
    public boolean hasPathCapability(Path path, String capability) {
      return capability.equals(CommonPathCapabilities.ABORTABLE_STREAM);
    }

    @Override
    public FSDataOutputStream create(Path path, boolean overwrite) {
      return new FSDataOutputStream(new Upload(pathToFile(path).toPath()), null);
    }

    @Override
    public boolean rename(Path from, Path to) {
      return false;
    }
  }

  private static final class Upload extends OutputStream implements Abortable {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final java.nio.file.Path file;
    private boolean aborted;

    Upload(java.nio.file.Path file) {
      this.file = file;
    }

    @Override
    public void write(int one) throws IOException {
      write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] some, int offset, int length) throws IOException {
      if (full && bytes.size() > 0) {
        throw new IOException("the lake is full");
      }
      bytes.write(some, offset, length);
    }

    @Override
    public AbortableResult abort() {
      aborted = true;
      return null;
    }

    @Override
    public void close() throws IOException {
      if (!aborted) {
        Files.write(file, bytes.toByteArray());
      }
    }
  }
}
