package dev.kermes.cache;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.kermes.cache.Cached.Source;
import dev.kermes.cache.EntryFactory.NewEntry;
import dev.kermes.cache.EntryFactory.StampedKey;
import dev.kermes.cache.EntryReader.Observation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A read that the near cache could not answer: Redis, then the loader, then the last value. */
final class ReadPath<K, V> {
  private final RedisCacheComponents<K, V> redis;
  private final @Nullable NearCache<K, V> near;
  private final LastValues<K, V> lastValues;
  private final LoadCoordinator<K, V> misses;
  private final LoadFutureCoordinator<K, V> futureMisses;
  private final LoadRefresher<K, V> refresher;
  private final AsyncReadExecutor<K, V> asyncReads;
  private final LoadDependencyRecorder<K, V> dependencies;
  private final ReadMissPredictor predictor = new ReadMissPredictor();

  ReadPath(
      RedisCacheComponents<K, V> redis,
      @Nullable NearCache<K, V> near,
      LastValues<K, V> lastValues) {
    this.redis = redis;
    this.near = near;
    this.lastValues = lastValues;
    this.misses = new LoadCoordinator<>(redis);
    this.futureMisses = new LoadFutureCoordinator<>(redis);
    this.refresher = new LoadRefresher<>(redis);
    this.dependencies = new LoadDependencyRecorder<>(redis);
    this.asyncReads =
        new AsyncReadExecutor<>(redis, target -> read(target, redis.settings().loaders()));
  }

  /** Without loaders, a miss is null. */
  @Nullable
  ReadResult<V> read(EntryKey<K> target, @Nullable LoadFunctions<K, V> loaders) {
    return read(List.of(target), loaders).get(target.key());
  }

  /** Without loaders, misses are left out. */
  Map<K, ReadResult<V>> read(List<EntryKey<K>> targets, @Nullable LoadFunctions<K, V> loaders) {
    long start = System.nanoTime();
    LoadScope scope = LoadScope.current();
    if (scope != null && loaders != null) {
      targets.forEach(target -> scope.rejectCycle(target.entry(), List.of()));
    }
    Map<K, ReadResult<V>> answers = new HashMap<>();
    if (loaders == null) {
      List<Observation<K, V>> missed = readHits(targets, answers);
      dependencies.onMisses(missed);
    } else {
      try {
        // The load that this caller waits for may need its connection.
        boolean holdsConnection =
            CacheTransaction.current() != null || CacheSession.mayHoldConnection();
        Duration longestWait = holdsConnection ? redis.settings().leaseTime() : null;
        readOrLoad(targets, new LoadRequest<>(loaders, start, longestWait, answers));
      } catch (RuntimeException | Error e) {
        dependencies.onUnknown(targets.get(0));
        throw e;
      }
    }
    dependencies.onAnswers(targets, answers);
    return answers;
  }

  /** A plain hit takes no thread while it waits. Anything else is left to the blocking read. */
  CompletableFuture<Cached<V>> readAsync(EntryKey<K> target) {
    NearCache.Start start = nearStart();
    return redis.reader().simpleHit(target).thenCompose(hit -> {
      if (hit == null) {
        return asyncReads.read(target);
      }
      predictor.record(1, 0);
      onHits(List.of(new Observation<>(target, EntryHeader.UNREACHABLE, hit)), start);
      return CompletableFuture.completedFuture(new Cached<>(hit.value(), Source.REDIS));
    });
  }

  /** Not for a thread that is in a loader or a transaction. */
  CompletableFuture<Optional<V>> readOrStart(
      EntryKey<K> target, Supplier<? extends CompletableFuture<? extends @Nullable V>> start) {
    NearCache.Start began = nearStart();
    LoadLeases.LeasingRead<K, V> read = leasesWithRead()
        ? redis.leases().readOrTake(target, TokenGenerator.nextNonce())
        : new LoadLeases.LeasingRead<>(
            redis.reader().read(List.of(target)).get(0), new LoadLeases.Grant<>());
    keepHits(List.of(read.seen()), new HashMap<>(), began);
    ReadResult<V> hit = read.seen().hit();
    if (hit != null) {
      return CompletableFuture.completedFuture(hit.value());
    }
    return futureMisses.answer(
        new LoadFutureCoordinator.Load<>(target, start, redis.leases().viewOfLoad()),
        read.seen(),
        read.grant());
  }

