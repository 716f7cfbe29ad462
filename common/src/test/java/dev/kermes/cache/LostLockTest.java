package dev.kermes.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.reflect.Reflection;
import dev.kermes.Kermes;
import dev.kermes.internal.RedisKey;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writers whose locks are evicted or expire while they can still change the store. */
class LostLockTest extends CacheFixture {
  private static final Duration TTL = Duration.ofDays(1);
  private static final Duration BRIEF = Duration.ofMillis(200);

  private Cache<String, String> cache;

  enum Marked {
    KEY,
    TAG,
    ALL,
    ANY_KEY;

    CacheChange begin(Cache<String, String> cache) {
      return switch (this) {
        case KEY -> CacheChange.begin(() -> cache.invalidate("a"));
        case TAG -> CacheChange.begin(() -> cache.invalidateTag("a"));
        case ALL -> CacheChange.begin(cache::invalidateAll);
        case ANY_KEY -> CacheChange.beginOnAnyKey(cache);
      };
    }
  }

  @BeforeEach
  void buildCache() {
    cache = cache().tags(List::of).ttl(TTL).build();
    store.put("a", "old");
  }

  @ParameterizedTest
  @EnumSource
  void nothingIsCachedAfterALockIsEvictedUntilItsWriteEnds(Marked marked) {
    // This writer never renews its lock within the test.
    CacheChange change = marked.begin(cache().leaseTime(Duration.ofMinutes(10)).build());
    redis.call("DEL", lockKey(marked));

    assertThat(cache.get("a")).contains("old");
    assertThat(cache.getIfPresent("a")).isEmpty();
    cache.put("a", "old");
    assertThat(cache.getIfPresent("a")).isEmpty();

    change.close();
    cache.get("a");
    assertThat(millisLeft()).isGreaterThan(TTL.toMillis() / 2);
  }

  @ParameterizedTest
  @EnumSource
  void whatIsCachedAfterALockHasExpiredLivesBriefly(Marked marked) {
    beginAndFallSilent(marked, BRIEF);
    EVENTUALLY.until(() -> millisToLive(lockKey(marked)) < 0);

    assertCachedBriefly();
    cache.invalidate("a");
    cache.write("a", () -> "old");
    assertThat(millisLeft()).isLessThan(LONG.toMillis());
  }

  @ParameterizedTest
  @EnumSource
  void whatIsCachedAfterAChangeWasAbandonedLivesBriefly(Marked marked) {
    marked.begin(cache().leaseTime(BRIEF).build()).abandon();

    assertCachedBriefly();
  }

  @Test
  void soDoesWhatIsCachedAfterAWriterHasTimedOut() {
    Cache<String, String> writer = cache().leaseTime(BRIEF).build();

    assertThatThrownBy(() -> writer.write("a", () -> {
          throw new SQLException("An I/O error occurred.", new SocketTimeoutException());
        }))
        .isInstanceOf(StoreException.class);

    assertCachedBriefly();
  }

  @Test
  void soDoesWhatIsCachedAfterACommitHasTimedOut() {
    Connection unanswered = Reflection.newProxy(Connection.class, (proxy, method, args) -> {
      throw new SQLException("An I/O error occurred.", new SocketTimeoutException());
    });

    try (CacheTransaction transaction = CacheTransaction.begin()) {
      cache().leaseTime(BRIEF).build().invalidate("a");
      assertThatThrownBy(() -> transaction.commit(unanswered)).isInstanceOf(SQLException.class);
    }

    assertCachedBriefly();
  }

  @Test
  @Tag("slow")
  void aNearCopyEndsWithItsShortenedEntry() {
    beginAndFallSilent(Marked.KEY, BRIEF);
    Cache<String, String> near = cache().ttl(TTL).nearCache(10, TTL).build();
    EVENTUALLY.until(() -> near.fetch("a").source() == Cached.Source.PROCESS);

    store.put("a", "new");

    EVENTUALLY.until(() -> near.get("a").orElseThrow().equals("new"));
  }

