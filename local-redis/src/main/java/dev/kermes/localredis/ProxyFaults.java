package dev.kermes.localredis;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What a proxy is doing wrong right now. The proxy sets it, and its connections read it. */
final class ProxyFaults {
  private static final String PING = "*1\r\n$4\r\nPING\r\n";

  /** A cut that waits for a request which holds {@code text}, and first runs an action. */
  record Cut(String text, boolean midReply, Runnable beforeCutting) {
    Cut(String text, boolean midReply) {
      this(text, midReply, () -> {});
    }
  }

  final AtomicReference<@Nullable Cut> nextCut = new AtomicReference<>();
  final AtomicInteger cuts = new AtomicInteger();
  volatile long latencyNanos;
  volatile long replyDelayNanos;
  volatile long replyNanosPerByte;
  volatile boolean droppingReplies;

  /** Hands the waiting cut to the first request that fits it. */
  @Nullable
  Cut takeCutFor(byte[] bytes, int length) {
    Cut cut = nextCut.get();
    if (cut == null) {
      return null;
    }
    String request = new String(bytes, 0, length, ISO_8859_1);
    boolean fits = cut.text().isEmpty() ? !request.equals(PING) : request.contains(cut.text());
    return fits && nextCut.compareAndSet(cut, null) ? cut : null;
  }
}
