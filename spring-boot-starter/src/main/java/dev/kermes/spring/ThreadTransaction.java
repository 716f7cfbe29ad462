package dev.kermes.spring;

import org.jspecify.annotations.Nullable;

/** The calling thread's Spring transaction. It is safe to call without Spring's transactions. */
final class ThreadTransaction {
  static final boolean HAS_JDBC =
      OptionalLibraries.isPresent("org.springframework.jdbc.datasource.ConnectionHolder");
  private static final boolean HAS_TRANSACTIONS = OptionalLibraries.isPresent(
      "org.springframework.transaction.support.TransactionSynchronizationManager");

  private ThreadTransaction() {}

  static @Nullable CacheTransactionSynchronization open() {
    return HAS_TRANSACTIONS ? CacheTransactionSynchronization.current() : null;
  }

  /**
   * The transaction whose callback this thread is in, if such callbacks have statements pending.
   */
  static @Nullable EndedTransaction endedWithStatements() {
    EndedTransaction ended = HAS_JDBC && open() == null ? EndedTransaction.current() : null;
    return ended != null && ended.hasRunStatements() ? ended : null;
  }

  /** Makes cache changes that take effect at once, whatever becomes of the transaction. */
  static void outside(Runnable changes) {
    CacheTransactionSynchronization open = open();
    if (open == null) {
      changes.run();
    } else {
      open.runOutside(changes);
    }
  }
}
