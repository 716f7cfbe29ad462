package dev.kermes.cache;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.kermes.cache.Cached.Source;
import dev.kermes.cache.EntryFactory.NewEntry;
import dev.kermes.cache.EntryReader.Observation;
import dev.kermes.internal.RedisKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Answers misses, in rounds: load what can be leased, wait for what others have leased, and read
 * the rest again. A caller fills its own leases before it waits, so overlapping bulk reads cannot
 * block each other.
 */
final class LoadCoordinator<K, V> {
  private static final long MIN_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final long MAX_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final int MAX_CYCLE_LENGTH = 64;

  private final RedisCacheComponents<K, V> redis;
  private final LoadFallback<K, V> fallback;

  /** By the nonce that starts their leases' tokens, which is known before Redis grants them. */
  private final Map<String, LoadInFlight<K, V>> flights = new ConcurrentHashMap<>();

  LoadCoordinator(RedisCacheComponents<K, V> redis) {
    this.redis = redis;
    this.fallback = new LoadFallback<>(redis);
  }

  /**
   * Answers a key that has not been read yet. The read takes the lease if the key is free.
   *
   * @param keepHit gives a hit to the request, and returns any other observation
   */
  void readOrLoad(
      EntryKey<K> target,
      LoadRequest<K, V> request,
      Function<Observation<K, V>, List<Observation<K, V>>> keepHit) {
    List<Observation<K, V>> missed = new ArrayList<>(1);
    leaseAndLoad(request, nonce -> {
      LoadLeases.LeasingRead<K, V> read = redis.leases().readOrTake(target, nonce);
      missed.addAll(keepHit.apply(read.seen()));
      return read.grant();
    });
    if (!request.answers().containsKey(target.key())) {
      answer(missed, request);
    }
  }

  /** A request with a longest wait may be left with unanswered keys. */
  void answer(List<Observation<K, V>> misses, LoadRequest<K, V> request) {
    List<Observation<K, V>> seen = misses;
    while (!seen.isEmpty() && !request.isOverdue()) {
      if (Thread.currentThread().isInterrupted()) {
        throw LoadInFlight.interrupted(null);
      }
      List<Observation<K, V>> free = new ArrayList<>();
      List<Observation<K, V>> leased = new ArrayList<>();
      List<EntryKey<K>> closed = new ArrayList<>();
      for (Observation<K, V> observation : seen) {
        ReadResult<V> hit = observation.hit();
        if (hit != null) {
          request.answer(observation.target(), hit.from(Source.SHARED_LOAD));
        } else if (observation.header().state() == EntryHeader.State.LEASED) {
          leased.add(observation);
        } else if (observation.header().state() == EntryHeader.State.CLOSED) {
          closed.add(observation.target());
        } else {
          free.add(observation);
        }
      }
      for (List<Observation<K, V>> some : request.loaders().loadsFor(free)) {
        closed.addAll(leaseAndLoad(request, nonce -> redis.leases().take(some, nonce)));
      }
      if (request.holdsConnection()) {
        boolean mayGoOnWaiting = closed.isEmpty() && awaitLoadsWithoutConnection(leased);
        if (!mayGoOnWaiting) {
          return;
        }
      }
      fallback.load(closed, request);
      awaitOthers(leased, request);
      List<EntryKey<K>> left = request.unanswered(Lists.transform(seen, Observation::target));
      seen = left.isEmpty() ? List.of() : redis.reader().read(left);
    }
  }

  /** Returns the keys for which Redis gives no leases now. */
  @CanIgnoreReturnValue
  private List<EntryKey<K>> leaseAndLoad(
      LoadRequest<K, V> request, Function<String, LoadLeases.Grant<K>> takeWithNonce) {
    String nonce = TokenGenerator.nextNonce();
    LoadInFlight<K, V> flight = new LoadInFlight<>(request);
    List<EntryKey<K>> refused = new ArrayList<>();
    flights.put(nonce, flight);
    flight.run(
        () -> {
          LoadLeases.Grant<K> grant = takeWithNonce.apply(nonce);
          refused.addAll(grant.refused());
          flight.begin();
          List<NewEntry<K, V>> loaded = redis.leases().loadAndFill(grant, request.loaders());
          loaded.forEach(created -> request.answer(created.target(), created.answer()));
          return loaded;
        },
        () -> flights.remove(nonce));

    return refused;
  }

