package dev.kermes.spring;

import dev.kermes.cache.Lookup;
import java.util.concurrent.CompletableFuture;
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

  private final TypedCache declared;
  private final CacheErrorHandler errors;
  private volatile @Nullable Lookup<TypedValue<?>> read;
  private volatile @Nullable String readKey;

  final SpringCacheWrite write;

  AnnotatedMethodCache(TypedCacheRegistry types, TypedCache declared, CacheErrorHandler errors) {
    super(types);
    this.errors = errors;
    this.declared = declared;
    this.write = new SpringCacheWrite(types);
  }

  @Override
  Lookup<TypedValue<?>> lookup(String key) {
    Lookup<TypedValue<?>> lookup = declared.lookup(key);
    read = lookup;
    readKey = key;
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
  void change(
      Runnable change, Runnable eviction, BiConsumer<CacheErrorHandler, RuntimeException> report) {
    write.apply(change, eviction, failure -> report.accept(errors, failure));
  }

  /** Whether this has read the other's key, or with null any key of the other's cache. */
  boolean hasRead(AnnotatedMethodCache other, @Nullable Object key) {
    String text = readKey;
    return text != null
        && types.equals(other.types)
        && (key == null || text.equals(types.text(key)));
  }

  /**
   * After a method that failed: evicts a key, or with null the whole cache.
   *
   * @param mayStillTakeEffect whether the method has left a call to the database running
   */
  void evictAfterFailure(@Nullable Object key, boolean mayStillTakeEffect) {
    try {
      if (mayStillTakeEffect) {
        write.abandonMark();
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
}
