package dev.bloomery.redis.internal.layout;

import dev.bloomery.FilterKind;
import dev.bloomery.Keys;
import dev.bloomery.Metadata;
import dev.bloomery.bloom.BloomPlan;
import dev.bloomery.internal.format.Header;
import dev.bloomery.internal.format.Spec;
import dev.bloomery.redis.internal.wire.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * One set of contents under a filter's name. A rebuild or a replacement makes another.
 *
 * @param id random; its first stage starts out with the same
 * @param rebuilt whether it comes from a rebuild, and so takes the filter's adds while it fills
 * @param pending whether its last stage is still being allocated, and so holds no key
 * @param horizon when a timed window's shards expire, in milliseconds since 1970; otherwise 0
 */
public record Generation(
    long id,
    boolean rebuilt,
    Spec<?> spec,
    KindLayout layout,
    List<Stage> stages,
    boolean pending,
    long horizon) {

  private static final int FIXED_BYTES = 13;
  private static final int STATE_BYTES = 9;
  private static final int STAGE_BYTES = 16;

  /** Describes a new generation. */
  public static Generation of(Contents contents, boolean rebuilt, int segmentLimit) {
    KindLayout layout = contents.layout();
    List<Stage> stages =
        layout.plans().stream()
            .map(plan -> Stage.of(plan, layout.cellBytes(), segmentLimit))
            .toList();
    return new Generation(stages.get(0).id(), rebuilt, contents.spec(), layout, stages, false, 0);
  }

  static Generation read(InputStream in, int version) throws IOException {
    ByteBuffer fixed = Bytes.view(in.readNBytes(FIXED_BYTES));
    long id = fixed.getLong();
    boolean rebuilt = fixed.get() != 0;
    int segmentsPerShard = fixed.getInt();
    Contents contents = Contents.of(Header.read(in));
    KindLayout layout = contents.layout();
    if (version == 1) {
      Stage only =
          new Stage(
              id, layout.plans().get(0), layout.cellBytes(), segmentsPerShard, Stage.FULL_LOG);
      return new Generation(id, rebuilt, contents.spec(), layout, List.of(only), false, 0);
    }
    ByteBuffer rest = Bytes.view(in.readNBytes(STATE_BYTES + STAGE_BYTES * layout.plans().size()));
    boolean pending = rest.get() != 0;
    long horizon = rest.getLong();
    List<Stage> stages = new ArrayList<>();
    for (BloomPlan plan : layout.plans()) {
      stages.add(new Stage(rest.getLong(), plan, layout.cellBytes(), rest.getInt(), rest.getInt()));
    }
    return new Generation(id, rebuilt, contents.spec(), layout, stages, pending, horizon);
  }

  byte[] encode(int version) {
    byte[] header = Header.encode(spec, layout.shape(stages.size()), 0);
    int length = FIXED_BYTES + header.length + STATE_BYTES + STAGE_BYTES * stages.size();
    ByteBuffer out = Bytes.view(new byte[length]).putLong(id).put(Bytes.flag(rebuilt));
    out.putInt(version == 1 ? first().segmentsPerShard() : 0).put(header);
    if (version > 1) {
      out.put(Bytes.flag(pending)).putLong(horizon);
      for (Stage stage : stages) {
        out.putLong(stage.id()).putInt(stage.segmentsPerShard()).putInt(stage.logRecords());
      }
    }
    return Bytes.written(out);
  }

  boolean fitsLayoutOne() {
    return layout.kind() == FilterKind.BLOOM && first().logRecords() == Stage.FULL_LOG;
  }

  public Stage first() {
    return stages.get(0);
  }

  public Stage last() {
    return stages.get(stages.size() - 1);
  }

  /** Returns the stages that may hold keys. */
  public List<Stage> ready() {
    return pending ? stages.subList(0, stages.size() - 1) : stages;
  }

  /** Returns a scalable generation with another stage pending. */
  public Generation grown(int segmentLimit) {
    KindLayout longer = layout.grown();
    List<Stage> all = new ArrayList<>(stages);
    BloomPlan plan = longer.plans().get(stages.size());
    all.add(Stage.of(plan, longer.cellBytes(), segmentLimit));
    return new Generation(id, rebuilt, spec, longer, all, true, horizon);
  }

  /** Returns a timed window with a pending stage in place of the one that expired. */
  public Generation revived(long newHorizon) {
    List<Stage> fresh = List.of(first().withId(Bytes.randomId()));
    return new Generation(id, rebuilt, spec, layout, fresh, true, newHorizon);
  }

  /** Returns the generation with no stage pending. */
  public Generation readyUntil(long newHorizon) {
    return new Generation(id, rebuilt, spec, layout, stages, false, newHorizon);
  }

  Generation withMetadata(Metadata metadata) {
    Spec<?> changed = new Contents(spec.keys(), layout, metadata).spec();
    return new Generation(id, rebuilt, changed, layout, stages, pending, horizon);
  }

  /** Returns whether the same shards answer for both. */
  public boolean hasStagesOf(Generation other) {
    return id == other.id && last().id() == other.last().id() && pending == other.pending;
  }

  /** Returns whether a handle on this one can go on with the other. */
  public boolean servesLike(Generation other) {
    Keys<?> theirs = other.spec.keys();
    return layout.kind() == other.layout.kind()
        && spec.keys().id().equals(theirs.id())
        && spec.keys().seed() == theirs.seed();
  }

  /** Returns whether a Bloom filter's bits mean what this generation's do. */
  public boolean matches(Keys<?> keys, BloomPlan plan) {
    return spec.matches(specOf(keys, plan), first().shape(), Stage.shapeOf(plan));
  }

  /** Refuses a Bloom filter that does not match, and names the difference. */
  public void checkMatches(Keys<?> keys, BloomPlan plan) {
    spec.checkMatches(specOf(keys, plan), first().shape(), Stage.shapeOf(plan));
  }

  private static Spec<?> specOf(Keys<?> keys, BloomPlan plan) {
    return new Spec<>(FilterKind.BLOOM, keys, plan.capacity(), plan.rate());
  }

  public Contents contents() {
    return new Contents(spec.keys(), layout, spec.metadata());
  }
}
