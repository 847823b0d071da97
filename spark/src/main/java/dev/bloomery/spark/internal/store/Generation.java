package dev.bloomery.spark.internal.store;

import dev.bloomery.internal.format.PartIndex;
import dev.bloomery.internal.format.PartIndex.Part;
import dev.bloomery.internal.io.PartFolder;
import java.io.IOException;
import java.io.Serializable;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * The folder that the parts of one new filter are written to. Every attempt of a task writes a file
 * of its own, and no reader sees any of them until an index that lists it is committed.
 */
public final class Generation implements Serializable {
  private static final SecureRandom NAMES = new SecureRandom();

  private final long id = NAMES.nextLong();
  private final String folder;
  private final short mode;
  private final Storage storage;

  Generation(HadoopPath index, FsPermission mode, Storage storage) throws IOException {
    this.folder = new Path(index.parts(), PartFolder.nameOf(id)).toString();
    this.mode = mode.toShort();
    this.storage = storage;
    if (!index.files().mkdirs(new Path(folder))) {
      throw new IOException("cannot make the folder " + folder);
    }
  }

  /** Returns what the folder is named after. */
  public long id() {
    return id;
  }

  /** Returns false on an executor that does not share the driver's disk, or may not write to it. */
  public boolean isWritable() throws IOException {
    return place().local().map(java.nio.file.Files::isWritable).orElse(true);
  }

  /** Writes some stretches of the payload as one part. */
  public Part write(List<byte[]> stretches) throws IOException {
    Part part = new Part(NAMES.nextLong(), stretches.stream().mapToLong(some -> some.length).sum());
    HadoopPath file = storage.find(folder + "/" + PartFolder.nameOf(part.id()));
    try (FSDataOutputStream out = file.create(new FsPermission(mode))) {
      for (byte[] stretch : stretches) {
        out.write(stretch);
      }
      if (out.hasCapability(StreamCapabilities.HSYNC)) {
        out.hsync();
      }
    }
    return part;
  }

  /** Checks that an index's parts are all here, and deletes those of other attempts. */
  void settle(PartIndex index) throws IOException {
    HadoopPath place = place();
    Map<String, FileStatus> files = new HashMap<>();
    for (FileStatus file : place.files().listStatus(place.path())) {
      files.put(file.getPath().getName(), file);
    }
    for (Part part : index.parts()) {
      FileStatus file = files.remove(PartFolder.nameOf(part.id()));
      if (file == null || file.getLen() != part.bytes()) {
        throw new IOException("a part in " + folder + " is missing or cut off; nothing was saved");
      }
    }
    for (FileStatus unlisted : files.values()) {
      place.files().delete(unlisted.getPath(), false);
    }
  }

  private HadoopPath place() throws IOException {
    return storage.find(folder);
  }
}
