package dev.kermes.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;

/** Callbacks that keep a cache up to date after a commit, and write nothing to the database. */
class AfterCommitCallbackTest extends PricesFixture {
  private Cache cache;

  @BeforeEach
  void startWithACache() {
    application = start(Writers.class);
    prices = application.getBean(Prices.class);
    cache = application.getBean(CacheManager.class).getCache("prices");
    eventually().until(() -> isCached(2));
  }

  @Test
  void manyEvictionsStartFewThreads() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    threads.resetPeakThreadCount();
    int before = threads.getThreadCount();

    commit(() -> afterCommit(() -> {
      prices.stored(1);
      for (int id = 1000; id > 0; id--) {
        cache.evict(id);
      }
    }));
    eventually().until(() -> isCached(1) && isCached(2));

    assertThat(threads.getPeakThreadCount() - before).isLessThan(30);
  }

  @Test
  void aCacheThatIsClearedAndRefilledKeepsItsEntries() {
    commit(() -> afterCommit(() -> {
      cache.clear();
      cache.put(1, 10);
    }));
    eventually().until(() -> isCached(2));

    assertThat(cache.get(1)).isNotNull();
  }

  @Test
  void aPutAfterTheTransactionHasReturnedIsKept() {
    commit(() -> afterCommit(() -> cache.evict(1)));
    cache.put(1, 10);

    assertThat(cache.get(1)).isNotNull();
  }

  @Test
  void anAnnotatedPutIsStored() {
    commit(() -> afterCommit(() -> application.getBean(Writers.class).remember(11)));

    assertThat(cache.get(1, Integer.class)).isEqualTo(11);
  }
}
