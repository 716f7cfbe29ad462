package dev.kermes.spring;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.cache.annotation.CacheConfig;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.context.annotation.Import;
import reactor.core.publisher.Mono;

/** Each way of changing the first of the {@link Prices} with no transaction around the method. */
@CacheConfig(cacheNames = "prices")
@Import(Prices.class)
class Writers {
  private final Prices prices;

  record Row(int id, int price) {}

  enum Kind {
    EVICT,
    EVICT_FIRST,
    EVICT_ALL,
    EVICT_IF_RESULT,
    EVICT_ALL_IF_RESULT,
    EVICT_LATE_KEY,
    EVICT_ENTITY_BY_RESULT,
    PUT,
    PUT_BY_RESULT,
    FUTURE,
    FUTURE_BY_RESULT,
    MONO_BY_RESULT,
    STAGE,
    MONO;

    boolean knowsItsKeyAhead() {
      return this != EVICT_LATE_KEY && this != EVICT_ALL_IF_RESULT && !keyIsInResult();
    }

    boolean evictsAll() {
      return this == EVICT_ALL || this == EVICT_ALL_IF_RESULT;
    }

    boolean keyIsInResult() {
      return name().endsWith("BY_RESULT");
    }

    /** Runs the last argument just after the database has changed. */
    void write(Writers writers, int price, Runnable then) {
      switch (this) {
        case EVICT -> writers.evict(1, price, then);
        case EVICT_FIRST -> writers.evictFirst(price, then);
        case EVICT_ALL -> writers.evictAll(price, then);
        case EVICT_IF_RESULT -> writers.evictIfResult(price, then);
        case EVICT_LATE_KEY -> writers.evictLateKey(new AtomicReference<>(), price, then);
        case EVICT_ALL_IF_RESULT -> writers.evictAllIfResult(price, then);
        case EVICT_ENTITY_BY_RESULT -> writers.save(new Row(3, price), then);
        case FUTURE_BY_RESULT -> writers.futureByResult(price, then).join();
        case MONO_BY_RESULT -> writers.monoByResult(price, then).block();
        case PUT -> writers.put(price, then);
        case PUT_BY_RESULT -> writers.putByResult(price, then);
        case FUTURE -> writers.future(price, then).join();
        case STAGE -> writers.stage(price, then).toCompletableFuture().join();
        case MONO -> writers.mono(price, then).block();
      }
    }
  }

  Writers(Prices prices) {
    this.prices = prices;
  }

  @CacheEvict(key = "#id", condition = "#price > 0")
  public void evict(int id, int price, Runnable then) {
    update(price, then);
  }

  @CacheEvict(key = "1", beforeInvocation = true)
  public void evictFirst(int price, Runnable then) {
    update(price, then);
  }

  @CacheEvict(allEntries = true)
  public void evictAll(int price, Runnable then) {
    update(price, then);
  }

  @CacheEvict(key = "1", condition = "#result > 0")
  public int evictIfResult(int price, Runnable then) {
    return update(price, then);
  }

  @CacheEvict(allEntries = true, condition = "#result > 0")
  public int evictAllIfResult(int price, Runnable then) {
    return update(price, then);
  }

  /** It changes the first price, whatever id it is given. */
  @CacheEvict(key = "#result.id")
  public Row save(Row row, Runnable then) {
    return new Row(1, update(row.price(), then));
  }

  @CacheEvict(key = "#id.get()")
  public void evictLateKey(AtomicReference<Integer> id, int price, Runnable then) {
    id.set(1);
    update(price, then);
  }

  @CachePut(key = "#result > 0 ? 1 : 0", unless = "#result == 0")
  public CompletableFuture<Integer> futureByResult(int price, Runnable then) {
    return SpringFixture.inBackground(() -> update(price, then));
  }

  @CachePut(key = "#result > 0 ? 1 : 0", unless = "#result == 0")
  public Mono<Integer> monoByResult(int price, Runnable then) {
    return Mono.fromSupplier(() -> update(price, then));
  }

  @CachePut(key = "1")
  public int put(int price, Runnable then) {
    return update(price, then);
  }

  @CachePut(key = "#result > 0 ? 1 : 0", unless = "#result == 0")
  public int putByResult(int price, Runnable then) {
    return update(price, then);
  }

  @CachePut(key = "1")
  public CompletableFuture<Integer> future(int price, Runnable then) {
    return SpringFixture.inBackground(() -> update(price, then));
  }

  @CachePut(key = "1")
  public CompletionStage<Integer> stage(int price, Runnable then) {
    return CompletableFuture.completedFuture(update(price, then));
  }

  @CachePut(key = "1")
  public Mono<Integer> mono(int price, Runnable then) {
    return Mono.fromSupplier(() -> update(price, then));
  }

  @CachePut(key = "1")
  public Mono<Integer> hangingMono() {
    return Mono.never();
  }

  @CachePut(key = "1")
  public int remember(int price) {
    return price;
  }

  /** A load that overlaps the change finds the old price. */
  private int update(int price, Runnable then) {
    SpringFixture.elsewhere(() -> prices.get(1));
    prices.update(1, price);
    then.run();
    return price;
  }
}
