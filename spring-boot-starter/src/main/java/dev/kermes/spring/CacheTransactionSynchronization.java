package dev.kermes.spring;

import com.google.common.collect.Iterables;
import dev.kermes.KermesException;
import dev.kermes.cache.CacheTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Drives a {@link CacheTransaction} through the life of one Spring transaction. */
final class CacheTransactionSynchronization implements TransactionSynchronization {
  private static final int MAX_ERROR_REPORTS = 1000;
  private static final ThreadLocal<@Nullable CacheTransactionSynchronization> LAST_SUSPENDED =
      new ThreadLocal<>();

  private final TransactionExecution owner;
  private final CacheTransaction cache;
  private final @Nullable CacheTransactionSynchronization suspendedBefore = LAST_SUSPENDED.get();

  /** That of another transaction manager, whose connection this one's code can still use. */
  private final @Nullable CacheTransactionSynchronization outer;

  private final List<Consumer<RuntimeException>> errorReports = new ArrayList<>();
  private final Map<Object, Runnable> onCommitted = new HashMap<>();
  private final List<Runnable> onSuspend = new ArrayList<>();
  private final Queue<Runnable> evictionsFromElsewhere = new ConcurrentLinkedQueue<>();
  private final List<Object> boundAtStart =
      List.copyOf(TransactionSynchronizationManager.getResourceMap().values());
  private @Nullable Connection connection;
  private boolean prepared;
  private boolean ended;
  private boolean isOutside;
  private volatile boolean hasCommitted;
  private boolean reported;
  private @Nullable RuntimeException failure;

  CacheTransactionSynchronization(TransactionExecution owner) {
    this.owner = owner;
    boolean readsUncommitted = Objects.equals(
        TransactionSynchronizationManager.getCurrentTransactionIsolationLevel(),
        Connection.TRANSACTION_READ_UNCOMMITTED);
    boolean readsCommitted = owner.isReadOnly() && !readsUncommitted;
    CacheTransactionSynchronization bound = suspendedBefore;
    while (bound != null && (bound.ended || !bound.isAmong(boundAtStart))) {
      bound = bound.suspendedBefore;
    }
    this.outer = bound;
    if (bound != null) {
      this.cache = bound.cache.beginInner(readsCommitted);
    } else {
      this.cache = readsCommitted ? CacheTransaction.beginReadOnly() : CacheTransaction.begin();
    }
  }

  /** Null also in the callbacks that follow a commit. */
  static @Nullable CacheTransactionSynchronization current() {
    if (TransactionSynchronizationManager.isSynchronizationActive()) {
      for (Object callback : TransactionSynchronizationManager.getSynchronizations()) {
        if (callback instanceof CacheTransactionSynchronization open && !open.ended) {
          return open;
        }
      }
    }
    return null;
  }

  boolean belongsTo(TransactionExecution transaction) {
    return owner.equals(transaction);
  }

  /**
   * Whether work on this database will be committed. Spring also binds the connection of any other
   * database that is used meanwhile, but never commits it. Only JTA starts with nothing bound, and
   * it enlists each connection.
   */
  boolean covers(DataSource database) {
    Object holder = TransactionSynchronizationManager.getResource(database);
    return holder != null && (boundAtStart.isEmpty() || boundAtStart.contains(holder));
  }

  /** An annotation's change is made at the commit, so only then can its error handler be asked. */
  void onCacheError(Consumer<RuntimeException> report) {
    if (errorReports.size() < MAX_ERROR_REPORTS) {
      errorReports.add(report);
    }
    if (outer != null) {
      outer.onCacheError(report);
    }
  }

  /** Runs after the database's commit and before the caches'. It replaces one with an equal id. */
  void onCommitted(Object id, Runnable check) {
    onCommitted.put(id, check);
  }

  /** Any thread may ask. */
  boolean hasCommitted() {
    return hasCommitted;
  }

  /** Any thread may call this. It does nothing if the commit is over. */
  void evictAtCommit(Runnable eviction, Consumer<RuntimeException> report) {
    evictionsFromElsewhere.add(() -> {
      onCacheError(report);
      eviction.run();
    });
  }

