package dev.kermes.messaging;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.kermes.Kermes;
import dev.kermes.KermesException;
import dev.kermes.internal.BackgroundThreads;
import dev.kermes.internal.DefaultKermes;
import dev.kermes.internal.RandomIds;
import dev.kermes.internal.batching.PendingCall;
import dev.kermes.internal.script.ScriptReply;
import dev.kermes.messaging.ErasureLog.Erasure;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a process that holds users' connections or sessions when any process
 * {@linkplain dev.kermes.PersonalData#erase erases} a user. It is thread-safe, and ends with its
 * handle.
 *
 * <p>Redis must not hold an erased id, so a watcher cannot name the user. Keep {@link #position}
 * with each session, and ask {@link #isErasedSince} about it.
 */
public final class ErasureWatcher {
  private static final Logger log = LoggerFactory.getLogger(ErasureWatcher.class);
  private static final Duration POLL_PERIOD = Duration.ofMillis(250);
  private static final Duration REMEMBERED_FOR = Duration.ofHours(25);
  private static final int MAX_REMEMBERED = 100_000;

  private final DefaultKermes kermes;
  private final ErasureLog erasures;
  private final String id = RandomIds.random();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final Cache<String, Long> positionOfDigest = CacheBuilder.newBuilder()
      .concurrencyLevel(1)
      .maximumSize(MAX_REMEMBERED)
      .expireAfterWrite(REMEMBERED_FOR)
      .build();
  private final ReentrantLock reading = new ReentrantLock();
  private final BackgroundThreads.Timer polls;
  private volatile long position;

  // Guarded by reading.
  private Erasure lastRead = Erasure.NONE;

  // Guarded by this.
  private boolean closed;

  private ErasureWatcher(DefaultKermes kermes) {
    this.kermes = kermes;
    this.erasures = new ErasureLog(kermes);
    this.polls = kermes.threads().everyBlocking(POLL_PERIOD, this::catchUp);
    kermes.onClose(this::close);
  }

  /**
   * The handle's watcher. The first call starts it, and reads the last day's erasures. If Redis is
   * unreachable, that is made up for in the background.
   */
  public static ErasureWatcher of(Kermes kermes) {
    ErasureWatcher watcher =
        DefaultKermes.of(kermes).shared(ErasureWatcher.class, ErasureWatcher::new);
    if (watcher.position == 0) {
      watcher.catchUp();
    }
    return watcher;
  }

  /** Where the erasures stand now. Every watcher of the namespace understands it. */
  public long position() {
    return position;
  }

  /**
   * Whether the user has been erased after this {@link #position}. It does not ask Redis, and knows
   * the latest 100,000 erasures of the last 24 hours.
   */
  public boolean isErasedSince(String user, long position) {
    if (positionOfDigest.size() == 0) {
      return false;
    }
    Long erased = positionOfDigest.getIfPresent(erasures.digestOf(user));
    return erased != null && erased > position;
  }

  /**
   * Runs a listener on a background thread whenever users are about to be erased. Their chat data
   * is erased once it has returned, or after 10 seconds. If it throws, that is logged.
   */
  public void onErasure(Runnable listener) {
    listeners.add(requireNonNull(listener, "listener"));
  }

  /** The read that finds nothing more also tells Redis that the listeners have run. */
  private void catchUp() {
    reading.lock();
    try {
      boolean more = true;
      while (more) {
        more = readNext();
      }
    } catch (KermesException e) {
      log.debug("The erased users could not be read. That is retried.", e);
    } finally {
      reading.unlock();
    }
  }

  private boolean readNext() {
    PendingCall<ScriptReply> call;
    synchronized (this) {
      if (closed) {
        return false;
      }
      call = erasures.watch(id, position, lastRead).begin();
    }
    ScriptReply reply = call.await(kermes.longestCall());
    ScriptReply found = reply.get(1);
    for (int i = 0; i < found.size(); i += 2) {
      Erasure erasure = new Erasure(found.get(i).asString(), found.get(i + 1).asLong());
      remember(erasure);
      lastRead = erasure;
    }
    position = Math.max(position, reply.get(0).asLong());
    if (found.size() > 0) {
      listeners.forEach(ErasureWatcher::runLogging);
    }
    return found.size() > 0;
  }

  /**
   * After a failover, a new erasure can stand before positions that sessions already hold. It is
   * moved in Redis, since other processes check those sessions too, and is then read again.
   */
  private void remember(Erasure erasure) {
    Long known = positionOfDigest.getIfPresent(erasure.digest());
    if (erasure.position() > position) {
      positionOfDigest.put(erasure.digest(), erasure.position());
    } else if (known == null || known != erasure.position()) {
      erasures.moveAfter(erasure, position);
    }
  }

  private static void runLogging(Runnable listener) {
    try {
      listener.run();
    } catch (Throwable e) {
      log.error("A listener for erasures failed.", e);
    }
  }

  /** Spares later erasures the wait for this watcher. */
  private synchronized void close() {
    closed = true;
    polls.cancel();
    BackgroundCalls.run(() -> erasures.stopWatching(id, position).start(), (reply, failure) -> {});
  }
}
