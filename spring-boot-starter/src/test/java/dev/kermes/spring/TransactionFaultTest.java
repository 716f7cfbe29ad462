package dev.kermes.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.kermes.KermesException;
import dev.kermes.OutcomeUnknownException;
import dev.kermes.localredis.FaultProxy;
import dev.kermes.localredis.LocalRedis;
import java.sql.Connection;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionSystemException;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionFaultTest extends PricesFixture {
  private static final AtomicReference<Runnable> afterNextCommit = new AtomicReference<>();

  static final class Audited {
    int price = 10;

    @JsonIgnore
    String changedBy;
  }

  /** A transaction manager of the application's own, which lets a test in right after a commit. */
  @Import(Prices.class)
  static class Interrupted {
    @Bean
    JdbcTransactionManager transactionManager(DataSource database) {
      return new JdbcTransactionManager(database) {
        @Override
        protected void doCommit(DefaultTransactionStatus status) {
          super.doCommit(status);
          Runnable next = afterNextCommit.getAndSet(null);
          if (next != null) {
            next.run();
          }
        }
      };
    }
  }

  @Test
  void aPutThatALaterCommitOvertakesDoesNotWin() {
    startInterrupted();
    prices.get(1);
    afterNextCommit.set(() -> {
      assertThat(elsewhere(() -> prices.get(1))).isEqualTo(11);
      elsewhere(() -> prices.put(1, 12, () -> {}));
    });

    prices.put(1, 11, () -> {});

    assertThat(prices.get(1)).isEqualTo(12);
  }

  @Test
  void aPutIsDroppedIfTheCommitSetsAFieldThatJsonLeavesOut() {
    startInterrupted();
    Cache cache = application.getBean(CacheManager.class).getCache("audited");
    Audited flushed = new Audited();
    afterNextCommit.set(() -> flushed.changedBy = "ada");

    commit(() -> {
      cache.put("flushed", flushed);
      cache.put("untouched", new Audited());
    });

    assertThat(cache.get("flushed")).isNull();
    assertThat(cache.get("untouched")).isNotNull();
  }

  @ParameterizedTest
  @EnumSource(names = {"DEFAULT", "REPEATABLE_READ", "SERIALIZABLE"})
  void aPutThatPostgresRollsBackSilentlyIsNotStored(Isolation isolation) {
    assumeTrue(database.url().startsWith("jdbc:postgresql"));
    startPrices();
    TransactionTemplate transaction = transaction();
    transaction.setIsolationLevel(isolation.value());
    JdbcTemplate jdbc = application.getBean(JdbcTemplate.class);

    transaction.executeWithoutResult(status -> {
      prices.put(1, 11, () -> {});
      assertThatThrownBy(() -> jdbc.update("INSERT INTO prices VALUES (2, 20)"))
          .isInstanceOf(DuplicateKeyException.class);
    });

    assertThat(prices.stored(1)).isEqualTo(10);
    assertThat(prices.get(1)).isEqualTo(10);
  }

  @Test
  void aCommitWhoseReplyIsLostLeavesNoOldValue() {
    startInterrupted();
    prices.get(2);
    afterNextCommit.set(() -> {
      throw new TransactionSystemException("The connection broke.");
    });

    assertThatThrownBy(() -> prices.evictAll(2, 21)).isInstanceOf(TransactionSystemException.class);

    assertThat(prices.get(2)).isEqualTo(21);
  }

  @Test
  void aCommitThatLandsAfterItsConnectionWasLostIsSeen() {
    startInterrupted();
    afterNextCommit.set(() -> {
      application.getBean(JdbcTemplate.class).execute((Connection connection) -> {
        DataSourceUtils.getTargetConnection(connection).close();
        return null;
      });
      throw new TransactionSystemException("The connection broke.");
    });

    assertThatThrownBy(() -> prices.evict(1, 10)).isInstanceOf(TransactionSystemException.class);

    assertThatALateChangeIsSeen();
  }

  @Test
  void losingRedisBeforeTheCommitRollsBackAndAfterItLeavesNoOldValue() {
    try (LocalRedis server = LocalRedis.start();
        FaultProxy network = FaultProxy.to(server)) {
      startInterrupted(
          "kermes.url=" + network.url(), "kermes.timeout=2s", "kermes.cache.read-timeout=200ms");
      Prices other = start(Prices.class, "kermes.url=" + server.url()).getBean(Prices.class);
      other.get(1);
      AtomicBoolean toldOfCommit = new AtomicBoolean();
      afterNextCommit.set(network::refuse);

      assertThatThrownBy(() -> commit(() -> {
            prices.evict(1, 11);
            afterCommit(() -> toldOfCommit.set(true));
          }))
          .isInstanceOf(OutcomeUnknownException.class);
      assertThat(toldOfCommit).isTrue();
      assertThat(other.get(1)).isEqualTo(11);

      assertThatThrownBy(() -> prices.evict(1, 12)).isInstanceOf(KermesException.class);
      assertThat(List.of(prices.get(1), prices.getOnce(1), other.get(1))).containsOnly(11);
      network.heal();
    }
  }

  @Test
  void racingReadersSeeNeitherAnOldPriceNorARolledBackOne() {
    startPrices();
    AtomicInteger committed = new AtomicInteger(10);
    List<CompletableFuture<Boolean>> writers = IntStream.range(0, 3)
        .mapToObj(seed -> inBackground(() -> write(new Random(seed), committed)))
        .toList();
    List<CompletableFuture<Boolean>> readers = IntStream.range(0, 4)
        .mapToObj(kind -> inBackground(() -> {
          do {
            int atLeast = committed.get();
            int price = kind < 2 ? read(kind) : transaction().execute(status -> read(kind));
            assertThat(price).isGreaterThanOrEqualTo(atLeast);
          } while (!writers.stream().allMatch(CompletableFuture::isDone));
          return true;
        }))
        .toList();

    writers.forEach(CompletableFuture::join);
    readers.forEach(CompletableFuture::join);
    assertThat(prices.get(1)).isEqualTo(committed.get()).isEqualTo(prices.stored(1));
  }

  private int read(int kind) {
    return kind % 2 == 0 ? prices.get(1) : prices.getOnce(1);
  }

  /** Committed prices only rise, and rolled-back ones are negative. */
  private boolean write(Random random, AtomicInteger committed) {
    JdbcTemplate jdbc = application.getBean(JdbcTemplate.class);
    for (int i = 0; i < 100; i++) {
      int price = transaction().execute(status -> {
        String locking = "SELECT price FROM prices WHERE id = 1 FOR UPDATE";
        int next = jdbc.queryForObject(locking, Integer.class) + 1;
        if (random.nextInt(3) == 0) {
          next = -next;
          status.setRollbackOnly();
        }
        switch (random.nextInt(3)) {
          case 0 -> prices.put(1, next, () -> {});
          case 1 -> prices.evict(1, next);
          default -> prices.evictAll(1, next);
        }
        assertThat(read(random.nextInt(2))).isEqualTo(next);
        return next;
      });
      committed.accumulateAndGet(price, Math::max);
    }
    return true;
  }

  private void startInterrupted(String... properties) {
    application = start(Interrupted.class, properties);
    prices = application.getBean(Prices.class);
  }
}
