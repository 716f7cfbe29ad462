package dev.kermes.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import dev.kermes.Kermes;
import dev.kermes.UnavailableException;
import dev.kermes.cache.Cached.Source;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** More async misses than the handle has threads to load with. */
class AsyncTest extends CacheFixture {
  private static final int CALLERS = 300;

  private final Gate gate = new Gate();

  @Test
  void herdHoldsUpNoOtherKeyAndSharesNoObject() {
    Cache<String, String> cache =
        cache().loader(key -> key.equals("a") ? gate.pass(load(key)) : key).build();
    store.put("a", "1");
    List<CompletableFuture<Cached<String>>> herd = herd(cache);

    assertThat(cache.getAsync("b")).succeedsWithin(LONG.dividedBy(3)).isEqualTo(Optional.of("b"));
    gate.open();

    List<Cached<String>> answers = herd.stream().map(CompletableFuture::join).toList();
    assertThat(answers).allMatch(answer -> answer.value().equals(Optional.of("1")));
    assertThat(answers).extracting(Cached::source).containsOnlyOnce(Source.LOADER);
    Set<String> objects = Sets.newIdentityHashSet();
    answers.forEach(answer -> objects.add(answer.value().orElseThrow()));
    assertThat(objects.size()).isEqualTo(CALLERS);
    assertThat(loads).containsExactly("a");
    assertThat(cache.stats().hits() + cache.stats().misses()).isEqualTo(CALLERS + 1);
  }

  @Test
  void readsPastTheLimitAreRefusedAndTheOthersAnswered() {
    Gate gate = new Gate();
    Cache<String, String> cache =
        cache().readTimeout(LONG).loader(key -> gate.pass("loaded")).build();
    List<CompletableFuture<Optional<String>>> answers =
        Stream.generate(() -> cache.getAsync("a")).limit(100_001).toList();
    EVENTUALLY.until(() -> answers.stream().anyMatch(CompletableFuture::isDone));
    gate.open();
    EVENTUALLY.until(() -> answers.stream().allMatch(CompletableFuture::isDone));

    assertThat(answers.stream().filter(CompletableFuture::isCompletedExceptionally))
        .singleElement()
        .satisfies(refused -> assertThatThrownBy(refused::join)
            .hasMessageContaining("100,000 async reads are already waiting"));
    assertThat(cache.getAsync("b").join()).contains("loaded");
  }

  @Test
  void callerBehindAHerdSeesAChangeMadeBeforeIt() {
    Cache<String, String> cache = cache().loader(key -> gate.pass(load(key))).build();
    store.put("a", "old");
    herd(cache);

    store.put("a", "new");
    cache.invalidate("a");
    CompletableFuture<Optional<String>> late = cache.getAsync("a");
    gate.open();

    assertThat(late.join()).contains("new");
  }

  @Test
  void failureReachesTheWholeHerd() {
    List<CompletableFuture<Cached<String>>> herd = herd(cache()
        .loader(key -> {
          throw gate.pass(new IllegalStateException("broken"));
        })
        .build());

    gate.open();

    herd.forEach(answer -> assertThatThrownBy(answer::join).hasRootCauseMessage("broken"));
  }

  @Test
  void closingFailsTheReadsThatStillWaitForAThread() {
    Kermes closing = connect(Kermes.builder().url(redis.url()).timeout(Duration.ofSeconds(2)));
    Cache<String, String> cache =
        cache(closing).maxFallbackLoads(LoadThreads.THREADS).loader(gate::pass).build();
    List<CompletableFuture<Optional<String>>> answers =
        IntStream.range(0, CALLERS).mapToObj(i -> cache.getAsync("k" + i)).toList();
    IntStream.range(0, LoadThreads.THREADS).forEach(i -> gate.awaitArrival());

    closing.close();

    EVENTUALLY.until(() -> answers.stream().allMatch(CompletableFuture::isDone));
    assertThat(answers)
        .anySatisfy(answer -> assertThatThrownBy(answer::join)
            .cause()
            .isInstanceOf(UnavailableException.class)
            .hasMessageContaining("closed"));
  }

  private List<CompletableFuture<Cached<String>>> herd(Cache<String, String> cache) {
    List<CompletableFuture<Cached<String>>> herd =
        Stream.generate(() -> cache.fetchAsync("a")).limit(CALLERS).toList();
    gate.awaitArrival();
    return herd;
  }
}
