package dev.kermes.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.kermes.spring.Catalog.Product;
import dev.kermes.spring.Catalog.Summary;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ApplicationContext;

class CacheAnnotationsTest extends SpringFixture {
  private static final Product TEA = new Product(1, "tea");
  private static final Product MUG = new Product(2, "mug");

  private Catalog catalog;
  private Cache byHand;

  @BeforeEach
  void startCatalog() {
    ApplicationContext application = start(Catalog.class);
    catalog = application.getBean(Catalog.class);
    byHand = application.getBean(CacheManager.class).getCache("catalog");
  }

  @Test
  void anotherProcessReadsEachValueByItsDeclaredType() throws Exception {
    catalog.product(1, () -> TEA);
    catalog.product(2, () -> null);
    catalog.optional(3, () -> Optional.of(MUG));
    catalog.optional(4, Optional::empty);
    catalog.count(5, () -> 7L);
    catalog.grouped(6, () -> Map.of(1L, List.of(TEA, MUG)));
    catalog.inherited(7, () -> List.of(TEA));
    catalog.once(8, () -> null);
    catalog.future(9, () -> TEA).join();
    catalog.mono(10, () -> TEA).block();
    catalog.flux(11, () -> TEA).blockLast();

    Catalog other = start(Catalog.class).getBean(Catalog.class);

    assertThat(other.product(1, this::unused)).isEqualTo(TEA);
    assertThat(other.product(2, this::unused)).isNull();
    assertThat(other.optional(3, this::unused)).contains(MUG);
    assertThat(other.optional(4, this::unused)).isEmpty();
    assertThat(other.count(5, this::unused)).isEqualTo(7);
    assertThat(other.grouped(6, this::unused)).isEqualTo(Map.of(1L, List.of(TEA, MUG)));
    assertThat(other.inherited(7, this::unused)).containsExactly(TEA);
    assertThat(other.once(8, this::unused)).isNull();
    assertThat(other.future(9, this::unused).join()).isEqualTo(TEA);
    assertThat(other.mono(10, this::unused).block()).isEqualTo(TEA);
    assertThat(other.flux(11, this::unused).collectList().block()).containsExactly(TEA, TEA);
  }

  @Test
  void aTypeThatIsNeverCachedIsSoonSerializedOnlyNowAndThen() {
    AtomicInteger serialized = new AtomicInteger();
    Object uncacheable = new Object() {
      @JsonValue
      int json() {
        return serialized.incrementAndGet();
      }
    };

    for (int i = 0; i < 250; i++) {
      assertThat(catalog.anythingOnce(1, () -> uncacheable)).isSameAs(uncacheable);
    }

    assertThat(serialized).hasValue(102);
  }

  @Test
  void evictingANullKeyLeavesTheOtherEntries() {
    catalog.put(1, TEA);

    Throwable unused = catchThrowable(() -> byHand.evict(null));

    assertThat(catalog.product(1, this::unused)).isEqualTo(TEA);
  }

  @Test
  void methodsShareAKeyOnlyIfTheyShareAType() throws Exception {
    catalog.put(1, TEA);
    assertThat(catalog.optional(1, this::unused)).contains(TEA);
    assertThat(catalog.once(1, this::unused)).isEqualTo(TEA);

    assertThat(catalog.summary(1, () -> new Summary("own"))).isEqualTo(new Summary("own"));
    assertThat(catalog.summary(1, this::unused)).isEqualTo(new Summary("own"));

    catalog.put(1, null);
    assertThat(catalog.optional(1, this::unused)).isEmpty();
    assertThat(catalog.count(1, () -> 3L)).isEqualTo(3);
  }

  @Test
  void evictionsReachEntriesOfEveryType() {
    catalog.product(1, () -> TEA);
    catalog.count(2, () -> 1L);
    String joined = catalog.joined("a,b", "c");
    assertThat(catalog.joined("a", "b,c")).startsWith("a|b,c");

    catalog.evict(1);
    assertThat(catalog.product(1, () -> MUG)).isEqualTo(MUG);
    assertThat(catalog.joined("a,b", "c")).isEqualTo(joined);

    catalog.evictAll();
    assertThat(catalog.product(1, () -> TEA)).isEqualTo(TEA);
    assertThat(catalog.count(2, () -> 2L)).isEqualTo(2);
    assertThat(catalog.joined("a,b", "c")).isNotEqualTo(joined);
  }

