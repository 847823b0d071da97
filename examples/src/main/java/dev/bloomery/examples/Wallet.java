package dev.bloomery.examples;

import dev.bloomery.Keys;
import dev.bloomery.compat.Bip158Filter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A light wallet reads each block's BIP158 filter, to learn which blocks it must download. */
final class Wallet {
  /** What a node serves for a block, as Bitcoin Core's {@code getblockfilter} does. */
  record BlockFilter(String blockHash, String hex) {}

  private static final HexFormat HEX = HexFormat.of();

  private final Random random = new Random(1);
  private final List<byte[]> scripts = newScripts(20);

  /** Returns the heights of the blocks that may concern this wallet. No node learns its scripts. */
  List<Integer> blocksToDownload(List<BlockFilter> chain) throws IOException {
    List<Integer> heights = new ArrayList<>();
    for (int height = 0; height < chain.size(); height++) {
      BlockFilter block = chain.get(height);
      ByteArrayInputStream bytes = new ByteArrayInputStream(HEX.parseHex(block.hex()));
      if (Bip158Filter.load(bytes, Keys.BYTES, block.blockHash()).mightContainAny(scripts)) {
        heights.add(height);
      }
    }
    return heights;
  }

  /** Plays the node: makes up a chain that pays this wallet at some heights. */
  List<BlockFilter> sampleChain(int blocks, List<Integer> paidAt) throws IOException {
    List<BlockFilter> chain = new ArrayList<>();
    for (int height = 0; height < blocks; height++) {
      List<byte[]> outputs = new ArrayList<>(newScripts(200));
      if (paidAt.contains(height)) {
        outputs.add(scripts.get(height % scripts.size()));
      }
      String hash = randomHex(32);
      ByteArrayOutputStream filter = new ByteArrayOutputStream();
      Bip158Filter.create(Keys.BYTES, outputs, hash).save(filter);
      chain.add(new BlockFilter(hash, HEX.formatHex(filter.toByteArray())));
    }
    return chain;
  }

  /** Makes scripts that pay to a witness public-key hash. */
  private List<byte[]> newScripts(int count) {
    return Stream.generate(() -> HEX.parseHex("0014" + randomHex(20))).limit(count).toList();
  }

  private String randomHex(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return HEX.formatHex(bytes);
  }

  public static void main(String[] args) throws IOException {
    Wallet wallet = new Wallet();
    List<BlockFilter> chain = wallet.sampleChain(500, List.of(17, 230, 411));
    System.out.println("Of 500 blocks, download " + wallet.blocksToDownload(chain));
  }
}
