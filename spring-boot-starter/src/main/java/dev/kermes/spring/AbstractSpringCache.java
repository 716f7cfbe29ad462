package dev.kermes.spring;

import dev.kermes.cache.CacheSession;
import dev.kermes.cache.CacheTransaction;
import dev.kermes.cache.Lookup;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.support.SimpleValueWrapper;
import org.springframework.util.ClassUtils;

/** Spring's cache interface on a Kermes cache. Subclasses say where a value's type comes from. */
abstract class AbstractSpringCache implements Cache {
  final TypedCacheRegistry types;

  AbstractSpringCache(TypedCacheRegistry types) {
    this.types = types;
  }

  abstract Lookup<TypedValue<?>> lookup(String key);

  abstract @Nullable Object load(String key, LoaderCall load);

  abstract CompletableFuture<?> load(String key, FutureLoaderCall load);

  abstract TypedCache typeOf(@Nullable Object value);

  /**
   * Makes a change within a {@link CacheSession}.
   *
   * @param eviction removes what the change would put or remove. It is the change itself unless
   *     that is a put.
   * @param report gives a failure at a later commit to an error handler
   */
  abstract void change(
      Runnable change, Runnable eviction, BiConsumer<CacheErrorHandler, RuntimeException> report);

  @Override
  public String getName() {
    return types.untyped().name();
  }

  @Override
  public Object getNativeCache() {
    return types.untyped();
  }

  @Override
  public @Nullable ValueWrapper get(Object key) {
    return lookup(types.text(key))
        .value()
        .map(entry -> new SimpleValueWrapper(entry.value()))
        .orElse(null);
  }

  @Override
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Spring's signature.
  public <T> @Nullable T get(Object key, @Nullable Class<T> type) {
    if (type != null) {
      types.ofClass(type);
    }
    ValueWrapper found = get(key);
    Object value = found == null ? null : found.get();
    if (value != null && type != null && !ClassUtils.isAssignableValue(type, value)) {
      throw new IllegalStateException(
          types.untyped() + " holds a " + value.getClass().getName() + ", not a " + type.getName());
    }
    return (T) value;
  }

  @Override
  @SuppressWarnings("unchecked") // As in every Spring cache, the caller vouches for the type.
  public <T> @Nullable T get(Object key, Callable<T> loader) {
    return (T) load(types.text(key), new LoaderCall(key, loader));
  }

  /** Blocks for the read, so that a miss runs the method on its caller's thread. */
  @Override
  public @Nullable CompletableFuture<?> retrieve(Object key) {
    ValueWrapper found = get(key);
    return found == null ? null : CompletableFuture.completedFuture(found);
  }

  @Override
  @SuppressWarnings("unchecked") // As above.
  public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
    return (CompletableFuture<T>) load(types.text(key), new FutureLoaderCall(loader));
  }

  @Override
  public void put(Object key, @Nullable Object value) {
    String text = types.text(key);
    change(
        () -> typeOf(value).put(text, value),
        evictionOf(text),
        (handler, failure) -> handler.handleCachePutError(failure, this, key, value));
  }

  @Override
  public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
    LoaderCall load = new LoaderCall(key, () -> value);
    Object found = load(types.text(key), load);
    return load.hasRun() ? null : new SimpleValueWrapper(found);
  }

  @Override
  public void evict(Object key) {
    Runnable eviction = evictionOf(types.text(key));
    change(
        eviction,
        eviction,
        (handler, failure) -> handler.handleCacheEvictError(failure, this, key));
  }

  @Override
  public void clear() {
    Runnable eviction = types.untyped()::invalidateAll;
    change(eviction, eviction, (handler, failure) -> handler.handleCacheClearError(failure, this));
  }

  @Override
  public boolean evictIfPresent(Object key) {
    CacheTransaction.nowAndAtCommit(() -> evict(key));
    return false;
  }

  @Override
  public boolean invalidate() {
    CacheTransaction.nowAndAtCommit(this::clear);
    return false;
  }

  final Runnable evictionOf(String text) {
    return () -> types.untyped().invalidate(text);
  }
}