  Lookup<V> lookup(EntryKey<K> target) {
    Map<K, ReadResult<V>> answers = new HashMap<>();
    List<Observation<K, V>> missed;
    LoadLeases.Grant<K> taken = null;
    if (leasesWithRead()) {
      NearCache.Start start = nearStart();
      LoadLeases.LeasingRead<K, V> read = redis.leases().readOrTakeShared(target);
      missed = keepHits(List.of(read.seen()), answers, start);
      taken = read.grant();
    } else {
      missed = readHits(List.of(target), answers);
    }
    ReadResult<V> hit = answers.get(target.key());
    if (hit != null) {
      dependencies.onAnswers(List.of(target), answers);
      return new Lookup<>(hit.value(), null);
    }
    return fillableMiss(
        target,
        taken == null || taken.tokens().isEmpty() ? redis.leases().takeShared(missed) : taken);
  }

  private Lookup<V> fillableMiss(EntryKey<K> target, LoadLeases.Grant<K> grant) {
    String lease = grant.tokens().get(target);
    if (lease == null) {
      dependencies.onUnknown(target);
      return new Lookup<>(Optional.empty(), value -> {});
    }
    StampedKey<K> stamped =
        redis.entries().stamp(List.of(target), grant.generations()).get(0);
    dependencies.onLeased(stamped, lease);
    CacheTransaction transaction = CacheTransaction.current();
    DataFreshness view = redis.leases().viewOfLoad();
    return new Lookup<>(Optional.empty(), value -> {
      if (transaction == null || transaction == CacheTransaction.current()) {
        NewEntry<K, V> created =
            redis.entries().create(stamped, redis.values().encode(value), false);
        fillWhenCommitted(List.of(created), grant.tokens(), view);
        dependencies.onFilled(created, lease);
      }
    });
  }

  /** A transaction must first see whether it has written the key itself. */
  private boolean leasesWithRead() {
    return predictor.expectsMiss() && !CacheTransaction.mayHaveWritten();
  }

  private NearCache.@Nullable Start nearStart() {
    return near == null ? null : near.start();
  }

  /** Reads the keys, puts the hits among the answers, and returns the misses. */
  private List<Observation<K, V>> readHits(
      List<EntryKey<K>> targets, Map<K, ReadResult<V>> answers) {
    NearCache.Start start = nearStart();
    return keepHits(redis.reader().read(targets), answers, start);
  }

  @CanIgnoreReturnValue
  private List<Observation<K, V>> keepHits(
      List<Observation<K, V>> observations,
      Map<K, ReadResult<V>> answers,
      NearCache.@Nullable Start start) {
    CacheTransaction transaction = CacheTransaction.current();
    List<Observation<K, V>> hits = new ArrayList<>(observations.size());
    List<Observation<K, V>> missed = new ArrayList<>();
    for (Observation<K, V> seen : observations) {
      Observation<K, V> observation = transaction == null ? seen : transaction.view(seen, redis);
      ReadResult<V> hit = observation.hit();
      if (hit == null) {
        missed.add(observation);
      } else {
        answers.put(observation.target().key(), hit);
        if (hit.source() == Source.REDIS) {
          hits.add(observation);
        }
      }
    }
    redis.meters().nearHits.add(answers.size() - hits.size());
    redis.meters().misses.add(missed.size());
    predictor.record(hits.size(), missed.size());
    onHits(hits, start);
    return missed;
  }

