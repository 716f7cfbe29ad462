package dev.kermes.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kermes.Kermes;
import dev.kermes.KermesException;
import dev.kermes.localredis.FaultProxy;
import dev.kermes.localredis.LocalRedis;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CacheChangeTest extends CacheFixture {
  private static final Duration BRIEF = Duration.ofSeconds(1);

  private Cache<String, String> cache;

  @BeforeEach
  void cacheOldValues() {
    cache = cache().tags(List::of).build();
    store.put("a", "old");
    store.put("b", "old");
    cache.getAll(List.of("a", "b"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"key", "tag", "all"})
  void nothingOldIsCachedDuringAChangeOrAfterItsProcessIsGone(String what) {
    try (Kermes dying = connect()) {
      Cache<String, String> writer = cache(dying).leaseTime(BRIEF).build();
      CacheChange unused = CacheChange.begin(() -> {
        switch (what) {
          case "key" -> writer.invalidate("a");
          case "tag" -> writer.invalidateTag("a");
          default -> writer.invalidateAll();
        }
      });
      assertThat(cache.get("a")).contains("old");
      assertThat(cache.fetch("b").isHit()).isEqualTo(!what.equals("all"));
      store.put("a", "new");
    }

    EVENTUALLY.until(() -> {
      Cached<String> read = cache.fetch("a");
      assertThat(read.value()).contains("new");
      return read.isHit();
    });
  }

  @Test
  void completingStoresPutsAndInvalidatesTheRest() {
    try (CacheChange change = CacheChange.begin(() -> cache.invalidateAll(List.of("a", "b")))) {
      change.complete(() -> {
        cache.put("a", "new");
        cache.put("c", "new");
      });
    }

    assertThat(List.of("a", "b", "c"))
        .map(cache::getIfPresent)
        .containsExactly(Optional.of("new"), Optional.empty(), Optional.of("new"));
    cache.get("b");
    assertThat(cache.fetch("b").isHit()).isTrue();
  }

  @Test
  void ofTwoOverlappingChangesNeitherPutIsStored() {
    CacheChange first = CacheChange.begin(() -> cache.invalidate("a"));
    CacheChange.begin(() -> cache.invalidate("a")).complete(() -> cache.put("a", "second"));
    first.complete(() -> cache.put("a", "first"));

    assertThat(cache.getIfPresent("a")).isEmpty();
  }

  @Test
  void inATransactionItWaitsForTheCommit() {
    try (CacheTransaction transaction = CacheTransaction.begin()) {
      CacheChange.begin(() -> cache.invalidateTag("a")).close();
      assertThat(inBackground(() -> cache.getIfPresent("a")).join()).contains("old");
      transaction.afterCommit();
    }

    assertThat(cache.getIfPresent("a")).isEmpty();
  }

  @Test
  void itDoesNotBeginWithoutRedis() {
    try (LocalRedis own = LocalRedis.start();
        FaultProxy network = FaultProxy.to(own);
        Kermes kermes = connect(Kermes.builder().url(network.url()).timeout(BRIEF))) {
      Cache<String, String> cutOff = cache(kermes).build();
      network.refuse();

      assertThatThrownBy(() -> CacheChange.begin(cutOff::invalidateAll))
          .isInstanceOf(KermesException.class);
      assertThatThrownBy(() -> CacheChange.beginOnAnyKey(cutOff))
          .isInstanceOf(KermesException.class);
    }
  }

  @Test
  void aChangeOfAnyKeyLeavesTheOtherEntriesAlone() {
    try (CacheChange change = CacheChange.beginOnAnyKey(cache)) {
      CacheChange.beginOnAnyKey(cache).complete(() -> {});
      cache.put("c", "meanwhile");
      assertThat(cache.fetch("a").isHit()).isTrue();
      assertThat(millisToLive(generationKey("c"))).isLessThanOrEqualTo(LONG.toMillis());
      change.complete(() -> cache.put("a", "new"));
    }

    assertThat(List.of("a", "b", "c"))
        .map(key -> cache.getIfPresent(key).orElseThrow())
        .containsExactly("new", "old", "meanwhile");
    assertThat(millisToLive(generationKey("b")))
        .isGreaterThan(Duration.ofMinutes(10).toMillis());
  }

  @Test
  void aChangeOfAnyKeyThatEndsWithoutNamingItsKeysEmptiesTheCache() {
    try (CacheChange unused = CacheChange.beginOnAnyKey(cache)) {
      store.put("a", "new");
    }

    assertThat(cache.get("a")).contains("new");
    assertThat(cache.fetch("a").isHit()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"invalidateAll", "lock", "failure"})
  void anEmptiedCacheFillsAgainWhileChangesOfAnyKeyOverlap(String how) {
    try (CacheChange unused = CacheChange.beginOnAnyKey(cache)) {
      for (String value : List.of("new", "newer")) {
        store.put("a", value);
        switch (how) {
          case "invalidateAll" -> cache.invalidateAll();
          case "lock" -> {
            try (CacheChange locked = CacheChange.begin(cache::invalidateAll)) {
              CacheChange.beginOnAnyKey(cache).complete(() -> {});
              cache.get("a");
              assertThat(cache.getIfPresent("a")).isEmpty();
            }
          }
          default -> CacheChange.beginOnAnyKey(cache).close();
        }

        assertThat(cache.get("a")).contains(value);
        assertThat(cache.fetch("a").isHit()).isTrue();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"nothing", "invalidateAll", "lock"})
  void aChangeOfAnyKeyThatNeverEndsEmptiesTheCacheWhateverHappensMeanwhile(String meanwhile) {
    try (Kermes dying = connect()) {
      CacheChange unused =
          CacheChange.beginOnAnyKey(cache(dying).leaseTime(BRIEF).build());
    }
    cache = cache().leaseTime(BRIEF).build();
    switch (meanwhile) {
      case "invalidateAll" -> cache.invalidateAll();
      case "lock" -> CacheChange.begin(cache::invalidateAll).close();
      default -> {}
    }
    cache.get("a");
    store.put("a", "new");

    EVENTUALLY.until(() -> {
      CacheChange.beginOnAnyKey(cache).complete(() -> {});
      return cache.fetch("a").equals(new Cached<>(Optional.of("new"), Cached.Source.REDIS));
    });
  }
}
