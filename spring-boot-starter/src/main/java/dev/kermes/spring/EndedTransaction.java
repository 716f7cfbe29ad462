package dev.kermes.spring;

import com.google.common.collect.Iterables;
import dev.kermes.cache.CacheSession;
import dev.kermes.internal.BackgroundThreads;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.ConnectionHolder;

/**
 * A JDBC transaction that is over, but whose connection is still in use. That is where after-commit
 * callbacks and {@code @TransactionalEventListener} methods run. Their statements form one more
 * transaction, which commits when Spring cleans up and turns autocommit back on.
 */
final class EndedTransaction {
  private static final Duration POLL_PERIOD = Duration.ofMillis(1);
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(5);
  private static final ThreadLocal<@Nullable EndedTransaction> LAST = new ThreadLocal<>();

  static {
    CacheSession.addSource(new OpenSnapshot());
  }

  private final ConnectionHolder holder;
  private final long endedNanos = System.nanoTime();

  private EndedTransaction(ConnectionHolder holder) {
    this.holder = holder;
  }

  /** The thread's transaction, which had bound these resources, has just ended. */
  static void record(List<Object> resources) {
    // One that ends inside another's callback is cleaned up first.
    if (current() == null) {
      for (ConnectionHolder holder : Iterables.filter(resources, ConnectionHolder.class)) {
        if (holder.isSynchronizedWithTransaction() && !commitsEachStatement(holder)) {
          LAST.set(new EndedTransaction(holder));
        }
      }
    }
  }

  static @Nullable EndedTransaction current() {
    EndedTransaction last = LAST.get();
    if (last != null && last.isCleanedUp()) {
      LAST.remove();
      return null;
    }
    return last;
  }

  /** Spring calls no one after its cleanup, so this polls. The task runs on another thread. */
  void afterCleanup(BackgroundThreads threads, Runnable task) {
    if (isCleanedUp() || System.nanoTime() - endedNanos > LONGEST_WAIT.toNanos()) {
      threads.tasks().execute(task);
    } else {
      threads.after(POLL_PERIOD, () -> afterCleanup(threads, task));
    }
  }

  private boolean isCleanedUp() {
    return !holder.isSynchronizedWithTransaction();
  }

  private static boolean commitsEachStatement(ConnectionHolder holder) {
    try {
      return holder.getConnectionHandle() == null || holder.getConnection().getAutoCommit();
    } catch (SQLException broken) {
      return true;
    }
  }

  /** Under REPEATABLE READ, the callbacks' reads share a snapshot. */
  private static final class OpenSnapshot implements CacheSession.Source {
    @Override
    public OptionalLong start() {
      EndedTransaction ended = current();
      return ended == null ? OptionalLong.empty() : OptionalLong.of(ended.endedNanos);
    }

    @Override
    public boolean holdsConnection() {
      return current() != null;
    }
  }
}
