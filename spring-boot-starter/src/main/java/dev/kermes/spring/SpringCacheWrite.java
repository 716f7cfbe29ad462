package dev.kermes.spring;

import dev.kermes.KermesException;
import dev.kermes.cache.CacheChange;
import dev.kermes.cache.CacheSession;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when one put or eviction, usually that of an annotated call, reaches one cache.
 *
 * <p>Work inside the call's transaction is covered by its commit. Work outside it is covered by a
 * <i>mark</i>, a {@link CacheChange} that lasts while the method runs. A call can do both kinds,
 * and then gets both. Its put becomes an eviction, because only a part of its work may be
 * committed.
 */
final class SpringCacheWrite {
  private static final Logger log = LoggerFactory.getLogger(SpringCacheWrite.class);

  private final TypedCacheRegistry types;
  private final long startNanos = System.nanoTime();

  /** A publisher has a mark for each subscription. They are all alike, so any can stand for any. */
  private final Queue<CacheChange> marks = new ConcurrentLinkedQueue<>();

  private volatile @Nullable CacheTransactionSynchronization transaction;
  private volatile @Nullable Runnable lastEviction;
  private volatile boolean hasStarted;
  private volatile boolean isMarked;
  private volatile boolean isGuarded;

  SpringCacheWrite(TypedCacheRegistry types) {
    this.types = types;
  }

  /**
   * Notes where the method runs. A publisher runs both where it is made and where it is subscribed
   * to.
   */
  void start() {
    hasStarted = true;
    CacheTransactionSynchronization open = ThreadTransaction.open();
    if (open != null) {
      transaction = open;
    }
  }

  /** Keeps what this invalidation names empty. */
  void mark(Runnable invalidation) {
    addMark(() -> CacheChange.begin(invalidation));
  }

  /** For a method whose result alone tells what it changes. */
  void markAnyKey() {
    isGuarded = true;
    addMark(() -> CacheChange.beginOnAnyKey(types.untyped()));
  }

  /** Whether it has evicted entries that were served until then. */
  boolean hasEvictedUnmarkedKeys() {
    return isGuarded && lastEviction != null;
  }

  /** Does nothing unless it has evicted outside a transaction. */
  void repeatEviction() {
    Runnable eviction = lastEviction;
    if (eviction != null) {
      ignoringFailure(() -> complete(null, eviction));
    }
  }

  /**
   * @param eviction removes what the change would put or remove
   * @param report gives a failure at a later commit to the error handler
   */
  void apply(Runnable change, Runnable eviction, Consumer<RuntimeException> report) {
    if (!hasStarted) {
      start();
    }
    CacheTransactionSynchronization owner = transaction;
    CacheChange mark = marks.poll();
    if (owner != null && owner == ThreadTransaction.open()) {
      owner.onCacheError(report);
      try {
        sinceTheCall(change);
      } finally {
        if (isMarked) {
          complete(mark, eviction);
        }
      }
    } else if (owner != null && !owner.hasCommitted()) {
      owner.evictAtCommit(eviction, report);
      complete(mark, eviction);
    } else if (ThreadTransaction.endedWithStatements() != null) {
      try (mark) {
        release(begin(() -> CacheChange.begin(eviction)));
        complete(mark, () -> {});
      }
    } else {
      complete(mark, change);
      lastEviction = change.equals(eviction) ? eviction : null;
    }
  }

  /** The method has left a call to the database running. */
  void abandonMark() {
    CacheChange mark = marks.poll();
    if (mark != null) {
      ThreadTransaction.outside(mark::abandon);
    }
  }

  /** Ends the marks of changes that Spring has left out, but for those of running subscriptions. */
  void unmark(int stillRunning) {
    for (CacheChange mark; marks.size() > stillRunning && (mark = marks.poll()) != null; ) {
      release(mark);
    }
  }

  private void addMark(Supplier<CacheChange> start) {
    isMarked = true;
    ThreadTransaction.outside(() -> marks.add(begin(start)));
  }

  private void release(CacheChange mark) {
    Runnable release = () -> ignoringFailure(() -> complete(mark, () -> {}));
    EndedTransaction uncommitted = ThreadTransaction.endedWithStatements();
    if (uncommitted == null) {
      release.run();
    } else {
      uncommitted.afterCleanup(types.threads(), release);
    }
  }

  private void ignoringFailure(Runnable change) {
    try {
      change.run();
    } catch (KermesException e) {
      log.debug("{}: a change failed, and will be replayed.", types.untyped(), e);
    }
  }

  /** The thread may be in a transaction that has nothing to do with this call. */
  private void complete(@Nullable CacheChange mark, Runnable writes) {
    ThreadTransaction.outside(() -> sinceTheCall(() -> {
      try (mark) {
        if (mark == null) {
          writes.run();
        } else {
          mark.complete(writes);
        }
      }
    }));
  }

  private void sinceTheCall(Runnable writes) {
    try (CacheSession unused = CacheSession.since(startNanos)) {
      writes.run();
    }
  }

  /** A session makes it fail fast while Redis is down. */
  private static CacheChange begin(Supplier<CacheChange> start) {
    try (CacheSession unused = CacheSession.begin()) {
      return start.get();
    }
  }
}
