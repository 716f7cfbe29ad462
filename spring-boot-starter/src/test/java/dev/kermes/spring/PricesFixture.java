package dev.kermes.spring;

import java.sql.SQLException;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.context.ApplicationContext;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Items 1 and 2 cost 10 and 20, and neither is cached. */
abstract class PricesFixture extends SpringFixture {
  ApplicationContext application;
  Prices prices;

  @BeforeEach
  void createPrices() throws SQLException {
    database.run("CREATE TABLE prices (id INT PRIMARY KEY, price INT)");
    database.run("INSERT INTO prices VALUES (1, 10), (2, 20)");
  }

  void startPrices(String... properties) {
    application = start(Prices.class, properties);
    prices = application.getBean(Prices.class);
  }

  TransactionTemplate transaction() {
    return new TransactionTemplate(application.getBean(PlatformTransactionManager.class));
  }

  void commit(Runnable work) {
    transaction().executeWithoutResult(status -> work.run());
  }

  void rollBack(Runnable work) {
    transaction().executeWithoutResult(status -> {
      work.run();
      status.setRollbackOnly();
    });
  }

  void inner(Propagation propagation, Runnable work) {
    TransactionTemplate inner = transaction();
    inner.setPropagationBehavior(propagation.value());
    inner.executeWithoutResult(status -> work.run());
  }

  boolean isCached(int id) {
    prices.get(id);
    int loads = prices.loads();
    prices.get(id);
    return prices.loads() == loads;
  }

  /** The database makes a change that its caller has given up on, after another read. */
  void assertThatALateChangeIsSeen() {
    int late = prices.get(1) + 1;
    prices.update(1, late);
    eventually().until(() -> prices.get(1) == late);
  }

  static void afterCommit(Runnable callback) {
    TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
      @Override
      public void afterCommit() {
        callback.run();
      }
    });
  }
}
