package dev.bloomery.redis.internal.client;

import dev.bloomery.redis.internal.wire.Bytes;
import dev.bloomery.redis.internal.wire.Request;
import dev.bloomery.redis.internal.wire.Request.Read;
import dev.bloomery.redis.internal.wire.Request.Run;
import dev.bloomery.redis.internal.wire.Request.Wait;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * A request as Lettuce takes it. After a disconnect, Lettuce sends unanswered commands again
 * without a word. So this one encodes itself anew each time, and a resent script knows its age.
 */
final class LettuceCommand extends AsyncCommand<byte[], byte[], byte[]> {
  private static final short LINE_END = '\r' << 8 | '\n';
  private static final byte[] ONE_KEY = Bytes.decimal(1);

  final Request request;

  LettuceCommand(Request request) {
    super(new Command<>(typeOf(request), new StringOrNumber(), routeTo(request.key)));
    this.request = request;
  }

  private static CommandType typeOf(Request request) {
    if (request instanceof Run run) {
      return run.withSource ? CommandType.EVAL : CommandType.EVALSHA;
    }
    return request instanceof Read ? CommandType.GETRANGE : CommandType.WAIT;
  }

  @Override
  public void encode(ByteBuf wire) {
    List<byte[]> words = words();
    putLength(wire, '*', 1 + words.size());
    put(wire, typeOf(request).getBytes());
    words.forEach(word -> put(wire, word));
  }

  private List<byte[]> words() {
    if (request instanceof Run run) {
      byte[] script = run.withSource ? run.script.source() : run.script.digest();
      List<byte[]> words = new ArrayList<>(List.of(script, ONE_KEY, run.key));
      words.addAll(run.argumentsToSend());
      return words;
    }
    request.noteSend();
    if (request instanceof Read read) {
      return List.of(read.key, Bytes.decimal(read.first), Bytes.decimal(read.last));
    }
    Wait wait = (Wait) request;
    return List.of(Bytes.decimal(wait.replicas), Bytes.decimal(wait.timeoutMillis));
  }

  private static void put(ByteBuf wire, byte[] word) {
    putLength(wire, '$', word.length);
    wire.writeBytes(word).writeShort(LINE_END);
  }

  private static void putLength(ByteBuf wire, char marker, int length) {
    wire.writeByte(marker).writeBytes(Bytes.decimal(length)).writeShort(LINE_END);
  }

  /** Returns arguments that are never sent, but tell a cluster connection where to send. */
  private static CommandArgs<byte[], byte[]> routeTo(byte[] key) {
    return new CommandArgs<>(ByteArrayCodec.INSTANCE).addKey(key);
  }

  private static final class StringOrNumber extends CommandOutput<byte[], byte[], byte[]> {
    StringOrNumber() {
      super(ByteArrayCodec.INSTANCE, Bytes.NONE);
    }

    @Override
    public void set(ByteBuffer bytes) {
      output = codec.decodeValue(bytes);
    }

    @Override
    public void set(long number) {
      output = Bytes.decimal(number);
    }
  }
}