  @Test
  void aMethodThatBeganBeforeAChangeCannotCacheItsOldResult() throws Exception {
    List<Runnable> changes =
        List.of(() -> catalog.evict(1), catalog::evictAll, () -> catalog.put(1, MUG));
    for (Runnable change : changes) {
      Callable<Product> overtaken = () -> {
        CompletableFuture.runAsync(change).join();
        return TEA;
      };
      catalog.evict(1);
      catalog.product(1, () -> call(overtaken));
      assertThat(catalog.product(1, () -> MUG)).isEqualTo(MUG);

      catalog.evict(1);
      catalog.once(1, overtaken);
      assertThat(catalog.once(1, () -> MUG)).isEqualTo(MUG);
    }
  }

  @Test
  void aSyncMethodIsCachedEvenIfAMethodThatItCallsIsNot() throws Exception {
    catalog.once(1, () -> {
      catalog.summary(2, () -> null);
      return catalog.product(3, () -> TEA);
    });

    assertThat(catalog.once(1, this::unused)).isEqualTo(TEA);
    catalog.evict(2);
    assertThat(catalog.once(1, () -> MUG)).isEqualTo(MUG);
  }

  @Test
  void syncRunsTheMethodOnceAcrossProcesses() {
    List<Catalog> processes = List.of(catalog, start(Catalog.class).getBean(Catalog.class));
    AtomicInteger arrived = new AtomicInteger();
    AtomicInteger runs = new AtomicInteger();

    List<CompletableFuture<Product>> calls = IntStream.range(0, 20)
        .mapToObj(i -> inBackground(() -> call(() -> {
          arrived.incrementAndGet();
          return processes.get(i % 2).once(1, () -> {
            runs.incrementAndGet();
            eventually().until(() -> arrived.get() == 20);
            return TEA;
          });
        })))
        .toList();

    assertThat(calls).map(CompletableFuture::join).containsOnly(TEA);
    assertThat(runs).hasValue(1);
  }

  @Test
  void aSyncMethodThatThrowsFailsOnlyItsOwnCallerAndGivesUpItsLease() {
    CompletableFuture<Product> waited = new CompletableFuture<>();
    Thread waiter = new Thread(() -> waited.complete(call(() -> catalog.once(1, () -> MUG))));
    IOException failure = new IOException("down");

    assertThatThrownBy(() -> catalog.once(1, () -> {
          waiter.start();
          eventually()
              .until(() -> Arrays.toString(waiter.getStackTrace()).contains("LoadCoordinator"));
          throw failure;
        }))
        .isSameAs(failure);
    assertThat(waited.join()).isEqualTo(MUG);

    assertThatThrownBy(() -> catalog.once("lonely", () -> {
          assertThat(redis.keys()).anyMatch(key -> key.contains("lonely"));
          throw failure;
        }))
        .isSameAs(failure);
    assertThat(redis.keys()).noneMatch(key -> key.contains("lonely"));
  }

  @Test
  void syncStartsAFutureOnceAcrossProcessesAndBlocksNoCaller() {
    List<Catalog> processes = List.of(catalog, start(Catalog.class).getBean(Catalog.class));
    Thread caller = Thread.currentThread();
    CompletableFuture<Product> load = new CompletableFuture<>();
    CompletableFuture<Product> first = catalog.futureOnce(1, () -> {
      assertThat(Thread.currentThread()).isSameAs(caller);
      return load;
    });
    List<CompletableFuture<Product>> calls = IntStream.range(0, 200)
        .mapToObj(i -> i % 3 == 0
            ? processes.get(i % 2).mono(1, this::unused).toFuture()
            : processes.get(i % 2).futureOnce(1, this::unused))
        .toList();
    CompletableFuture<Product> programmatic = byHand.retrieve(1, this::unused);

    first.cancel(false);
    load.complete(TEA);

    assertThat(calls).map(CompletableFuture::join).containsOnly(TEA);
    assertThat(programmatic.join()).isEqualTo(TEA);
  }

