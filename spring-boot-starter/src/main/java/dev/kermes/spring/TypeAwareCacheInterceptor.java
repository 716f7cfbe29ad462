package dev.kermes.spring;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import dev.kermes.KermesException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheEvictOperation;
import org.springframework.cache.interceptor.CacheInterceptor;
import org.springframework.cache.interceptor.CacheOperation;
import org.springframework.cache.interceptor.CacheOperationInvocationContext;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.cache.interceptor.CacheResolver;
import org.springframework.cache.interceptor.CacheableOperation;
import org.springframework.core.PriorityOrdered;

/**
 * Spring's interceptor, but each call of an annotated method gets its own view of a cache. Spring's
 * {@link Cache} is told neither the method's return type nor which miss a put belongs to, and the
 * view knows both. A {@link CacheResolver} could not do this for annotations that name their own.
 *
 * <p>It also works out what a method is going to put or evict, so that {@link KeyLockingInvocation}
 * can have that marked in Redis.
 */
final class TypeAwareCacheInterceptor extends CacheInterceptor {
  private static final long serialVersionUID = 1;

  /** Spring creates a call's operations on the calling thread, before it runs anything else. */
  private static final ThreadLocal<@Nullable KeyLockingInvocation> CALL = new ThreadLocal<>();

  private final transient Set<Method> warned = ConcurrentHashMap.newKeySet();

  @Override
  protected @Nullable Object execute(
      CacheOperationInvoker invoker, Object target, Method method, @Nullable Object[] args) {
    KeyLockingInvocation outer = CALL.get();
    KeyLockingInvocation call = new KeyLockingInvocation(method.getReturnType());
    CALL.set(call);
    try {
      return call.run(invoker, marking -> super.execute(marking, target, method, args));
    } finally {
      CALL.set(outer);
    }
  }

  @Override
  protected CacheOperationContext getOperationContext(
      CacheOperation operation,
      Method method,
      @Nullable Object[] args,
      Object target,
      Class<?> targetClass) {
    if (operation instanceof CacheableOperation) {
      return super.getOperationContext(operation, method, args, target, targetClass);
    }
    WriteOperation write =
        new WriteOperation(getCacheOperationMetadata(operation, method, targetClass), args, target);
    requireNonNull(CALL.get()).addWrite(write);
    return write;
  }

  @Override
  protected Collection<? extends Cache> getCaches(
      CacheOperationInvocationContext<CacheOperation> call, CacheResolver resolver) {
    List<Cache> views = new ArrayList<>(1);
    for (Cache cache : super.getCaches(call, resolver)) {
      views.add(
          cache instanceof ProgrammaticCache named
              ? named.viewFor(call, getErrorHandler())
              : cache);
    }
    if (call.getOperation() instanceof CacheableOperation) {
      requireNonNull(CALL.get()).addReads(views);
    }
    return views;
  }

  /** One {@code @CachePut} or {@code @CacheEvict} in one call. */
  final class WriteOperation extends CacheOperationContext {
    private final CacheOperationMetadata metadata;
    private final @Nullable Object[] args;
    private volatile boolean isMarked;
    private volatile @Nullable Object markedKey;

    private WriteOperation(
        CacheOperationMetadata metadata, @Nullable Object[] args, Object target) {
      super(metadata, args, target);
      this.metadata = metadata;
      this.args = args;
    }

    /**
     * A step for each cache, which throws if Redis is down, unless the error handler swallows that.
     */
    List<Runnable> markingSteps() {
      if (!mayApply()) {
        return List.of();
      }
      isMarked = true;
      markedKey = keyIfKnown();
      // Emptying a whole cache in advance would cost too much if the condition turned out false.
      boolean isKnown = clears() ? !usesResult(getOperation().getCondition()) : markedKey != null;
      return FluentIterable.from(views())
          .<Runnable>transform(cache -> () -> mark(cache, isKnown))
          .toList();
    }

