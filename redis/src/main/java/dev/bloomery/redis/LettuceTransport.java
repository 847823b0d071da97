package dev.bloomery.redis;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.lettuce.core.RedisException;
import io.lettuce.core.RedisNoScriptException;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.ValueOutput;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

/**
 * Requests through Lettuce, which follows redirects and, after a disconnect, sends unanswered
 * commands again without a word. Each command therefore notes whether it was written twice.
 */
final class LettuceTransport implements Transport {
  private final StatefulConnection<byte[], byte[]> connection;

  @SuppressWarnings("unchecked") // Commands carry their own codec, so the connection's is not used.
  LettuceTransport(StatefulConnection<?, ?> connection) {
    this.connection = (StatefulConnection<byte[], byte[]>) Objects.requireNonNull(connection);
  }

  private static final class Pending extends AsyncCommand<byte[], byte[], byte[]> {
    private volatile boolean written;
    private volatile boolean resent;

    Pending(CommandType type, CommandArgs<byte[], byte[]> arguments) {
      super(new Command<>(type, new ValueOutput<>(ByteArrayCodec.INSTANCE), arguments));
    }

    @Override
    public void encode(ByteBuf wire) {
      resent = written;
      written = true;
      super.encode(wire);
    }
  }

  @Override
  public List<Reply> send(List<? extends Request> requests) {
    List<Pending> commands = new ArrayList<>(requests.size());
    requests.forEach(request -> commands.add(commandFor(request)));
    try {
      // Dispatched together, the commands share one flush.
      connection.dispatch(commands);
      List<Reply> replies = new ArrayList<>(requests.size());
      for (int i = 0; i < requests.size(); i++) {
        replies.add(replyTo(requests.get(i), commands.get(i)));
      }
      return replies;
    } catch (RedisException | CancellationException failure) {
      throw RedisFilterException.ofClient(failure);
    } finally {
      // After a failure, the rest must not wait in Lettuce's queue for the server to come back.
      commands.stream().filter(command -> !command.isDone()).forEach(Pending::cancel);
    }
  }

  private Reply replyTo(Request request, Pending command) {
    try {
      return new Reply(await(command), command.resent);
    } catch (RedisNoScriptException unknown) {
      Run run = (Run) request;
      Pending whole = scriptCommand(CommandType.EVAL, run.script().source(), run);
      connection.dispatch(whole);
      return new Reply(await(whole), true);
    }
  }

  private byte[] await(Pending command) {
    Duration timeout = connection.getTimeout();
    try {
      return timeout.isZero() ? command.get() : command.get(timeout.toNanos(), NANOSECONDS);
    } catch (ExecutionException failure) {
      if (failure.getCause() instanceof RedisException refusal) {
        throw refusal;
      }
      throw RedisFilterException.ofClient(failure);
    } catch (TimeoutException silence) {
      command.cancel();
      throw new RedisFilterException(
          "Redis did not answer within " + timeout.toMillis() + " ms", silence);
    } catch (InterruptedException interrupt) {
      throw RedisFilterException.ofInterrupt(interrupt);
    }
  }

  private static Pending commandFor(Request request) {
    if (request instanceof Read read) {
      return new Pending(
          CommandType.GETRANGE, arguments().addKey(read.key()).add(read.first()).add(read.last()));
    }
    Run run = (Run) request;
    return scriptCommand(CommandType.EVALSHA, run.script().digest(), run);
  }

  private static Pending scriptCommand(CommandType type, byte[] script, Run run) {
    CommandArgs<byte[], byte[]> arguments = arguments().add(script).add(1).addKey(run.key());
    run.arguments().forEach(arguments::add);
    return new Pending(type, arguments);
  }

  private static CommandArgs<byte[], byte[]> arguments() {
    return new CommandArgs<>(ByteArrayCodec.INSTANCE);
  }
}