  @Test
  void aWriteThatLapsedLongAgoLimitsNothingAndIsForgottenByTheNextOne() {
    RedisKey key = new RedisKey(entryKey("a"));
    int shard = KeyShards.shardOf(key);
    String times = KeyShards.inShard(
            new RedisKey(redis.namespace() + ":cache:changes:times"), shard)
        .name();
    String field = ChangeTimes.openWritesField(KeyShards.baseOf(key), shard);
    long lapsedAt = System.currentTimeMillis() - 2 * TTL.toMillis();
    redis.call("HSET", times, field, " lapsed " + lapsedAt);

    cache.get("a");
    assertThat(millisLeft()).isGreaterThan(TTL.toMillis() / 2);

    cache.write("a", () -> "new");
    assertThat(redis.call("HEXISTS", times, field)).hasToString("0");
  }

  @Test
  void anOpenWriteKeepsOnlyItsOwnKeyOutOfTheCache() {
    String colliding = keyCollidingWith("a");
    Cache<String, String> untagged = cache().build();

    try (CacheChange unused = CacheChange.begin(() -> untagged.invalidate(colliding))) {
      try (CacheSession alsoUnused = CacheSession.begin()) {
        untagged.get("a");
      }
      assertThat(untagged.getIfPresent("a")).contains("old");
      untagged.put("a", "put");
      assertThat(untagged.getIfPresent("a")).contains("put");
      untagged.write("a", () -> "written");
      assertThat(untagged.getIfPresent("a")).contains("written");
    }
  }

  @ParameterizedTest
  @EnumSource
  void anOldSnapshotIsNotCachedAfterACrashEvenIfACollidingWriteHasEnded(Marked marked) {
    Cache<String, String> untagged = marked == Marked.TAG ? cache : cache().build();
    String colliding = keyCollidingWith("a");
    beginAndFallSilent(marked, Duration.ofMinutes(10));
    untagged.write(colliding, () -> "other");

    try (CacheSession unused = CacheSession.begin()) {
      store.put("a", "new");
      redis.call("DEL", lockKey(marked));
      untagged.get("a", key -> "old");
      assertThat(untagged.getIfPresent("a")).isEmpty();
      untagged.write("a", () -> "old");
    }

    assertThat(untagged.get("a")).contains("new");
  }

  @ParameterizedTest
  @EnumSource
  void aSnapshotFromBeforeALockExpiredIsNotCached(Marked marked) {
    try (CacheSession unused = CacheSession.begin()) {
      beginAndFallSilent(marked, BRIEF);
      store.put("a", "new");
      EVENTUALLY.until(() -> millisToLive(lockKey(marked)) < 0);

      cache.get("a", key -> "old");
    }

    assertThat(cache.get("a")).contains("new");
  }

  /** A guarded generation is about to expire, and its entries with it. */
  private void assertCachedBriefly() {
    EVENTUALLY.until(
        () -> cache.fetch("a").isHit() && millisToLive(generationKey("a")) > LONG.toMillis());
    assertThat(millisLeft()).isLessThan(LONG.toMillis());
  }

  private void beginAndFallSilent(Marked marked, Duration leaseTime) {
    try (Kermes silent = connect()) {
      CacheChange unused = marked.begin(cache(silent).leaseTime(leaseTime).build());
    }
  }

  private String lockKey(Marked marked) {
    return switch (marked) {
      case KEY -> entryKey("a");
      case TAG -> redisKey("things:tag:a");
      case ALL, ANY_KEY -> generationKey("a");
    };
  }

  /** An entry ends when either it or its tag expires. */
  private long millisLeft() {
    return Math.min(millisToLive(entryKey("a")), millisToLive(redisKey("things:tag:a")));
  }

  private String keyCollidingWith(String key) {
    String wanted = shardAndField(key);
    return IntStream.iterate(0, i -> i + 1)
        .mapToObj(Integer::toString)
        .filter(other -> shardAndField(other).equals(wanted))
        .findFirst()
        .orElseThrow();
  }

  private String shardAndField(String key) {
    RedisKey entry = new RedisKey(entryKey(key));
    int shard = KeyShards.shardOf(entry);
    return shard + " " + ChangeTimes.field(KeyShards.baseOf(entry), shard);
  }
}