    /** Whether it only makes the same call's {@code @Cacheable} miss. */
    boolean forcesReload(Iterable<AnnotatedMethodCache> reads) {
      if (!(getOperation() instanceof CacheEvictOperation evict && evict.isBeforeInvocation())) {
        return false;
      }
      Object key = keyIfKnown();
      return Iterables.all(views(), view -> Iterables.any(reads, read -> read.hasRead(view, key)));
    }

    /**
     * Spring leaves the cache alone after a failure, but the data may have changed all the same. In
     * a transaction, the eviction is dropped if that rolls back.
     */
    void evictAfterFailure(boolean mayStillTakeEffect) {
      if (!isMarked && !mayApply()) {
        return;
      }
      Object known = keyIfKnown();
      Object key = known == null ? markedKey : known;
      for (AnnotatedMethodCache cache : views()) {
        if (key != null || clears()) {
          cache.evictAfterFailure(key, mayStillTakeEffect);
        } else if (cache.types.clearsOnFailure()) {
          warnOfClearing();
          cache.evictAfterFailure(null, mayStillTakeEffect);
        }
      }
    }

    Iterable<SpringCacheWrite> writes() {
      return Iterables.transform(views(), view -> view.write);
    }

    private void mark(AnnotatedMethodCache cache, boolean isKnown) {
      try {
        if (isKnown) {
          Object key = markedKey;
          cache.write.mark(
              key == null
                  ? cache.types.untyped()::invalidateAll
                  : cache.evictionOf(cache.types.text(key)));
        } else {
          cache.write.markAnyKey();
        }
      } catch (KermesException e) {
        report(e, cache, markedKey);
      }
    }

    private void warnOfClearing() {
      if (isMarked && warned.add(getMethod())) {
        logger.warn(getMethod() + " failed before its cache key was known, so all of "
            + getCacheNames() + " is evicted. To keep the entries, take the key from the method's"
            + " arguments, or do all its work in one transaction. If your methods never change data"
            + " before they fail, set kermes.cache.clear-on-failure=false.");
      }
    }

    private boolean clears() {
      return getOperation() instanceof CacheEvictOperation evict && evict.isCacheWide();
    }

    private boolean mayApply() {
      try {
        return usesResult(getOperation().getCondition()) || copy().isConditionPassing(null);
      } catch (RuntimeException needsTheMethodsWork) {
        return true;
      }
    }

    private @Nullable Object keyIfKnown() {
      try {
        return clears() || usesResult(getOperation().getKey()) ? null : copy().generateKey(null);
      } catch (RuntimeException needsTheMethodsWork) {
        return null;
      }
    }

    /** A context remembers its key and condition, which the method may still change. */
    private WriteOperation copy() {
      return new WriteOperation(metadata, args, getTarget());
    }

    private static boolean usesResult(String expression) {
      return expression.contains("#result");
    }

    private void report(KermesException failure, Cache cache, @Nullable Object key) {
      Object named = requireNonNullElse(key, getOperation().getKey());
      if (!(getOperation() instanceof CacheEvictOperation evict)) {
        getErrorHandler().handleCachePutError(failure, cache, named, null);
      } else if (evict.isCacheWide()) {
        getErrorHandler().handleCacheClearError(failure, cache);
      } else {
        getErrorHandler().handleCacheEvictError(failure, cache, named);
      }
    }

    private Iterable<AnnotatedMethodCache> views() {
      return Iterables.filter(getCaches(), AnnotatedMethodCache.class);
    }
  }

  /** Puts it in the place of Spring's, with the same configuration. */
  record Installer(BeanFactory beans) implements BeanPostProcessor, PriorityOrdered {
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
      if (bean.getClass() != CacheInterceptor.class) {
        return bean;
      }
      CacheInterceptor plain = (CacheInterceptor) bean;
      TypeAwareCacheInterceptor typing = new TypeAwareCacheInterceptor();
      typing.configure(
          plain::getErrorHandler, plain::getKeyGenerator, plain::getCacheResolver, null);
      typing.setCacheOperationSource(plain.getCacheOperationSource());
      typing.setBeanFactory(beans);
      return typing;
    }

    @Override
    public int getOrder() {
      return LOWEST_PRECEDENCE;
    }
  }
}
