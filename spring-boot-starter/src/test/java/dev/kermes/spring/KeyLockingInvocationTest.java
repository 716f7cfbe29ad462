package dev.kermes.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.kermes.localredis.JavaProcess;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ApplicationContext;

/** Puts and evictions outside a transaction. */
class KeyLockingInvocationTest extends PricesFixture {
  private static final Set<Writers.Kind> PUTS = EnumSet.range(Writers.Kind.PUT, Writers.Kind.MONO);

  private Writers writers;

  /** Changes the price, and hangs before Spring has told the cache. */
  public static final class Doomed {
    private Doomed() {}

    public static void main(String[] args) {
      ApplicationContext application =
          new SpringApplicationBuilder(Boot.class, Writers.class).run(args);
      Writers.Kind kind = application.getEnvironment().getProperty("kind", Writers.Kind.class);
      kind.write(application.getBean(Writers.class), 11, () -> {
        System.out.println("committed");
        Uninterruptibles.sleepUninterruptibly(Duration.ofMinutes(5));
      });
    }
  }

  @Test
  void theOldValueIsGoneBeforeTheDataChangesAndAPutIsStored() {
    startWriters();
    for (Writers.Kind kind : Writers.Kind.values()) {
      int price = prices.stored(1) + 1;
      int during = kind.knowsItsKeyAhead() ? price : price - 1;

      kind.write(
          writers, price, () -> assertThat(elsewhere(() -> prices.get(1))).isEqualTo(during));

      int loads = prices.loads();
      assertThat(List.of(prices.get(1), prices.get(1))).as("%s", kind).containsOnly(price);
      assertThat(prices.loads() - loads).as("%s", kind).isEqualTo(PUTS.contains(kind) ? 0 : 1);
    }
  }

  @Test
  void aMethodThatThrowsAfterItsChangeLeavesNoOldValueAndNoLock() {
    startWriters();
    for (Writers.Kind kind : Writers.Kind.values()) {
      int price = prices.stored(1) + 1;
      prices.get(2);

      assertThatThrownBy(() -> kind.write(writers, price, () -> List.of().get(0)))
          .hasMessageContaining("out of bounds");

      eventually().until(() -> {
        int loads = prices.loads();
        assertThat(prices.get(1)).as("%s", kind).isEqualTo(price);
        return prices.loads() == loads;
      });
      int loads = prices.loads();
      prices.get(2);
      boolean emptied = kind.keyIsInResult() || kind.evictsAll();
      assertThat(prices.loads() - loads).as("%s", kind).isEqualTo(emptied ? 1 : 0);
    }
  }

  @Test
  void aFailureEvictsItsKeyEvenIfTheArgumentsHaveAlwaysNamedAnother() {
    startWriters();
    writers.save(new Writers.Row(1, 11), () -> {});
    prices.get(1);

    failToSave(new Writers.Row(3, 12));

    assertThat(prices.get(1)).isEqualTo(12);
  }

  @Test
  void aFailureKeepsTheEntriesIfThatIsAskedFor() {
    startWriters("kermes.cache.clear-on-failure=false");

    failToSave(new Writers.Row(1, 11));

    assertThat(prices.get(1)).isEqualTo(10);
  }

  @Test
  void aMethodThatThrowsInATransactionEvictsOnlyIfThatCommits() {
    startWriters();
    for (Writers.Kind kind :
        List.of(Writers.Kind.EVICT, Writers.Kind.PUT, Writers.Kind.PUT_BY_RESULT)) {
      int price = prices.get(1) + 1;
      Runnable failing = () -> assertThatThrownBy(
              () -> kind.write(writers, price, () -> List.of().get(0)))
          .hasMessageContaining("out of bounds");
      int loads = prices.loads();

      rollBack(failing);
      assertThat(prices.get(1)).isEqualTo(price - 1);
      assertThat(prices.loads()).as("%s", kind).isEqualTo(loads);

      commit(failing);
      assertThat(prices.get(1)).as("%s", kind).isEqualTo(price);
    }
  }

  @Test
  void aPutThatUnlessLeavesOutKeepsTheOtherEntries() {
    startWriters();
    prices.get(2);
    int loads = prices.loads();

    PUTS.stream()
        .filter(Writers.Kind::keyIsInResult)
        .forEach(kind -> kind.write(writers, 0, () -> {}));

    assertThat(prices.get(2)).isEqualTo(20);
    assertThat(prices.loads()).isEqualTo(loads);
  }

  @Test
  void cancellingTheFutureDoesNotEndTheChange() {
    startWriters();
    CompletableFuture<Void> cancelled = new CompletableFuture<>();

    writers.future(11, cancelled::join).cancel(false);
    cancelled.complete(null);

    Cache stored = application.getBean(CacheManager.class).getCache("prices");
    eventually().until(() -> Integer.valueOf(11).equals(stored.get(1, Integer.class)));
  }

  @Test
  void aChangeThatLandsAfterItsSubscriberHasCancelledIsSeen() {
    startWriters();

    writers.hangingMono().subscribe().dispose();

    assertThatALateChangeIsSeen();
  }

  @Test
  void aChangeThatLandsAfterItsMethodHasTimedOutIsSeen() {
    startWriters();

    assertThatThrownBy(() -> writers.evict(1, 10, () -> {
          throw new UncheckedIOException(new SocketTimeoutException());
        }))
        .isInstanceOf(UncheckedIOException.class);

    assertThatALateChangeIsSeen();
  }

  @Test
  void aFalseConditionLeavesTheEntry() {
    startWriters();

    writers.evict(1, -1, () -> {});
    writers.evictAllIfResult(-1, () -> {});

    assertThat(prices.get(1)).isEqualTo(10);
  }

  @ParameterizedTest
  @EnumSource(
      names = {"EVICT_ALL", "EVICT_ALL_IF_RESULT", "EVICT_ENTITY_BY_RESULT", "PUT", "PUT_BY_RESULT"
      })
  @Tag("slow")
  void aProcessThatIsKilledJustAfterTheCommitLeavesNoOldValue(Writers.Kind kind) {
    startWriters();
    try (JavaProcess doomed = JavaProcess.start(
        Doomed.class,
        "--kind=" + kind,
        "--kermes.url=" + redis.url(),
        "--kermes.namespace=" + redis.namespace(),
        "--kermes.cache.read-timeout=30s",
        "--spring.datasource.url=" + database.url())) {
      doomed.awaitLine("committed");
      doomed.kill();
    }

    eventually().until(() -> {
      int loads = prices.loads();
      assertThat(prices.get(1)).isEqualTo(11);
      return prices.loads() == loads;
    });
  }

  private void failToSave(Writers.Row row) {
    assertThatThrownBy(() -> writers.save(row, () -> List.of().get(0)))
        .hasMessageContaining("out of bounds");
  }

  private void startWriters(String... properties) {
    application = start(Writers.class, properties);
    prices = application.getBean(Prices.class);
    writers = application.getBean(Writers.class);
    assertThat(prices.get(1)).isEqualTo(10);
  }
}