  private void onHits(List<Observation<K, V>> hits, NearCache.@Nullable Start start) {
    redis.meters().hits.add(hits.size());
    LoadFunctions<K, V> loaders = redis.settings().loaders();
    long now = redis.layout().kermes.now().toEpochMilli();
    Map<EntryKey<K>, String> due = new LinkedHashMap<>();
    for (Observation<K, V> observation : hits) {
      ReadResult<V> hit = requireNonNull(observation.hit());
      lastValues.remember(observation.target().key(), hit);
      if (near != null && start != null) {
        near.keep(observation.target(), hit, start);
      }
      if (hit.entry().refreshAt() <= now) {
        due.put(observation.target(), hit.entry().token());
      }
    }
    if (loaders != null && !due.isEmpty() && redis.settings().expiry().refreshAhead() > 0) {
      refresher.refresh(due, loaders);
    }
  }

  private void readOrLoad(List<EntryKey<K>> targets, LoadRequest<K, V> request) {
    if (targets.size() == 1 && leasesWithRead()) {
      NearCache.Start start = nearStart();
      loadOrUseLastValues(
          targets,
          request,
          () -> misses.readOrLoad(
              targets.get(0), request, seen -> keepHits(List.of(seen), request.answers(), start)));
    } else {
      List<Observation<K, V>> missed = readHits(targets, request.answers());
      if (CacheTransaction.mayHaveWritten()) {
        loadAlone(missed, request);
      } else if (!missed.isEmpty()) {
        loadOrUseLastValues(targets, request, () -> misses.answer(missed, request));
      }
    }
    if (request.answers().size() < targets.size()) {
      List<Observation<K, V>> left = Lists.transform(
          request.unanswered(targets),
          target -> new Observation<>(target, EntryHeader.UNREACHABLE, null));
      if (CacheTransaction.current() == null) {
        loadOrUseLastValues(targets, request, () -> loadAlone(left, request));
      } else {
        loadAlone(left, request);
      }
    }
  }

  private void loadAlone(List<Observation<K, V>> missed, LoadRequest<K, V> request) {
    request.loaders().loadsFor(missed).forEach(some -> loadInTransaction(some, request));
  }

  private void loadOrUseLastValues(
      List<EntryKey<K>> targets, LoadRequest<K, V> request, Runnable load) {
    try {
      load.run();
      request.answers().forEach(lastValues::remember);
    } catch (RuntimeException e) {
      List<EntryKey<K>> left = request.unanswered(targets);
      left.forEach(target -> request.answer(target, lastValues.recall(target.key())));
      if (!request.unanswered(left).isEmpty()) {
        throw e;
      }
      redis.meters().lastValues.add(left.size());
    }
  }

  /**
   * The loader may see uncommitted rows, so its result is shared with no one before the commit. It
   * waits for no one either, since that load may itself wait for this transaction's locks.
   */
  private void loadInTransaction(List<Observation<K, V>> missed, LoadRequest<K, V> request) {
    List<EntryKey<K>> targets = Lists.transform(missed, Observation::target);
    LoadLeases.Grant<K> grant = redis.leases().takeShared(missed);
    List<StampedKey<K>> stampedKeys = grant.tokens().isEmpty()
        ? EntryFactory.unstamped(targets)
        : redis.entries().stamp(targets, grant.generations());
    DataFreshness view = redis.leases().viewOfLoad();
    List<NewEntry<K, V>> loaded =
        redis.entries().load(stampedKeys, request.loaders(), new LoadScope(targets));
    loaded.forEach(created -> request.answer(created.target(), created.answer()));
    fillWhenCommitted(loaded, grant.tokens(), view);
  }

  private void fillWhenCommitted(
      List<NewEntry<K, V>> loaded, Map<EntryKey<K>, String> tokens, @Nullable DataFreshness view) {
    Runnable fill = () -> redis.leases().fill(loaded, tokens, view);
    if (CacheTransaction.mayHaveWritten()) {
      requireNonNull(CacheTransaction.current()).loads().add(loaded, tokens, fill);
    } else {
      fill.run();
    }
  }
}
