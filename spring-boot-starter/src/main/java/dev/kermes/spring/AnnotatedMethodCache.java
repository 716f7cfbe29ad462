package dev.kermes.spring;

import dev.kermes.KermesException;
import dev.kermes.cache.CacheChange;
import dev.kermes.cache.CacheSession;
import dev.kermes.cache.Lookup;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.cache.interceptor.CacheErrorHandler;

/**
 * The cache that one annotation uses during one method call. Only {@code @Cacheable} reads, so a
 * put that follows a read stores the result of that miss. Such a put is dropped if the key changed
 * while the method ran, and that of a {@code @CachePut} then becomes an eviction.
 */
final class AnnotatedMethodCache extends AbstractSpringCache {
  private static final Logger log = LoggerFactory.getLogger(AnnotatedMethodCache.class);
  private static final boolean HAS_TRANSACTIONS = OptionalLibraries.isPresent(
      "org.springframework.transaction.support.TransactionSynchronizationManager");

  private final TypedCache declared;
  private final CacheErrorHandler errors;
  private final long startNanos = System.nanoTime();
  private volatile @Nullable Lookup<TypedValue<?>> read;
  private final AtomicReference<@Nullable CacheChange> marked = new AtomicReference<>();

  AnnotatedMethodCache(TypedCacheRegistry types, TypedCache declared, CacheErrorHandler errors) {
    super(types);
    this.errors = errors;
    this.declared = declared;
  }

  @Override
  Lookup<TypedValue<?>> lookup(String key) {
    Lookup<TypedValue<?>> lookup = declared.lookup(key);
    read = lookup;
    return lookup;
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    Lookup<TypedValue<?>> miss = read;
    if (miss == null) {
      super.put(key, value);
    } else {
      miss.fill(declared.entry(value));
    }
  }

  @Override
  @Nullable
  Object load(String key, LoaderCall load) {
    return declared.get(key, load);
  }

  @Override
  CompletableFuture<?> load(String key, FutureLoaderCall load) {
    return declared.get(key, load);
  }

  @Override
  TypedCache typeOf(@Nullable Object value) {
    return declared;
  }

  @Override
  void change(Runnable change, BiConsumer<CacheErrorHandler, RuntimeException> report) {
    CacheChange begun = marked.getAndSet(null);
    try (begun;
        CacheSession unused = CacheSession.since(startNanos)) {
      if (begun == null) {
        change.run();
      } else {
        begun.complete(change);
      }
    }
    CacheTransactionSynchronization transaction = transaction();
    if (transaction != null) {
      transaction.onCacheError(failure -> report.accept(errors, failure));
    }
  }

  /** Before the method runs: keeps a key empty, or with null the whole cache. */
  void mark(@Nullable Object key) {
    Runnable invalidation = key == null
        ? types.untyped()::invalidateAll
        : () -> types.untyped().invalidate(types.text(key));
    try (CacheSession unused = CacheSession.begin()) {
      marked.set(CacheChange.begin(invalidation));
    }
  }

  /** Before the method runs, if only its result tells what it changes. */
  void markAnyKey() {
    marked.set(CacheChange.beginOnAnyKey(types.untyped()));
  }

  /**
   * After a method that failed: evicts a key, or with null the whole cache.
   *
   * @param mayStillTakeEffect whether the method has left a call to the database running
   */
  void evictAfterFailure(@Nullable Object key, boolean mayStillTakeEffect) {
    CacheChange begun = mayStillTakeEffect ? marked.getAndSet(null) : null;
    try {
      if (begun != null) {
        begun.abandon();
      }
      if (key == null) {
        clear();
      } else {
        evict(key);
      }
    } catch (RuntimeException e) {
      // The caller must get the method's own exception.
      log.debug("{}: an eviction after a failed method failed too.", types.untyped(), e);
    }
  }

  /** After a method whose change Spring may have left out. */
  void unmark() {
    CacheChange begun = marked.getAndSet(null);
    try {
      if (begun != null) {
        begun.complete(() -> {});
      }
    } catch (KermesException e) {
      log.debug("{}: a mark could not be removed, and will expire.", types.untyped(), e);
    }
  }

  static @Nullable CacheTransactionSynchronization transaction() {
    return HAS_TRANSACTIONS ? CacheTransactionSynchronization.current() : null;
  }
}
