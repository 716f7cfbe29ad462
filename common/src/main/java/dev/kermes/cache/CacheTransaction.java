package dev.kermes.cache;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Lists;
import dev.kermes.Kermes;
import dev.kermes.KermesException;
import dev.kermes.cache.Cached.Source;
import dev.kermes.cache.EntryReader.Observation;
import dev.kermes.internal.Failures;
import dev.kermes.internal.RedisKey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ties what this thread does with any cache to a database transaction.
 *
 * <pre>{@code
 * try (CacheTransaction transaction = CacheTransaction.begin()) {
 *   updatePrice(connection, id);
 *   products.invalidate(id);
 *   transaction.commit(connection);
 * }
 * }</pre>
 *
 * <p>Writes and invalidations take effect at the commit, and not at all without one. The thread
 * reads its own writes. What it loads is cached only after the commit, and shared with no one
 * before. {@link #beginReadOnly} has no such delay. As in a {@link CacheSession}, a value is not
 * cached if its key has changed since the transaction began, which makes every isolation level
 * safe. It is not thread-safe.
 */
public final class CacheTransaction implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(CacheTransaction.class);
  private static final ThreadLocal<@Nullable CacheTransaction> CURRENT = new ThreadLocal<>();
  private static final int MAX_WRITES = 100_000;

  /** By base key, so that one write stands for the generations of all shards. */
  private final Map<RedisKey, WriteCommand> writes = new LinkedHashMap<>();

  private final TransactionLoads loads = new TransactionLoads();
  private final DataFreshness databaseView;

  /** The nearest transaction around this one that may write. */
  private final @Nullable CacheTransaction outer;

  private final boolean readOnly;
  private boolean fillsAreCommitted;
  private @Nullable WriteLocks locks;
  private boolean ended;

  private CacheTransaction(boolean readOnly, @Nullable CacheTransaction outer) {
    this.readOnly = readOnly;
    this.outer = outer != null && outer.readOnly ? outer.outer : outer;
    this.databaseView = outer == null ? new DataFreshness(System.nanoTime()) : outer.databaseView;
    resume();
  }

  /**
   * Starts a transaction on this thread. Call it before the database transaction's first statement.
   *
   * @throws IllegalStateException if the thread has one that is not suspended
   */
  public static CacheTransaction begin() {
    return new CacheTransaction(false, null);
  }

  /**
   * Like {@link #begin}, for a transaction that neither writes to the database nor reads
   * uncommitted rows. Its loads are cached at once and shared with other callers, which prevents a
   * stampede. It waits for another caller's load for about the cache's lease time, and then loads
   * by itself.
   */
  public static CacheTransaction beginReadOnly() {
    return new CacheTransaction(true, null);
  }

  /**
   * Starts a transaction on another database, while this suspended one can still be used. Its
   * changes and loads may concern either. So unless this one is read-only, its puts become
   * invalidations, which are repeated at this transaction's commit, and its loads wait for that
   * commit too.
   */
  public CacheTransaction beginInner(boolean readOnly) {
    return new CacheTransaction(readOnly, this);
  }

  /**
   * Runs an invalidation at once, even if this thread's transaction is later rolled back, and again
   * as part of that transaction.
   */
  public static void nowAndAtCommit(Runnable invalidation) {
    CacheTransaction open = CURRENT.get();
    invalidation.run();
    if (open != null) {
      open.suspend();
      try {
        invalidation.run();
      } finally {
        open.resume();
      }
    }
  }

  /**
   * Runs {@link #beforeCommit}, the connection's commit, and then {@link #afterCommit} or
   * {@link #afterFailedCommit}.
   */
  public void commit(Connection connection) throws SQLException {
    beforeCommit(connection);
    try {
      connection.commit();
    } catch (SQLException e) {
      afterFailedCommit(Failures.mayStillTakeEffect(e));
      throw e;
    }
    afterCommit();
  }

  /**
   * Empties the written keys, tags and caches, and keeps them empty, so that neither a crash nor a
   * racing commit can leave an old value in them. A put becomes an invalidation if its object has
   * been changed since.
   *
   * @param connection asked for its isolation level. At READ UNCOMMITTED, what was loaded is not
   *     cached.
   * @throws KermesException if Redis cannot be reached, and at once if it is known to be down. Roll
   *     the database back then, or commit it and call {@link #afterCommit} all the same.
   */
  public void beforeCommit(@Nullable Connection connection) {
    checkState(!ended && locks == null, "This cache transaction is committing or has ended.");
    // Whether the application's later changes to an object reach the database is not known.
    writes.replaceAll((key, write) -> outer == null ? write.unlessChanged() : write.asRemoval());
    if (!loads.isEmpty() || writes.values().stream().anyMatch(write -> write.entry() != null)) {
      try {
        // A pool may answer from memory, and would then hide a failed transaction.
        fillsAreCommitted = connection == null
            || connection.unwrap(Connection.class).getTransactionIsolation()
                != Connection.TRANSACTION_READ_UNCOMMITTED;
      } catch (SQLException aborted) {
        // PostgreSQL's commit of a failed transaction can roll back without an error.
        rolledBackToSavepoint();
      }
    }
    locks = WriteLocks.place(List.copyOf(writes.values()));
  }

  /**
   * Applies the changes and ends the transaction. Values written after {@link #beforeCommit}, or
   * without it, become invalidations. A value is stored as the commit has left it, so an entity has
   * the version and the timestamps that its flush gave it.
   *
   * @throws dev.kermes.OutcomeUnknownException if Redis cannot be reached. This process then
   *     invalidates what the transaction changed as soon as Redis is back.
   */
  public void afterCommit() {
    checkState(!ended, "This cache transaction has ended.");
    WriteLocks placed = locks == null ? WriteLocks.place(List.of()) : locks;
    placed.stopRenewing();
    locks = null;
    close();
    placed.complete(writes.values().stream().map(WriteCommand::withCurrentValue).toList());
    if (!fillsAreCommitted) {
      return;
    }
    if (outer == null) {
      loads.fill();
    } else {
      outer.loads.addAll(loads);
    }
  }

  /**
   * Ends the transaction after a commit that has thrown. It may have taken effect all the same, so
   * all changes become invalidations. If Redis cannot be reached, they are applied once it is back.
   *
   * @param isUnanswered whether the connection was lost, so that the database may still commit. The
   *     changed keys are then treated as in {@link CacheChange#abandon}.
   */
  public void afterFailedCommit(boolean isUnanswered) {
    if (isUnanswered && locks != null) {
      locks.stopRenewing();
      locks = null;
    }
    rolledBackToSavepoint();
    try {
      afterCommit();
    } catch (KermesException e) {
      log.debug("The changes of a failed commit will be replayed as invalidations.", e);
    }
  }

  /**
   * What the transaction has changed so far in this handle's caches. If {@link #beforeCommit}
   * fails, store these in the database transaction, so that they can be applied even after a crash.
   */
  public List<CacheInvalidation> invalidations(Kermes kermes) {
    return writes.values().stream()
        .filter(write -> write.layout().kermes.equals(kermes))
        .map(CacheInvalidation::of)
        .toList();
  }

  /** Takes the transaction off this thread, for instance while an inner one runs. */
  public void suspend() {
    if (CURRENT.get() == this) {
      CURRENT.remove();
    }
  }

  /** Puts a suspended transaction on this thread. */
  public void resume() {
    checkState(!ended, "This cache transaction has ended.");
    checkState(
        CURRENT.get() == null, "This thread has a cache transaction. Close or suspend it first.");
    CURRENT.set(this);
  }

  /**
   * Call this after rolling back to a savepoint. The values written so far become invalidations,
   * and what was loaded so far is not cached.
   */
  public void rolledBackToSavepoint() {
    writes.replaceAll((key, write) -> write.asRemoval());
    loads.discard();
  }

  /** Ends the transaction. Unless it was committed, its changes are dropped. */
  @Override
  public void close() {
    suspend();
    ended = true;
    if (locks != null) {
      locks.release();
      locks = null;
    }
  }

  static @Nullable CacheTransaction current() {
    return CURRENT.get();
  }

  /** Whether this thread's loaders may see rows that are not committed. */
  static boolean mayHaveWritten() {
    CacheTransaction open = CURRENT.get();
    return open != null && !(open.readOnly && open.writes.isEmpty() && open.outer == null);
  }

  DataFreshness databaseView() {
    return databaseView;
  }

  void dropValuesThatCarry(RedisKey stamp) {
    if (outer != null) {
      outer.dropValuesThatCarry(stamp);
    }
    writes.replaceAll((key, earlier) -> earlier.carries(stamp) ? earlier.asRemoval() : earlier);
  }

  void defer(List<WriteCommand> more) {
    if (outer != null) {
      // Any number of inner transactions can run, so they must not use up the outer one's limit.
      boolean hasRoom = outer.writes.size() + more.size() <= MAX_WRITES / 2;
      outer.defer(
          Lists.transform(more, hasRoom ? WriteCommand::asRemoval : WriteCommand::asRemovalOfAll));
    }
    loads.stopReusing();
    for (WriteCommand write : more) {
      checkState(
          writes.size() < MAX_WRITES || writes.containsKey(write.key()),
          "A cache transaction may change at most %s keys. To change more, use invalidateTag or invalidateAll.",
          MAX_WRITES);
      writes.put(write.key(), write);
    }
  }

  TransactionLoads loads() {
    return loads;
  }

  /** Corrects a read of Redis for the changes and loads that this transaction has not committed. */
  <K, V> Observation<K, V> view(Observation<K, V> inRedis, RedisCacheComponents<K, V> redis) {
    Observation<K, V> seen = outer == null ? inRedis : outer.view(inRedis, redis);
    WriteCommand own = writes.get(KeyShards.baseOf(seen.target().entry()));
    if (own != null) {
      StoredEntry entry = own.entry();
      ReadResult<V> answer = entry == null ? null : redis.values().decode(entry, Source.PROCESS);
      return new Observation<>(seen.target(), EntryHeader.UNREACHABLE, answer);
    }
    Observation<K, V> loaded = loads.reuse(seen, redis);
    if (loaded != null) {
      return loaded;
    }
    ReadResult<V> hit = seen.hit();
    boolean outdated = hit != null
        && hit.entry().sources(seen.target().generation()).stream()
            .anyMatch(stamp -> writes.containsKey(KeyShards.baseOf(stamp.key())));
    return outdated ? new Observation<>(seen.target(), EntryHeader.UNREACHABLE, null) : seen;
  }
}
