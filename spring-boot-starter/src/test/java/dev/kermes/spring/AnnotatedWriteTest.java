package dev.kermes.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.Caching;
import org.springframework.context.annotation.Import;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.event.TransactionalEventListener;
import org.springframework.transaction.support.TransactionTemplate;
import reactor.core.publisher.Mono;

/** Annotated methods whose work is not all in one transaction, or all outside one. */
class AnnotatedWriteTest extends PricesFixture {
  private Service service;

  record Committed(Runnable work) {}

  public record Row(int id, Runnable onRead) {
    public int idAfterAPause() {
      onRead.run();
      return id;
    }
  }

  @Import(Prices.class)
  static class Service {
    private final Prices prices;

    Service(Prices prices) {
      this.prices = prices;
    }

    @CacheEvict(cacheNames = "prices", key = "1")
    public void evict(Runnable work) {
      work.run();
    }

    @CacheEvict(cacheNames = "prices", key = "#result")
    public int evictByResult(Runnable work) {
      work.run();
      return 1;
    }

    @CacheEvict(cacheNames = "prices", allEntries = true)
    public void evictAll(Runnable work) {
      work.run();
    }

    @CacheEvict(cacheNames = "prices", key = "1")
    public CompletableFuture<Integer> evictAndNotify(int price, CompletableFuture<Void> sent) {
      prices.update(1, price);
      return sent.thenApply(unused -> price);
    }

    @CachePut(cacheNames = "prices", key = "1")
    public CompletableFuture<Integer> putAndNotify(int price, CompletableFuture<Void> sent) {
      prices.update(1, price);
      return sent.thenApply(unused -> price);
    }

    @CacheEvict(cacheNames = "prices", allEntries = true)
    public Mono<Integer> evictAllLater(CompletableFuture<Integer> done) {
      return Mono.fromFuture(done);
    }

    @CacheEvict(
        cacheNames = {"labels", "prices"},
        key = "1")
    public void evictLabelAndPrice() {}

    @Cacheable(cacheNames = "prices", key = "1")
    @CacheEvict(cacheNames = "prices", key = "1", condition = "#refresh", beforeInvocation = true)
    public int get(boolean refresh) {
      return prices.stored(1);
    }

    @Cacheable(cacheNames = "receipts", key = "#request")
    @CacheEvict(cacheNames = "prices", key = "1", beforeInvocation = true)
    public String repriceOnce(String request, Runnable work) {
      work.run();
      return "done";
    }

    @Cacheable("labels")
    public String label(int id) {
      return "costs " + prices.get(id);
    }

    @Caching(
        evict = {
          @CacheEvict(cacheNames = "labels", key = "#result.id"),
          @CacheEvict(cacheNames = "prices", key = "#result.idAfterAPause()")
        })
    public Row save(int price, Runnable betweenEvictions) {
      prices.update(1, price);
      return new Row(1, betweenEvictions);
    }

    @TransactionalEventListener
    public void on(Committed event) {
      event.work().run();
    }
  }

  @BeforeEach
  void startService() {
    application = start(Service.class);
    prices = application.getBean(Prices.class);
    service = application.getBean(Service.class);
  }

  @ParameterizedTest
  @EnumSource(names = {"REQUIRES_NEW", "NOT_SUPPORTED"})
  void aChangeThatCommitsOnItsOwnIsEvictedEvenIfTheCallerRollsBack(Propagation propagation) {
    prices.get(1);

    rollBack(() -> service.evict(() -> inner(propagation, () -> prices.update(1, 11))));

    assertThat(prices.stored(1)).isEqualTo(11);
    assertThat(prices.get(1)).isEqualTo(11);
  }

  @Test
  void anEvictionWhoseFutureEndsElsewhereStillFollowsTheCommit() {
    commit(() -> {
      CompletableFuture<Void> sent = new CompletableFuture<>();
      CompletableFuture<Integer> result = service.evictAndNotify(11, sent);
      elsewhere(() -> sent.complete(null));
      result.join();
      elsewhere(() -> prices.get(1));
    });

    assertThat(prices.stored(1)).isEqualTo(11);
    assertThat(prices.get(1)).isEqualTo(11);
  }

