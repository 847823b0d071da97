package dev.bloomery.redis.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Relays to a server, and on request cuts a connection between a script's run and its reply. */
public final class LossyProxy implements AutoCloseable {
  private final RedisServer server;
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final AtomicReference<Runnable> armed = new AtomicReference<>();
  private final AtomicInteger lost = new AtomicInteger();

  public LossyProxy(RedisServer server) throws IOException {
    this.server = server;
    inBackground(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** Loses the reply to the next script, and runs an action before the client can notice. */
  public void loseNextReply(Runnable meanwhile) {
    armed.set(meanwhile);
  }

  public int repliesLost() {
    return lost.get();
  }

  private void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      if (listener.isClosed()) {
        // A blocked accept can still take a connection just after the listener was closed.
        client.close();
        return;
      }
      Socket upstream = new Socket(InetAddress.getLoopbackAddress(), server.port());
      AtomicReference<Runnable> doom = new AtomicReference<>();
      inBackground(() -> relay(client, upstream, chunk -> passRequest(chunk, doom)));
      inBackground(() -> relay(upstream, client, chunk -> passReply(doom)));
    }
  }

  private boolean passRequest(String chunk, AtomicReference<Runnable> doom) {
    if (doom.get() == null && chunk.contains("EVAL")) {
      doom.set(armed.getAndSet(null));
    }
    return true;
  }

  private boolean passReply(AtomicReference<Runnable> doom) {
    Runnable meanwhile = doom.get();
    if (meanwhile != null) {
      lost.incrementAndGet();
      meanwhile.run();
    }
    return meanwhile == null;
  }

  private static void relay(Socket from, Socket to, Predicate<String> pass) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      int count = from.getInputStream().read(buffer);
      while (count > 0 && pass.test(new String(buffer, 0, count, ISO_8859_1))) {
        to.getOutputStream().write(buffer, 0, count);
        count = from.getInputStream().read(buffer);
      }
    }
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void inBackground(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException closed) {
                // A closed socket is how each of these threads ends.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  /** Refuses new connections. */
  @Override
  public void close() {
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