  /** Runs a method, and tells the listener before any of its work leaves this transaction. */
  <T extends @Nullable Object> T watchForSuspension(Supplier<T> method, Runnable listener) {
    onSuspend.add(listener);
    try {
      return method.get();
    } finally {
      onSuspend.remove(listener);
    }
  }

  void runOutside(Runnable changes) {
    if (isOutside) {
      changes.run();
      return;
    }
    isOutside = true;
    cache.suspend();
    try {
      changes.run();
    } finally {
      isOutside = false;
      cache.resume();
    }
  }

  /** @param saveChanges runs if the transaction is to commit although Redis is unreachable */
  void prepare(Consumer<CacheTransaction> saveChanges) {
    takeEvictionsFromElsewhere();
    try {
      connection = ThreadTransaction.HAS_JDBC ? findConnection() : null;
      cache.beforeCommit(connection);
    } catch (KermesException e) {
      report(e);
      if (!owner.isReadOnly()) {
        saveChanges.accept(cache);
      }
    }
    prepared = true;
    // A callback that throws cancels those after it, so the failure is reported by the last one.
    TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
      @Override
      public void afterCommit() {
        if (failure != null) {
          throw failure;
        }
      }
    });
  }

  /** First, so that the application's callbacks find the cache up to date. */
  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  @Override
  public void suspend() {
    onSuspend.forEach(Runnable::run);
    cache.suspend();
    LAST_SUSPENDED.set(this);
  }

  @Override
  public void resume() {
    LAST_SUSPENDED.set(suspendedBefore);
    if (!ended) {
      cache.resume();
    }
  }

  @Override
  public void savepointRollback(Object savepoint) {
    cache.rolledBackToSavepoint();
  }

  @Override
  public void afterCommit() {
    hasCommitted = true;
    takeEvictionsFromElsewhere();
    List.copyOf(onCommitted.values()).forEach(Runnable::run);
    ended = true;
    try {
      cache.afterCommit();
    } catch (KermesException e) {
      try {
        report(e);
      } catch (RuntimeException unhandled) {
        failure = unhandled;
      }
    }
    recordEnd();
  }

  @Override
  public void afterCompletion(int status) {
    if (ended) {
      return;
    }
    ended = true;
    try (cache) {
      if (prepared) {
        takeEvictionsFromElsewhere();
        cache.afterFailedCommit(isUnanswered(status));
      }
    }
    recordEnd();
  }

  /** A manager unbinds its resources only when it suspends a transaction of its own. */
  private boolean isAmong(List<Object> resources) {
    return !boundAtStart.isEmpty() && resources.containsAll(boundAtStart);
  }

  private void takeEvictionsFromElsewhere() {
    for (Runnable eviction; (eviction = evictionsFromElsewhere.poll()) != null; ) {
      eviction.run();
    }
  }

  private void recordEnd() {
    if (ThreadTransaction.HAS_JDBC) {
      List<Object> stillOpen = outer == null ? List.of() : outer.boundAtStart;
      EndedTransaction.record(
          Iterables.filter(boundAtStart, resource -> !stillOpen.contains(resource)));
    }
  }

  /** A driver closes its connection when it stops waiting for the database. */
  private boolean isUnanswered(int status) {
    try {
      return connection == null ? status == STATUS_UNKNOWN : connection.isClosed();
    } catch (SQLException broken) {
      return true;
    }
  }

  /** Returns only if the application's error handler swallows the failure. */
  private void report(KermesException problem) {
    if (errorReports.isEmpty()) {
      throw problem;
    }
    if (!reported) {
      reported = true;
      errorReports.forEach(report -> report.accept(problem));
    }
  }

  /** Null unless there is exactly one, since loads may have come from any of them. */
  private static @Nullable Connection findConnection() {
    List<ConnectionHolder> holders =
        TransactionSynchronizationManager.getResourceMap().values().stream()
            .filter(ConnectionHolder.class::isInstance)
            .map(ConnectionHolder.class::cast)
            .filter(holder -> holder.getConnectionHandle() != null)
            .toList();
    return holders.size() == 1 ? holders.get(0).getConnection() : null;
  }
}
