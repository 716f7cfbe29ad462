package dev.kermes.spring;

import dev.kermes.internal.Failures;
import dev.kermes.spring.TypeAwareCacheInterceptor.WriteOperation;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;

/**
 * One call of an annotated method, whose writes stay marked in Redis for as long as it can change
 * data: until it returns, until its future completes, or while its publisher is subscribed to. If
 * it starts and does not succeed, whatever it may have changed is evicted.
 */
final class KeyLockingInvocation {
  private static final boolean HAS_REACTOR =
      OptionalLibraries.isPresent("reactor.core.publisher.Flux");

  private final List<WriteOperation> writes;
  private final Class<?> returnType;
  private volatile boolean isUnfinished;

  /** Null if the method is unfinished because its subscriber has cancelled. */
  private volatile @Nullable Throwable failure;

  /** @param writes filled in by Spring's interceptor before it invokes the method */
  KeyLockingInvocation(List<WriteOperation> writes, Class<?> returnType) {
    this.writes = writes;
    this.returnType = returnType;
  }

  @Nullable
  @SuppressWarnings("FutureReturnValueIgnored") // The caller gets the future.
  Object run(
      CacheOperationInvoker method, Function<CacheOperationInvoker, @Nullable Object> interceptor) {
    Object result;
    try {
      result = interceptor.apply(() -> {
        if (publisherAdapter() == null) {
          mark();
        }
        isUnfinished = true;
        return method.invoke();
      });
    } catch (RuntimeException | Error e) {
      failure = e;
      end();
      throw e;
    }
    if (result instanceof CompletableFuture<?> future && !writes.isEmpty()) {
      // The caller gets a copy, because cancelling a future skips the action that completes it.
      return future
          .whenComplete((value, thrown) -> {
            failure = thrown;
            if (thrown == null) {
              isUnfinished = false;
            }
            end();
          })
          .copy();
    }
    isUnfinished = false;
    end();
    ReactiveAdapter adapter = publisherAdapter();
    return adapter == null || result == null ? result : Reactor.marking(this, adapter, result);
  }

  private @Nullable ReactiveAdapter publisherAdapter() {
    return writes.isEmpty() || !HAS_REACTOR || CompletionStage.class.isAssignableFrom(returnType)
        ? null
        : ReactiveAdapterRegistry.getSharedInstance().getAdapter(returnType);
  }

  private void mark() {
    writes.forEach(WriteOperation::mark);
  }

  private void end() {
    if (isUnfinished) {
      Throwable cause = failure;
      boolean mayStillTakeEffect = cause == null || Failures.mayStillTakeEffect(cause);
      writes.forEach(write -> write.evictAfterFailure(mayStillTakeEffect));
    }
    writes.forEach(WriteOperation::unmark);
  }

  /** Loaded only where Reactor is there. */
  private static final class Reactor {
    static Object marking(KeyLockingInvocation call, ReactiveAdapter adapter, Object result) {
      return adapter.fromPublisher(Flux.using(
          () -> new KeyLockingInvocation(call.writes, call.returnType),
          subscription -> {
            subscription.mark();
            subscription.isUnfinished = true;
            // A single value is followed by a cancellation, and not by completion.
            return Flux.from(adapter.toPublisher(result))
                .doOnNext(item -> subscription.isUnfinished = adapter.isMultiValue())
                .doOnError(thrown -> subscription.failure = thrown)
                .doOnComplete(() -> subscription.isUnfinished = false);
          },
          KeyLockingInvocation::end));
    }
  }
}
