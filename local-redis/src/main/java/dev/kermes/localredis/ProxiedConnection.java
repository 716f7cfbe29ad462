package dev.kermes.localredis;

import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One client's connection through a proxy.
 *
 * <p>Requests pass straight on. Replies are stamped as they arrive and released by another thread
 * when they are due, so a delay shifts the stream in time without slowing it.
 */
final class ProxiedConnection {
  private static final int CHUNK_BYTES = 32 * 1024;
  private static final int CHUNKS_HELD = 1024;
  private static final long RECHECK_NANOS = 20_000_000;

  /** Bytes for the client; after the last chunk, the connection is closed. */
  private record Chunk(ByteBuffer bytes, long arrivedNanos, boolean last) {}

  private final Socket client;
  private final Socket server = new Socket();
  private final ProxyFaults faults;
  private final BlockingQueue<Chunk> replies = new ArrayBlockingQueue<>(CHUNKS_HELD);
  private final Object cutting = new Object();
  private volatile ProxyFaults.@Nullable Cut cut;
  private volatile boolean dead;
  private volatile boolean lostReply;

  ProxiedConnection(Socket client, ProxyFaults faults) {
    this.client = client;
    this.faults = faults;
  }

  /** Carries the connection on the calling thread until the client or the proxy closes it. */
  void run(int serverPort) {
    try {
      if (!dead) {
        client.setTcpNoDelay(true);
        server.setTcpNoDelay(true);
        server.connect(LoopbackPorts.address(serverPort));
        DaemonThreads.start("proxy-replies", this::readReplies);
        DaemonThreads.start("proxy-release", this::releaseReplies);
      }
      forwardRequests();
    } catch (IOException ended) {
      // Either side may hang up at any time.
    } finally {
      close();
    }
  }

  void blackhole() {
    dead = true;
  }

  /** Later replies would be taken for the lost ones, which no real network can cause. */
  void closeIfRepliesWereLost() {
    if (lostReply && !dead) {
      close();
    }
  }

  void close() {
    try (client;
        server) {
      replies.clear();
    } catch (IOException alreadyBroken) {
      // Nothing is left to release.
    }
  }

  private void forwardRequests() throws IOException {
    byte[] buffer = new byte[CHUNK_BYTES];
    for (int n; (n = client.getInputStream().read(buffer)) > 0; ) {
      if (dead) {
        continue;
      }
      ProxyFaults.Cut taken = cut == null ? faults.takeCutFor(buffer, n) : null;
      if (taken == null) {
        server.getOutputStream().write(buffer, 0, n);
      } else {
        // An earlier request's reply must not set off the cut before this one has left.
        synchronized (cutting) {
          cut = taken;
          server.getOutputStream().write(buffer, 0, n);
        }
      }
    }
  }

  private void readReplies() {
    byte[] buffer = new byte[CHUNK_BYTES];
    int lastBytes = 0;
    try {
      for (int n; (n = server.getInputStream().read(buffer)) > 0; ) {
        ProxyFaults.Cut due = cut;
        if (due != null) {
          synchronized (cutting) {
            lastBytes = due.midReply() ? n / 2 : 0;
            faults.cuts.incrementAndGet();
            due.beforeCutting().run();
          }
          break;
        }
        if (lostReply || faults.droppingReplies) {
          lostReply = true;
          if (!faults.droppingReplies) {
            closeIfRepliesWereLost();
          }
        } else {
          hold(buffer, n, false);
        }
      }
    } catch (IOException ended) {
      // The client learns of it after the replies that are still held.
    }
    hold(buffer, lastBytes, true);
  }

  private void hold(byte[] buffer, int length, boolean last) {
    Chunk chunk =
        new Chunk(ByteBuffer.wrap(Arrays.copyOf(buffer, length)), System.nanoTime(), last);
    while (!replies.offer(chunk) && !client.isClosed()) {
      LockSupport.parkNanos(100_000);
    }
  }

  private void releaseReplies() {
    try {
      while (!client.isClosed()) {
        Chunk chunk = replies.poll(1, TimeUnit.SECONDS);
        if (chunk != null && awaitDue(chunk)) {
          client.getOutputStream().write(chunk.bytes().array());
          LockSupport.parkNanos(chunk.bytes().capacity() * faults.replyNanosPerByte);
          if (chunk.last()) {
            close();
          }
        }
      }
    } catch (IOException | InterruptedException ended) {
      close();
    }
  }

  /** Returns whether the chunk is still to be delivered. */
  private boolean awaitDue(Chunk chunk) {
    while (!dead && !client.isClosed()) {
      long age = System.nanoTime() - chunk.arrivedNanos();
      long left = faults.latencyNanos + faults.replyDelayNanos - age;
      if (left <= 0) {
        return true;
      }
      LockSupport.parkNanos(Math.min(left, RECHECK_NANOS));
    }
    return false;
  }
}