  @Test
  void aPutWhoseFutureEndsElsewhereIsRolledBack() {
    rollBack(() -> {
      CompletableFuture<Void> sent = new CompletableFuture<>();
      CompletableFuture<Integer> result = service.putAndNotify(11, sent);
      elsewhere(() -> sent.complete(null));
      result.join();
    });

    assertThat(prices.stored(1)).isEqualTo(10);
    assertThat(prices.get(1)).isEqualTo(10);
  }

  @Test
  void aWriteInAnAfterCommitListenerLeavesNoOldValue() {
    commit(() -> application.publishEvent(new Committed(() -> {
      prices.evict(1, 11);
      elsewhere(() -> prices.get(1));
    })));

    assertThat(prices.stored(1)).isEqualTo(11);
    eventually().until(() -> {
      assertThat(prices.get(1)).isEqualTo(11);
      return isCached(1);
    });
  }

  @Test
  void aLoadFromTheOldSnapshotOfAnAfterCommitListenerIsNotCached() {
    TransactionTemplate repeatable = transaction();
    repeatable.setIsolationLevel(TransactionDefinition.ISOLATION_REPEATABLE_READ);

    repeatable.executeWithoutResult(status -> application.publishEvent(new Committed(() -> {
      prices.stored(1);
      elsewhere(() -> {
        prices.evict(1, 11);
        return null;
      });
      prices.get(1);
    })));

    assertThat(prices.stored(1)).isEqualTo(11);
    assertThat(prices.get(1)).isEqualTo(11);
  }

  @Test
  void aTimedOutMethodWithAResultKeyKeepsItsKeyUncached() {
    assertThatThrownBy(() -> service.evictByResult(() -> {
          throw new UncheckedIOException(new SocketTimeoutException());
        }))
        .isInstanceOf(UncheckedIOException.class);

    prices.get(1);
    prices.update(1, 11);

    assertThat(prices.get(1)).isEqualTo(11);
  }

  @Test
  void aMissingFileDoesNotTurnTheCacheOff() {
    assertThatThrownBy(() -> service.evictAll(() -> {
          throw new UncheckedIOException(new NoSuchFileException("prices.csv"));
        }))
        .isInstanceOf(UncheckedIOException.class);

    assertThat(isCached(2)).isTrue();
  }

  @Test
  void twoSubscriptionsToOneMonoLeaveNoLock() {
    CompletableFuture<Integer> done = new CompletableFuture<>();
    Mono<Integer> write = service.evictAllLater(done);
    CompletableFuture<?> both = Mono.zip(write, write).toFuture();

    done.complete(1);
    both.join();

    eventually().until(() -> isCached(2));
  }

  @Test
  void aReadBetweenTwoEvictionsOfOneCallLeavesNoOldValue() {
    service.label(1);

    service.save(11, () -> elsewhere(() -> service.label(1)));

    assertThat(service.label(1)).isEqualTo("costs 11");
  }

  @Test
  void theCacheManagersEvictionInAnAfterCommitListenerLeavesNoOldValue() {
    commit(() -> application.publishEvent(new Committed(() -> {
      prices.update(1, 11);
      application.getBean(CacheManager.class).getCache("prices").evict(1);
      elsewhere(() -> prices.get(1));
    })));

    assertThat(prices.stored(1)).isEqualTo(11);
    assertThat(prices.get(1)).isEqualTo(11);
  }

  @Test
  void aCachedMethodThatFirstEvictsAnotherCacheLeavesNoOldValue() {
    service.repriceOnce("a", () -> {
      elsewhere(() -> prices.get(1));
      prices.update(1, 11);
    });

    assertThat(prices.get(1)).isEqualTo(11);
  }

  @Test
  void aForcedRefreshIsCached() {
    service.get(true);

    assertThat(application.getBean(CacheManager.class).getCache("prices").get(1))
        .isNotNull();
  }
}
