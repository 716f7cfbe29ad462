package dev.kermes.spring;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.kermes.internal.Failures;
import dev.kermes.spring.TypeAwareCacheInterceptor.WriteOperation;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.interceptor.CacheOperationInvoker;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import reactor.core.publisher.Flux;

/**
 * One call of an annotated method, whose writes stay marked in Redis for as long as it can change
 * data outside a transaction: until it returns, until its future completes, or while its publisher
 * is subscribed to. If it starts and does not succeed, whatever it may have changed is evicted.
 */
final class KeyLockingInvocation {
  private static final boolean HAS_REACTOR =
      OptionalLibraries.isPresent("reactor.core.publisher.Flux");

  private final List<WriteOperation> operations;
  private final Class<?> returnType;

  /** How many of the call's subscriptions, or the call itself, hold marks. */
  private final AtomicInteger marking;

  private List<Cache> reads = List.of();
  private volatile boolean hasMarked;
  private volatile boolean isUnfinished;

  /** Null if the method is unfinished because its subscriber has cancelled. */
  private volatile @Nullable Throwable failure;

  KeyLockingInvocation(Class<?> returnType) {
    this(new ArrayList<>(), returnType, new AtomicInteger());
  }

  private KeyLockingInvocation(
      List<WriteOperation> operations, Class<?> returnType, AtomicInteger marking) {
    this.operations = operations;
    this.returnType = returnType;
    this.marking = marking;
  }

  /** Spring's interceptor adds the method's annotations before it invokes the method. */
  void addWrite(WriteOperation operation) {
    operations.add(operation);
  }

  void addReads(List<Cache> views) {
    reads = reads.isEmpty() ? views : ImmutableList.copyOf(Iterables.concat(reads, views));
  }

  @Nullable
  @SuppressWarnings("FutureReturnValueIgnored") // The caller gets the future.
  Object run(
      CacheOperationInvoker method, Function<CacheOperationInvoker, @Nullable Object> interceptor) {
    Object result;
    try {
      result = interceptor.apply(() -> operations.isEmpty() ? method.invoke() : invoke(method));
    } catch (RuntimeException | Error e) {
      failure = e;
      end();
      throw e;
    }
    if (result instanceof CompletableFuture<?> future && !operations.isEmpty()) {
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

  private @Nullable Object invoke(CacheOperationInvoker method) {
    // A mark would keep the reloaded value out.
    operations.removeIf(
        operation -> operation.forcesReload(Iterables.filter(reads, AnnotatedMethodCache.class)));
    writes().forEach(SpringCacheWrite::start);
    CacheTransactionSynchronization transaction = ThreadTransaction.open();
    if (transaction == null && publisherAdapter() == null) {
      mark();
    }
    isUnfinished = true;
    Object result = transaction == null
        ? method.invoke()
        : transaction.watchForSuspension(method::invoke, this::mark);
    if (result instanceof CompletableFuture<?> future && !future.isDone()) {
      // The rest of its work runs on another thread.
      mark();
    }
    return result;
  }

  private @Nullable ReactiveAdapter publisherAdapter() {
    return operations.isEmpty()
            || !HAS_REACTOR
            || CompletionStage.class.isAssignableFrom(returnType)
        ? null
        : ReactiveAdapterRegistry.getSharedInstance().getAdapter(returnType);
  }

  private List<SpringCacheWrite> writes() {
    return FluentIterable.from(operations)
        .transformAndConcat(WriteOperation::writes)
        .toList();
  }

  /** It tries every cache even after a failure, so that each eviction is kept for a replay. */
  private void mark() {
    if (hasMarked) {
      return;
    }
    hasMarked = true;
    marking.incrementAndGet();
    RuntimeException first = null;
    for (Runnable step :
        FluentIterable.from(operations).transformAndConcat(WriteOperation::markingSteps)) {
      try {
        step.run();
      } catch (RuntimeException e) {
        first = requireNonNullElse(first, e);
      }
    }
    if (first != null) {
      unmark();
      throw first;
    }
  }

  private void unmark() {
    hasMarked = false;
    int stillRunning = marking.decrementAndGet();
    writes().forEach(write -> write.unmark(stillRunning));
  }

  private void end() {
    if (isUnfinished) {
      Throwable cause = failure;
      boolean mayStillTakeEffect = cause == null || Failures.mayStillTakeEffect(cause);
      operations.forEach(operation -> operation.evictAfterFailure(mayStillTakeEffect));
    }
    if (hasMarked) {
      repeatEarlyEvictions();
      unmark();
    }
  }

  /**
   * Between two evictions, a reader may have rebuilt the first entry from the second's old value.
   */
  private void repeatEarlyEvictions() {
    boolean isEarly = false;
    for (SpringCacheWrite write : Lists.reverse(writes())) {
      if (isEarly) {
        write.repeatEviction();
      }
      isEarly |= write.hasEvictedUnmarkedKeys();
    }
  }

  /** Loaded only where Reactor is there. */
  private static final class Reactor {
    static Object marking(KeyLockingInvocation call, ReactiveAdapter adapter, Object result) {
      return adapter.fromPublisher(Flux.using(
          () -> new KeyLockingInvocation(call.operations, call.returnType, call.marking),
          subscription -> {
            subscription.writes().forEach(SpringCacheWrite::start);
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
