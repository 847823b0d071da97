package dev.bloomery.growing;

import dev.bloomery.FilterFormatException;
import dev.bloomery.internal.format.Damage;
import dev.bloomery.internal.format.FileImage;
import dev.bloomery.internal.format.Payload;
import dev.bloomery.internal.format.PayloadWriter;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.internal.math.Limits;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writes a growing filter's payload, and reads it onto the heap without trusting any of it. */
final class GrowingFile {
  private GrowingFile() {}

  static FileImage image(
      Spec<?> spec, GrowingShape shape, Directory pages, SortedMap<Prefix, Long> overflow) {
    long bytes = shape.payloadWords() * Long.BYTES;
    return new FileImage(spec, shape.numbers(), bytes, out -> write(out, pages, overflow));
  }

  private static void write(PayloadWriter out, Directory pages, SortedMap<Prefix, Long> overflow)
      throws IOException {
    long start = pages.count();
    for (int place = 0; place < pages.count(); place++) {
      out.putLong(start);
      start += pages.get(place).length;
    }
    for (int place = 0; place < pages.count(); place++) {
      out.putLongs(pages.get(place));
    }
    for (Map.Entry<Prefix, Long> copies : overflow.entrySet()) {
      out.putLong(copies.getKey().bits());
      out.putLong(copies.getKey().length());
      out.putLong(copies.getValue());
    }
  }

  static GrowingTable read(GrowingShape shape, Payload payload) throws IOException {
    payload.checkClaim(shape.payloadWords(), Long.BYTES, Long.MAX_VALUE);
    long[] starts = payload.getLongs(shape.pages());
    Directory pages = new Directory();
    Quotas quotas = shape.quotas().holding();
    long slots = 0;
    for (int place = 0; place < starts.length; place++) {
      long start = starts.length + pages.words();
      long end = place + 1 < starts.length ? starts[place + 1] : starts.length + shape.pageWords();
      if (starts[place] != start || end - start > Character.MAX_VALUE) {
        throw badPage(place);
      }
      long[] page = payload.getLongs(end - start);
      long[] entries = entriesOf(page, place);
      count(entries, Directory.depthOf(Directory.nodeAt(place, starts.length)), quotas, place);
      slots += entries.length;
      pages.append(page);
    }
    if (slots != shape.slots() || !Arrays.equals(quotas.held(), shape.quotas().held())) {
      throw Damage.of("its pages hold other prefixes than its header counts");
    }
    return new GrowingTable(
        pages, quotas, readOverflow(shape, payload, pages), slots, shape.removable());
  }

  static FilterFormatException badPage(int place) {
    return Damage.of("page " + place + " contradicts itself");
  }

  /** Accepts a page only if it is, bit for bit, what its entries are encoded as, and then zeros. */
  private static long[] entriesOf(long[] page, int place) throws FilterFormatException {
    try {
      int width = Page.width(page[0]);
      if (width >= 1
          && width <= Page.MAX_WIDTH
          && Integer.compareUnsigned(Page.size(page), Page.MAX_ENTRIES) <= 0) {
        long[] entries = Page.decode(page);
        long[] encoded = Arrays.copyOf(Page.encode(entries, width), page.length);
        if (Arrays.equals(page, encoded) && Page.start(page, Page.GROUPS) < page.length) {
          return entries;
        }
      }
    } catch (IndexOutOfBoundsException leadsOutside) {
      throw badPage(place);
    }
    throw badPage(place);
  }

  /** Checks the order of a page's entries, and counts the distinct ones against the quotas. */
  private static void count(long[] entries, int depth, Quotas quotas, int place)
      throws FilterFormatException {
    long previous = 0;
    int copies = 0;
    for (long entry : entries) {
      copies = entry == previous ? copies + 1 : 1;
      if (Long.compareUnsigned(entry, previous) < 0
          || Page.widthFor(entry) < 1
          || copies > GrowingTable.SLOT_COPIES) {
        throw badPage(place);
      } else if (copies == 1) {
        quotas.add(depth + Page.lengthOf(entry), 1);
      }
      previous = entry;
    }
  }

  private static SortedMap<Prefix, Long> readOverflow(
      GrowingShape shape, Payload payload, Directory pages) throws IOException {
    SortedMap<Prefix, Long> overflow = new TreeMap<>();
    long room = Long.MAX_VALUE / 2;
    for (int i = 0; i < shape.overflowing(); i++) {
      long bits = payload.getLong();
      long length = Limits.checkRange("length", payload.getLong(), shape.quotas().shortest(), 64);
      long copies = Limits.checkRange("copies", payload.getLong(), 1, room);
      Prefix prefix = new Prefix(bits, (int) length);
      if (!fillsItsSlots(prefix, pages) || (i > 0 && overflow.lastKey().compareTo(prefix) >= 0)) {
        throw Damage.of("it counts copies of a prefix that its pages do not hold");
      }
      overflow.put(prefix, copies);
      room -= copies;
    }
    return overflow;
  }

  private static boolean fillsItsSlots(Prefix prefix, Directory pages) {
    int node = Directory.nodeOf(prefix.bits(), pages.count());
    long[] page = pages.get(Directory.placeOf(node));
    long entry = prefix.entryAt(node);
    Bucket bucket = new Bucket();
    bucket.seek(page, entry);
    return Prefix.of(node, entry).equals(prefix)
        && Page.widthFor(entry) <= Page.width(page[0])
        && bucket.copiesOf(page, entry) == GrowingTable.SLOT_COPIES;
  }
}
