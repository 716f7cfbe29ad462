package dev.kermes.spring;

import com.google.common.collect.Iterables;
import dev.kermes.cache.CacheSession;
import dev.kermes.internal.BackgroundThreads;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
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
  private final List<Runnable> tasks = new ArrayList<>();
  private volatile boolean hasRunStatements;

  private EndedTransaction(ConnectionHolder holder) {
    this.holder = holder;
  }

  /** The thread's transaction, which had bound these resources, has just ended. */
  static void record(Iterable<Object> resources) {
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

  /**
   * Whether a callback has used the connection, which most do not. A holder forgets its current
   * connection each time that it is released, and has no getter that shows this.
   */
  boolean hasRunStatements() {
    hasRunStatements = hasRunStatements
        || holder.isOpen()
        || new DirectFieldAccessor(holder).getPropertyValue("currentConnection") == null;
    return hasRunStatements;
  }

  /** The tasks run one after another, on another thread. */
  synchronized void afterCleanup(BackgroundThreads threads, Runnable task) {
    tasks.add(task);
    if (tasks.size() == 1) {
      pollForCleanup(threads);
    }
  }

  /** Spring calls no one after its cleanup. */
  private void pollForCleanup(BackgroundThreads threads) {
    if (isCleanedUp() || System.nanoTime() - endedNanos > LONGEST_WAIT.toNanos()) {
      threads.tasks().execute(() -> takeTasks().forEach(Runnable::run));
    } else {
      threads.after(POLL_PERIOD, () -> pollForCleanup(threads));
    }
  }

  private synchronized List<Runnable> takeTasks() {
    List<Runnable> taken = List.copyOf(tasks);
    tasks.clear();
    return taken;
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

  /** Under REPEATABLE READ, the callbacks' reads share the snapshot of their first statement. */
  private static final class OpenSnapshot implements CacheSession.Source {
    @Override
    public OptionalLong start() {
      EndedTransaction ended = current();
      return ended == null || !ended.hasRunStatements()
          ? OptionalLong.empty()
          : OptionalLong.of(ended.endedNanos);
    }

    @Override
    public boolean holdsConnection() {
      return current() != null;
    }
  }
}