  /** Waits briefly for such loads in this process, and returns whether they have all ended. */
  private boolean awaitLoadsWithoutConnection(List<Observation<K, V>> leased) {
    Duration maxAge = redis.settings().leaseTime().dividedBy(5);
    return leased.stream()
        .map(this::localFlight)
        .allMatch(
            flight -> flight == null || flight.hasConnection() || flight.awaitWhileYoung(maxAge));
  }

  private @Nullable LoadInFlight<K, V> localFlight(Observation<K, V> leased) {
    return flights.get(TokenGenerator.nonceOf(leased.header().token()));
  }

  private void awaitOthers(List<Observation<K, V>> leased, LoadRequest<K, V> request) {
    // Looked up before any waiting, since a flight is forgotten when it ends.
    List<@Nullable LoadInFlight<K, V>> local = new ArrayList<>();
    leased.forEach(one -> local.add(localFlight(one)));
    Map<EntryKey<K>, ReadResult<V>> shared = new HashMap<>();
    for (int i = 0; i < leased.size(); i++) {
      EntryKey<K> target = leased.get(i).target();
      LoadInFlight<K, V> flight = local.get(i);
      rejectCycle(target.entry(), request);
      if (flight == null) {
        continue;
      }
      if (!flight.await(redis.settings().renewalPeriod())) {
        break;
      }
      ReadResult<V> answer = flight.answer(target);
      if (answer != null) {
        ReadResult<V> copy = redis.values().copy(answer, Source.SHARED_LOAD);
        if (flight.beganAfter(request.startNanos())) {
          request.answer(target, copy);
        } else if (!flight.hasOlderView()) {
          shared.put(target, copy);
        }
      }
    }
    acceptCurrent(shared, request);
    if (local.contains(null)) {
      LockSupport.parkNanos(pauseNanos(request.startNanos()));
    }
  }

  /** An eighth of the wait so far: little is added to a load, and a long one is seldom polled. */
  static long pauseNanos(long startNanos) {
    long pause = (System.nanoTime() - startNanos) / 8;
    return Math.max(MIN_PAUSE_NANOS, Math.min(MAX_PAUSE_NANOS, pause));
  }

  /** Having seen the lease covers the key itself, but not its tags, dependencies or cache. */
  private void acceptCurrent(Map<EntryKey<K>, ReadResult<V>> shared, LoadRequest<K, V> request) {

    Set<DependencyStamp> all = new HashSet<>();
    shared.forEach((target, answer) -> all.addAll(answer.entry().sources(target.generation())));
    Set<DependencyStamp> current = redis.reader().current(all);
    shared.forEach((target, answer) -> {
      if (current.containsAll(answer.entry().sources(target.generation()))) {
        request.answer(target, answer);
      }
    });
  }

  /** A cycle may run through other threads and processes, whose leases say what they wait for. */
  private void rejectCycle(RedisKey awaited, LoadRequest<K, V> request) {
    LoadScope scope = LoadScope.current();
    if (scope == null) {
      return;
    }
    scope.waitsFor(awaited);
    if (System.nanoTime() - request.startNanos()
        < redis.settings().renewalPeriod().toNanos()) {
      return;
    }
    List<RedisKey> path = new ArrayList<>();
    for (RedisKey key = awaited;
        key != null && path.size() < MAX_CYCLE_LENGTH && !path.contains(key);
        key = redis.reader().awaitedBy(key)) {
      scope.rejectCycle(key, path);
      path.add(key);
    }
  }
}
