package dev.kermes.spring;

import dev.kermes.cache.CacheSession;
import dev.kermes.cache.Lookup;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheErrorHandler;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;

/**
 * The cache that the {@code CacheManager} returns. No method declares a value type here, so a write
 * takes the type from the value, and a read first looks at the entry's type label.
 */
final class ProgrammaticCache extends AbstractSpringCache {
  ProgrammaticCache(TypedCacheRegistry types) {
    super(types);
  }

  Cache viewFor(CacheOperationInvocationContext<?> call, CacheErrorHandler errors) {
    return new AnnotatedMethodCache(
        types, types.ofMethod(call.getMethod(), call.getTarget().getClass()), errors);
  }

  @Override
  Lookup<TypedValue<?>> lookup(String key) {
    Lookup<TypedValue<?>> untyped = types.untyped().lookup(key);
    return untyped.value().map(entry -> types.of(entry).lookup(key)).orElse(untyped);
  }

  @Override
  @Nullable
  Object load(String key, LoaderCall load) {
    TypedValue<?> untyped =
        load.getOrLoad(types.untyped(), key, value -> typeOf(value).entry(value));
    if (load.hasRun()) {
      return load.result();
    }
    return untyped == null ? load.run() : types.of(untyped).get(key, load);
  }

  @Override
  CompletableFuture<?> load(String key, FutureLoaderCall load) {
    return load.getOrLoad(
        types.untyped(),
        key,
        value -> typeOf(value).entry(value),
        untyped -> types.of(untyped).get(key, load));
  }

  @Override
  TypedCache typeOf(@Nullable Object value) {
    return types.ofValue(value);
  }

  /** Spring asks its error handler only about annotations. */
  @Override
  void change(
      Runnable change, Runnable eviction, BiConsumer<CacheErrorHandler, RuntimeException> report) {
    if (change.equals(eviction) && ThreadTransaction.endedWithStatements() != null) {
      new SpringCacheWrite(types).apply(change, eviction, failure -> {});
      return;
    }
    try (CacheSession unused = CacheSession.begin()) {
      change.run();
    }
  }
}
