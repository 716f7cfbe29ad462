package dev.kermes.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kermes.Kermes;
import dev.kermes.OutcomeUnknownException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteThroughTest extends CacheFixture {
  static final class Versioned {
    private int version;
    private int encodings;

    public int getVersion() {
      encodings++;
      return version;
    }

    public void setVersion(int version) {
      this.version = version;
    }
  }

  private CompletableFuture<?> startWrite(Cache<String, String> cache, String value, Gate gate) {
    CompletableFuture<?> write = inBackground(() -> cache.write("a", () -> {
      store.put("a", value);
      return gate.pass(value);
    }));
    gate.awaitArrival();
    return write;
  }

  @Test
  void writesTheStoreThenTheCacheWithoutALoader() {
    Cache<String, String> cache =
        patient(kermes(), "things", String.class).writer(store::put).build();

    cache.put("a", "1");

    assertThat(store).containsEntry("a", "1");
    assertThat(cache.get("a")).contains("1");
    assertThat(cache.write("a", () -> null)).isEmpty();
    assertThat(cache.get("a")).isEmpty();
  }

  @Test
  void putEncodesItsValueOnce() {
    Versioned value = new Versioned();

    patient(kermes(), "things", Versioned.class).build().put("a", value);

    assertThat(value.encodings).isEqualTo(1);
  }

  @Test
  void valueIsCachedAsTheWriterLeftIt() {
    Cache<String, Versioned> cache = patient(kermes(), "things", Versioned.class)
        .writer((key, value) -> value.setVersion(2))
        .build();

    cache.put("a", new Versioned());

    assertThat(cache.get("a").orElseThrow().getVersion()).isEqualTo(2);
  }

  @Test
  void hugeValueIsRefusedBeforeTheWriterRuns() {
    Cache<String, String> cache = cache().writer(store::put).build();

    assertThatThrownBy(() -> cache.put("a", "x".repeat(ValueCodec.MAX_BYTES)))
        .isInstanceOf(IllegalArgumentException.class);

    assertThat(store.keySet()).isEmpty();
  }

  @Test
  void writerThatMissesAFileReleasesItsKey() {
    Cache<String, String> cache = cache().build();
    store.put("a", "1");

    assertThatThrownBy(() -> cache.write("a", () -> {
          throw new NoSuchFileException("a.csv");
        }))
        .isInstanceOf(StoreException.class);

    cache.get("a");
    assertThat(cache.fetch("a").isHit()).isTrue();
  }

  @Test
  void failedWriteCachesNothing() {
    Cache<String, String> cache = cache().build();
    cache.put("a", "old");

    assertThatThrownBy(() -> cache.write("a", () -> {
          store.put("a", "written after all");
          throw new SQLException("timed out");
        }))
        .hasCauseInstanceOf(SQLException.class);

    assertThat(cache.getIfPresent("a")).isEmpty();
    assertThat(cache.get("a")).contains("written after all");
    assertThat(cache.fetch("a").isHit()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void racingWritersLeaveWhatTheStoreHas(int firstToFinish) {
    Cache<String, String> cache = cache().build();
    List<Gate> gates = List.of(new Gate(), new Gate());
    List<CompletableFuture<?>> writes = List.of(
        startWrite(cache, "first", gates.get(0)), startWrite(cache, "second", gates.get(1)));

    for (int i : List.of(firstToFinish, 1 - firstToFinish)) {
      gates.get(i).open();
      writes.get(i).join();
      assertThat(cache.getIfPresent("a")).isEmpty();
      assertThat(cache.get("a")).contains("second");
    }
    assertThat(cache.fetch("a").isHit()).isTrue();
  }

  @Test
  void nothingIsCachedDuringAWriteEvenAfterAnInvalidationOrPut() {
    Cache<String, String> cache = cache().build();
    store.put("a", "old");

    cache.write("a", () -> {
      cache.invalidate("a");
      cache.put("a", "put");
      assertThat(cache.get("a")).contains("old");
      assertThat(cache.getIfPresent("a")).isEmpty();
      store.put("a", "new");
      return "new";
    });

    assertThat(cache.get("a")).contains("new");
  }

  @Test
  void crashBetweenTheStepsLeavesNoOldValue() {
    Kermes dying = connect();
    Cache<String, String> cache = cache().build();
    cache.put("a", "old");

    assertThatThrownBy(() -> cache(dying)
            .leaseTime(Duration.ofMillis(300))
            .build()
            .write("a", () -> {
              store.put("a", "new");
              dying.close();
              return "new";
            }))
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContaining("The store was changed");

    assertThat(cache.get("a")).contains("new");
    EVENTUALLY.until(() -> cache.fetch("a").isHit());
    assertThat(cache.get("a")).contains("new");
  }

  @Test
  void slowWriterRenewsItsLockAndDistrustsOneThatWasLost() {
    Cache<String, String> cache = cache().leaseTime(Duration.ofMillis(300)).build();
    Gate gate = new Gate();
    CompletableFuture<?> write = startWrite(cache, "new", gate);

    redis.call("DEL", entryKey("a"));
    EVENTUALLY.until(() -> millisToLive(entryKey("a")) > 0);
    gate.open();
    write.join();

    assertThat(cache.getIfPresent("a")).isEmpty();
  }
}
