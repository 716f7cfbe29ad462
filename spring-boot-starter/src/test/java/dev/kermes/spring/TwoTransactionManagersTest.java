package dev.kermes.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.support.TransactionTemplate;

/** One manager's transaction runs inside another's, whose connection stays in use. */
class TwoTransactionManagersTest extends PricesFixture {
  static class TwoDatabases {
    @Bean
    @Primary
    PlatformTransactionManager first(DataSource source) {
      return new JdbcTransactionManager(source);
    }

    @Bean
    PlatformTransactionManager second() {
      return new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:second"));
    }
  }

  @BeforeEach
  void startBoth() {
    application = start(application(Prices.class)
        .sources(TwoDatabases.class)
        .properties("kermes.url=" + redis.url()));
    prices = application.getBean(Prices.class);
    eventually().until(() -> isCached(2));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLoadInsideAnotherManagersTransactionCachesNothingUncommitted(boolean readOnly) {
    TransactionTemplate second = second();
    second.setReadOnly(readOnly);

    rollBack(() -> {
      prices.evict(1, 11);
      second.executeWithoutResult(status -> prices.get(1));
    });

    assertThat(prices.stored(1)).isEqualTo(10);
    assertThat(prices.get(1)).isEqualTo(10);
  }

  @Test
  void anEvictionInsideAnotherManagersTransactionWaitsForItsOwnCommit() {

    commit(() -> {
      second().executeWithoutResult(status -> prices.evict(1, 11));
      elsewhere(() -> prices.get(1));
    });

    assertThat(prices.stored(1)).isEqualTo(11);
    assertThat(prices.get(1)).isEqualTo(11);
  }

  @Test
  void aPutInsideItIsNotServedAfterTheOuterRollback() {
    rollBack(() -> second().executeWithoutResult(status -> prices.put(1, 11, () -> {})));

    assertThat(prices.get(1)).isEqualTo(10);
  }

  @Test
  void aLoadInsideItIsCachedAtTheOuterCommit() {
    commit(() -> second().executeWithoutResult(status -> prices.get(1)));

    int loads = prices.loads();
    assertThat(prices.get(1)).isEqualTo(10);
    assertThat(prices.loads()).isEqualTo(loads);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void manyInnerTransactionsLoadAKeyOnce(boolean readOnly) {
    TransactionTemplate outer = second();
    outer.setReadOnly(readOnly);
    int loads = prices.loads();

    outer.executeWithoutResult(
        status -> IntStream.range(0, 10).forEach(i -> commit(() -> prices.get(1))));

    assertThat(prices.loads() - loads).isOne();
  }

  @Test
  @Tag("slow")
  void smallInnerTransactionsMayEvictAnyNumberOfKeys() {
    Cache cache = application.getBean(CacheManager.class).getCache("prices");

    second().executeWithoutResult(status -> {
      for (List<Integer> ids :
          Lists.partition(IntStream.range(2, 101_000).boxed().toList(), 1000)) {
        commit(() -> ids.forEach(cache::evict));
      }
      commit(() -> cache.evict(1));
      elsewhere(() -> prices.get(1));
    });

    assertThat(cache.get(1)).isNull();
  }

  @Test
  void anEndedInnerTransactionDoesNotMakeTheOuterOneLookEnded() {
    commit(() -> {
      second().executeWithoutResult(status -> {});
      prices.stored(1);
      inner(Propagation.NOT_SUPPORTED, () -> {
        application.getBean(CacheManager.class).getCache("prices").evict(1);
        assertThat(isCached(1)).isTrue();
      });
    });
  }

  private TransactionTemplate second() {
    return new TransactionTemplate(application.getBean("second", PlatformTransactionManager.class));
  }
}
