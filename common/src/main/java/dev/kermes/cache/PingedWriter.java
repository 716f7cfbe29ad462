package dev.kermes.cache;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;

/**
 * When another handle last answered {@link WriterPings}. One ping is under way at a time, and its
 * answer serves every read that began before it was sent. All times are this process's own.
 */
final class PingedWriter {
  private static final long RESEND_NANOS = TimeUnit.MILLISECONDS.toNanos(25);

  private final LongConsumer sendPing;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();

  // Guarded by the lock.
  private long answeredNanos = System.nanoTime() - Long.MAX_VALUE / 2;
  private long sentNanos = answeredNanos;
  private boolean isSilent;

  /** @param sendPing takes the time, which the answer repeats. It must not block. */
  PingedWriter(LongConsumer sendPing) {
    this.sendPing = sendPing;
  }

  void pingUnlessAliveSince(long nanos) {
    lock.lock();
    try {
      long now = System.nanoTime();
      if (!isAliveSince(nanos) && (sentNanos == answeredNanos || now - sentNanos >= RESEND_NANOS)) {
        sentNanos = now;
        sendPing.accept(now);
      }
    } finally {
      lock.unlock();
    }
  }

  /** After one timeout, no caller waits until an answer has come again. */
  boolean awaitAliveSince(long nanos, Duration timeout) {
    lock.lock();
    try {
      // Counting short waits keeps a pause of this JVM from using up the timeout.
      long waitsLeft = Math.max(1, timeout.toNanos() / RESEND_NANOS);
      while (!isAliveSince(nanos) && !isSilent) {
        pingUnlessAliveSince(nanos);
        if (!changed.await(RESEND_NANOS, TimeUnit.NANOSECONDS) && --waitsLeft == 0) {
          isSilent = true;
          changed.signalAll();
        }
      }
      return isAliveSince(nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    } finally {
      lock.unlock();
    }
  }

  void onAnswer(long pingNanos) {
    lock.lock();
    try {
      if (pingNanos - answeredNanos > 0) {
        answeredNanos = pingNanos;
        isSilent = false;
        changed.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  private boolean isAliveSince(long nanos) {
    return answeredNanos - nanos > 0;
  }
}
