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
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads while another process is changing keys that it has not named yet. */
class WriterPingsTest extends CacheFixture {
  private static final Duration BRIEF = Duration.ofSeconds(1);

  private static final Duration USUAL_LEASE = Duration.ofSeconds(5);

  enum Read {
    GET(cache -> cache.get("a")),
    ASYNC(cache -> cache.getAsync("a").join()),
    BULK(cache -> Optional.of(cache.getAll(List.of("b", "a")).get("a"))),
    LOOKUP(cache -> cache.lookup("a").value().or(() -> cache.get("a"))),
    IN_A_TRANSACTION(cache -> {
      try (CacheTransaction unused = CacheTransaction.begin()) {
        return cache.get("a");
      }
    }),
    WHILE_MISSES_ARE_COMMON(cache -> {
      IntStream.range(0, 100).forEach(i -> cache.getIfPresent("missing" + i));
      return cache.get("a");
    });

    @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
    final Function<Cache<String, String>, Optional<String>> of;

    Read(Function<Cache<String, String>, Optional<String>> of) {
      this.of = of;
    }
  }

  @BeforeEach
  void cacheOldValues() {
    store.put("a", "old");
    store.put("b", "old");
    cache().build().getAll(List.of("a", "b"));
    loads.clear();
  }

  @ParameterizedTest
  @EnumSource
  void theCacheKeepsAnsweringWhileItsWritersLive(Read read) {
    try (CacheChange unused = CacheChange.beginOnAnyKey(cache(connect()).build());
        CacheChange alsoUnused = CacheChange.beginOnAnyKey(cache(connect()).build())) {
      assertThat(read.of.apply(cache().build())).contains("old");
      assertThat(loads).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource
  void theFirstReadAfterAWriterHasDiedFindsNoOldValue(Read read) {
    try (CacheChange unused = CacheChange.beginOnAnyKey(cache(connect()).build())) {
      changeAndDie(() -> assertThat(cache().build().fetch("a").isHit()).isTrue());

      assertThat(read.of.apply(cache().leaseTime(USUAL_LEASE).build())).contains("new");
    }
  }

  @Test
  void norDoesAReadOfAnEntryThatWasBuiltFromTheOldValue() {
    Cache<String, String> lines = cache().leaseTime(USUAL_LEASE).build();
    Cache<String, String> pages = Cache.builder(kermes(), "pages", String.class)
        .loader(key -> lines.get(key).orElseThrow())
        .build();

    changeAndDie(() -> EVENTUALLY.until(() -> pages.fetch("a").isHit()));

    assertThat(pages.get("a")).contains("new");
  }

  @Test
  void aNearCacheKeepsNoCopyDuringTheChange() {
    Cache<String, String> near =
        cache().leaseTime(USUAL_LEASE).nearCache(10, LONG).build();
    EVENTUALLY.until(() -> near.fetch("a").source() == Cached.Source.PROCESS);

    changeAndDie(() -> {
      EVENTUALLY
          .atMost(LONG.dividedBy(2))
          .until(() -> near.fetch("a").source() == Cached.Source.REDIS);
      assertThat(near.fetch("a").source()).isNotEqualTo(Cached.Source.PROCESS);
    });

    assertThat(near.get("a")).contains("new");
  }

  @Test
  void theEntriesAreServedAgainOnceASilentWriterAnswers() {
    try (LocalRedis own = LocalRedis.start();
        FaultProxy network = FaultProxy.to(own);
        Kermes writer = connect(Kermes.builder().url(network.url()));
        Kermes reader = connect(Kermes.builder().url(own.url()))) {
      Cache<String, String> cache = cache(reader).leaseTime(USUAL_LEASE).build();
      cache.put("a", "cached");
      CacheChange unused = CacheChange.beginOnAnyKey(cache(writer).build());

      network.refuse();
      assertThat(cache.get("a")).contains("old");

      network.heal();
      EVENTUALLY.until(() -> cache.get("a").equals(Optional.of("cached")));
    }
  }

  @Test
  void aWriterThatCouldNotNameItsKeysDoesNotAnswer() {
    try (LocalRedis own = LocalRedis.start();
        FaultProxy network = FaultProxy.to(own);
        Kermes writer = connect(Kermes.builder().url(network.url()).timeout(BRIEF));
        Kermes reader = connect(Kermes.builder().url(own.url()))) {
      Cache<String, String> cache = cache(reader).leaseTime(USUAL_LEASE).build();
      Cache<String, String> cutOff = cache(writer).build();
      cache.put("b", "cached");
      CacheChange change = CacheChange.beginOnAnyKey(cutOff);
      network.refuse();
      assertThatThrownBy(() -> change.complete(() -> cutOff.invalidate("a")))
          .isInstanceOf(KermesException.class);

      network.heal();
      EVENTUALLY.until(
          () -> own.call("PUBSUB", "CHANNELS", "*pings*").toString().contains("pings"));

      assertThat(cache.get("b")).contains("old");
      assertThat(cutOff.get("b")).contains("old");
    }
  }

  @Test
  void anAbandonedChangeOfAnyKeyCachesNothing() {
    store.put("a", "old");
    Cache<String, String> reader = withDefaults(connect());

    CacheChange.beginOnAnyKey(cache().build()).abandon();
    reader.get("a");
    store.put("a", "late");

    assertThat(reader.get("a")).contains("late");
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aLargeReadDoesNotMakeALiveWriterLookDead(boolean writerReads) {
    try (LocalRedis own = LocalRedis.start();
        FaultProxy network = FaultProxy.to(own);
        Kermes busy = connect(Kermes.builder().url(network.url()));
        Kermes idle = connect(Kermes.builder().url(own.url()))) {
      List<String> keys = IntStream.range(0, 300).mapToObj(i -> "k" + i).toList();
      Cache<String, String> filling = Cache.builder(idle, "large", String.class).build();
      keys.forEach(key -> filling.put(key, "x".repeat(100_000)));
      Cache<String, String> large = Cache.builder(busy, "large", String.class).build();
      Cache<String, String> reader = withDefaults(writerReads ? idle : busy);
      reader.put("a", "cached");
      CacheChange unused = CacheChange.beginOnAnyKey(withDefaults(writerReads ? busy : idle));
      EVENTUALLY.until(() -> reader.fetch("a").isHit());
      loads.clear();
      network.throttleReplies(12_500_000);

      CompletableFuture<?> bulk = inBackground(() -> large.getAll(keys));
      while (!bulk.isDone()) {
        reader.get("a");
      }

      assertThat(loads.size()).isZero();
    }
  }

  private Cache<String, String> withDefaults(Kermes kermes) {
    return Cache.builder(kermes, "things", String.class).loader(this::load).build();
  }

  /** The writer's guard outlasts the test. */
  private void changeAndDie(Runnable beforeTheChange) {
    try (Kermes dying = connect()) {
      CacheChange unused = CacheChange.beginOnAnyKey(cache(dying).build());
      beforeTheChange.run();
      store.put("a", "new");
    }
  }
}