  @Test
  void aSyncFutureThatFailsOrIsOvertakenLeavesItsWaitersToTheirOwnMethods() {
    IllegalStateException failure = new IllegalStateException("down");
    CompletableFuture<Product> failing = new CompletableFuture<>();
    CompletableFuture<Product> failed = catalog.futureOnce(1, () -> failing);
    CompletableFuture<Product> throwing = catalog.futureOnce(1, () -> {
      throw new IllegalArgumentException("own");
    });
    failing.completeExceptionally(failure);
    assertThatThrownBy(failed::join).cause().isSameAs(failure);
    assertThatThrownBy(throwing::join).cause().isInstanceOf(IllegalArgumentException.class);
    assertThat(redis.keys()).noneMatch(key -> key.contains(":e:"));

    CompletableFuture<Product> old = new CompletableFuture<>();
    CompletableFuture<Product> overtaken = catalog.futureOnce(1, () -> old);
    CompletableFuture<Product> waiter =
        catalog.futureOnce(1, () -> CompletableFuture.completedFuture(MUG));
    catalog.evict(1);
    old.complete(TEA);

    assertThat(overtaken.join()).isEqualTo(TEA);
    assertThat(waiter.join()).isEqualTo(MUG);
    assertThat(catalog.product(1, () -> MUG)).isEqualTo(MUG);
  }

  @Test
  void withoutSyncNoOneWaitsForAMethodThatRunsThrowsOrIsNotCached() {
    assertThatThrownBy(() -> catalog.product(1, () -> {
          assertThat(elsewhere(() -> catalog.summary(1, () -> null))).isNull();
          throw new IllegalStateException("down");
        }))
        .hasMessage("down");

    assertThat(call(() -> catalog.once(1, () -> TEA))).isEqualTo(TEA);
    assertThat(catalog.product(1, this::unused)).isEqualTo(TEA);
  }

  @Test
  void aValueThatJsonWouldChangeIsReturnedButNotCached() {
    assertThat(catalog.anythingOnce(1, () -> TEA)).isSameAs(TEA);
    assertThat(catalog.anythingOnce(1, () -> MUG)).isSameAs(MUG);

    catalog.put(2, TEA);
    catalog.put(2, new Product(2, "x".repeat(9 << 20)));
    assertThat(catalog.product(2, () -> MUG)).isEqualTo(MUG);
  }

  @Test
  void codeThatUsesTheCacheByHandMeetsTheAnnotations() {
    catalog.product(1, () -> TEA);
    assertThat(byHand.get(1).get()).isEqualTo(TEA);
    assertThat(byHand.get(1, Product.class)).isEqualTo(TEA);
    assertThat(byHand.<Product>get(1, this::unused)).isEqualTo(TEA);
    assertThatThrownBy(() -> byHand.get(1, String.class)).isInstanceOf(IllegalStateException.class);

    byHand.put(2, List.of(MUG));
    byHand.put(3, null);
    assertThat(byHand.get(4, () -> MUG)).isEqualTo(MUG);
    assertThat(catalog.inherited(2, this::unused)).containsExactly(MUG);
    assertThat(catalog.product(3, this::unused)).isNull();
    assertThat(catalog.product(4, this::unused)).isEqualTo(MUG);

    assertThat(byHand.putIfAbsent(5, TEA)).isNull();
    assertThat(byHand.putIfAbsent(5, MUG).get()).isEqualTo(TEA);
    byHand.evictIfPresent(5);
    assertThat(byHand.get(5)).isNull();
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // It never returns.
  private <T> T unused() {
    throw new AssertionError("The method ran, though its result was cached.");
  }

  private static <T> T call(Callable<T> code) {
    try {
      return code.call();
    } catch (Exception e) {
      throw new AssertionError(e);
    }
  }
}
