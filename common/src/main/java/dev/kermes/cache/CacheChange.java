package dev.kermes.cache;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Maps;
import dev.kermes.OutcomeUnknownException;
import dev.kermes.UnavailableException;
import dev.kermes.internal.RedisKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Marks keys, tags or whole caches in Redis before the database changes, so that neither an outage
 * nor a crash can leave their old values.
 *
 * <pre>{@code
 * try (CacheChange change = CacheChange.begin(() -> labels.invalidateTag("product:mug"))) {
 *   database.rename("mug", "Cup");
 * }
 * }</pre>
 *
 * <p>Inside a {@link CacheTransaction}, the commit does the marking, and a change only adds its
 * invalidations to the transaction. A change may end on another thread than it began on.
 */
public final class CacheChange implements AutoCloseable {
  private static final ThreadLocal<@Nullable Map<RedisKey, WriteCommand>> COLLECTED =
      new ThreadLocal<>();

  private final long startNanos = System.nanoTime();

  /** By base key. */
  private final Map<RedisKey, WriteCommand> removals;

  private @Nullable WriteLocks locks;
  private @Nullable WriteCrashInvalidator guard;
  private Runnable withoutComplete = () -> {};
  private boolean ended;

  private CacheChange(Map<RedisKey, WriteCommand> removals) {
    this.removals = removals;
  }

  /**
   * Empties what these invalidations name, and keeps it empty until the change ends. Reads of it go
   * to the loader meanwhile, so keep the change short.
   *
   * @param invalidations calls {@code invalidate}, {@code invalidateTag} or {@code invalidateAll}
   *     on any caches
   * @throws dev.kermes.KermesException if Redis cannot be reached. Do not change the database then.
   *     This process applies the invalidations as soon as it can.
   */
  public static CacheChange begin(Runnable invalidations) {
    CacheChange change =
        new CacheChange(Maps.transformValues(collect(invalidations), WriteCommand::asRemoval));
    if (CacheTransaction.current() == null) {
      List<WriteCommand> removals = List.copyOf(change.removals.values());
      try {
        change.locks = WriteLocks.place(removals);
      } catch (UnavailableException | OutcomeUnknownException e) {
        // The caller may have changed the database already, or may go ahead all the same.
        removals.forEach(removal -> removal.layout().shared.replay.add(removal, null));
        throw e;
      }
    }
    return change;
  }

  /**
   * For a change whose keys are known only afterwards, when they are given to {@link #complete}.
   * The cache keeps answering, but each read in another process first checks that this one is still
   * running. If the change is closed without {@code complete}, or this process dies, any key may
   * have changed, so none of the cache's entries is served again.
   *
   * @throws dev.kermes.KermesException if Redis cannot be reached. Do not change the database then.
   */
  public static CacheChange beginOnAnyKey(Cache<?, ?> cache) {
    CacheChange change = new CacheChange(Map.of());
    if (CacheTransaction.current() == null) {
      change.guard = ((DefaultCache<?, ?>) cache).guard();
    }
    change.withoutComplete = cache::invalidateAll;
    return change;
  }

  /**
   * Ends the change with these puts and invalidations. As in a {@link CacheSession}, a put becomes
   * an invalidation if its key has been changed by anyone else since the change began.
   *
   * @throws dev.kermes.KermesException if Redis cannot be reached. This process then repeats the
   *     changes as invalidations as soon as it can.
   */
  public synchronized void complete(Runnable writes) {
    checkState(!ended, "This cache change has ended.");
    Map<RedisKey, WriteCommand> all = new LinkedHashMap<>(removals);
    try (CacheSession unused = CacheSession.since(startNanos)) {
      all.putAll(collect(writes));
    }
    ended = true;
    List<WriteCommand> locked = new ArrayList<>();
    List<WriteCommand> others = new ArrayList<>();
    all.forEach(
        (key, write) -> (locks != null && removals.containsKey(key) ? locked : others).add(write));
    try {
      WritePath.submit(others);
    } catch (RuntimeException | Error e) {
      if (guard != null) {
        guard.fallSilent();
      }
      throw e;
    } finally {
      if (locks != null) {
        locks.complete(locked);
      }
    }
    if (guard != null) {
      guard.release();
    }
  }

  /**
   * Ends the change like {@link #close}, after a database call that has timed out or was cancelled,
   * and so may still take effect. What was marked stays uncached for up to the lease time, and then
   * gets short TTLs for a while, as after a crash.
   */
  public synchronized void abandon() {
    if (locks != null) {
      locks.stopRenewing();
      locks = null;
    }
    try {
      if (guard != null && !ended) {
        begin(withoutComplete).abandon();
      }
    } finally {
      close();
    }
  }

  /** Ends the change, unless {@link #complete} has. It throws as that does. */
  @Override
  public synchronized void close() {
    if (!ended) {
      complete(withoutComplete);
    }
  }

  /** Keeps the writes and returns true, if this thread is naming the parts of a change. */
  static boolean takes(List<WriteCommand> writes) {
    Map<RedisKey, WriteCommand> collected = COLLECTED.get();
    if (collected != null) {
      writes.forEach(write -> collected.put(write.key(), write));
    }
    return collected != null;
  }

  private static Map<RedisKey, WriteCommand> collect(Runnable writes) {
    Map<RedisKey, WriteCommand> outer = COLLECTED.get();
    Map<RedisKey, WriteCommand> collected = new LinkedHashMap<>();
    COLLECTED.set(collected);
    try {
      writes.run();
    } finally {
      COLLECTED.set(outer);
    }
    return collected;
  }
}
