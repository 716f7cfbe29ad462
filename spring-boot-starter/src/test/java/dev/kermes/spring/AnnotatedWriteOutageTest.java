package dev.kermes.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.kermes.localredis.FaultProxy;
import dev.kermes.localredis.LocalRedis;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.transaction.annotation.Propagation;

/** Annotated methods whose work leaves its transaction while Redis is down. */
class AnnotatedWriteOutageTest extends PricesFixture {
  @AutoClose
  private final LocalRedis server = LocalRedis.start();

  @AutoClose
  private final FaultProxy network = FaultProxy.to(server);

  private AnnotatedWriteTest.Service service;

  @ParameterizedTest
  @ValueSource(classes = {Prices.class, OutageTest.Lenient.class})
  void aFailedEvictionInAnAfterCommitListenerIsReplayed(Class<?> configuration) {
    startWith(configuration);
    prices.get(1);
    loseRedis();

    commit(() -> {
      prices.update(1, 11);
      application.publishEvent(new AnnotatedWriteTest.Committed(() -> service.evict(() -> {})));
    });
    network.heal();

    assertThatTheNewPriceIsServedOnceRedisIsBack();
  }

  @Test
  void aFailedEvictionThatFollowsItsChangeIsReplayed() {
    startWith();
    prices.get(1);
    loseRedis();

    prices.update(1, 11);
    assertThatThrownBy(service::evictLabelAndPrice).hasMessageContaining("Redis");
    network.heal();

    assertThatTheNewPriceIsServedOnceRedisIsBack();
  }

  @Test
  void theErrorHandlerIsAskedAboutAFutureThatEndsBeforeTheCommit() {
    startWith(OutageTest.Lenient.class);
    loseRedis();

    Throwable thrown = catchThrowable(() -> commit(() -> {
      CompletableFuture<Void> sent = new CompletableFuture<>();
      CompletableFuture<Integer> result = service.evictAndNotify(11, sent);
      elsewhere(() -> sent.complete(null));
      result.join();
    }));
    network.heal();

    assertThat(thrown).isNull();
    assertThat(prices.stored(1)).isEqualTo(11);
  }

  @Test
  void noInnerTransactionOfABatchCommitsWhileRedisIsDown() {
    startWith();
    prices.get(1);
    loseRedis();

    Throwable thrown = catchThrowable(() -> commit(() -> service.evict(() -> {
      for (int price : new int[] {11, 12}) {
        // A batch logs the failure of one item and goes on.
        Throwable unused =
            catchThrowable(() -> inner(Propagation.REQUIRES_NEW, () -> prices.update(1, price)));
      }
    })));
    network.heal();

    assertThat(thrown).isNotNull();
    assertThat(prices.stored(1)).isEqualTo(10);
  }

  @Test
  void aSwallowedErrorAtASuspensionLetsBothTransactionsCommit() {
    startWith(OutageTest.Lenient.class);
    prices.get(1);
    loseRedis();

    commit(() -> service.evict(() -> inner(Propagation.REQUIRES_NEW, () -> prices.update(1, 11))));
    network.heal();

    assertThatTheNewPriceIsServedOnceRedisIsBack();
  }

  /** Returns once the application knows, so that it sends nothing more. */
  private void loseRedis() {
    network.refuse();
    Cache other = application.getBean(CacheManager.class).getCache("other");
    eventually()
        .untilAsserted(
            () -> assertThatThrownBy(() -> other.evict(1)).hasMessageContaining("was not sent"));
  }

  private void assertThatTheNewPriceIsServedOnceRedisIsBack() {
    assertThat(prices.stored(1)).isEqualTo(11);
    eventually().until(() -> isCached(2));
    eventually().untilAsserted(() -> assertThat(prices.get(1)).isEqualTo(11));
  }

  private void startWith(Class<?>... more) {
    application = start(application(AnnotatedWriteTest.Service.class)
        .sources(more)
        .properties("kermes.url=" + network.url(), "kermes.cache.read-timeout=500ms"));
    prices = application.getBean(Prices.class);
    service = application.getBean(AnnotatedWriteTest.Service.class);
    eventually().until(() -> isCached(2));
  }
}
