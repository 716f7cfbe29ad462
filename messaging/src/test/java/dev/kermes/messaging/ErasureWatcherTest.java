package dev.kermes.messaging;

import static dev.kermes.messaging.RecordingListener.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.kermes.Kermes;
import dev.kermes.PersonalData;
import dev.kermes.localredis.LocalRedis;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ErasureWatcherTest extends ChatTest {
  @Test
  void anErasureWaitsForAnotherProcessAndRemovesWhatItWroteMeanwhile() {
    try (Kermes server = handle().build()) {
      ErasureWatcher watcher = ErasureWatcher.of(server);
      long session = watcher.position();
      List<String> erased = new CopyOnWriteArrayList<>();
      watcher.onErasure(() -> {
        throw new IllegalStateException("Expected by the test");
      });
      watcher.onErasure(() -> {
        Room.open(server, "lobby").send("zelda", "Last words");
        List.of("zelda", "link").stream()
            .filter(user -> watcher.isErasedSince(user, session))
            .forEach(erased::add);
      });

      assertThat(PersonalData.of(kermes, "zelda").erase()).containsEntry("messages", 1L);

      assertThat(erased).containsExactly("zelda");
      assertThat(everythingStored()).doesNotContain("zelda");
      assertThat(watcher.isErasedSince("zelda", watcher.position())).isFalse();
    }
  }

  @Test
  void aProcessThatStartsAgainKnowsWhoWasErasedMeanwhile() {
    long session;
    try (Kermes stopped = handle().build()) {
      session = ErasureWatcher.of(stopped).position();
    }

    PersonalData.of(kermes, "zelda").erase();

    ErasureWatcher started = ErasureWatcher.of(kermes);
    assertThat(started.isErasedSince("zelda", session)).isTrue();
    assertThat(started.isErasedSince("link", session)).isFalse();
    assertThat(started.isErasedSince("zelda", started.position())).isFalse();
  }

  @Test
  void aProcessThatStartsAgainKnowsWhoWasErasedAfterTheClockWasSetBack() {
    long session;
    try (Kermes stopped = handle().build()) {
      ErasureWatcher watcher = ErasureWatcher.of(stopped);
      session = watcher.position() + Duration.ofHours(1).toMillis();
      String log = roomKeys().get(0);
      redis.call("ZADD", log, "" + -session, first(redis.call("ZRANGE", log, "0", "0")));
      eventually(() -> assertThat(watcher.position()).isEqualTo(session));
    }

    PersonalData.of(kermes, "zelda").erase();

    assertThat(ErasureWatcher.of(kermes).isErasedSince("zelda", session)).isTrue();
  }

  @Test
  void aCrashedProcessIsNotWaitedForAndOldRowsGo() {
    ErasureWatcher watcher = ErasureWatcher.of(kermes);
    long now = watcher.position();
    String log = roomKeys().get(0);
    redis.call("ZADD", log, "" + (9_900 - now), "crashed", "-5", "long-gone", "5", "old-digest");

    PersonalData.of(kermes, "zelda").erase();

    eventually(() -> assertThat(watcher.isErasedSince("zelda", now)).isTrue());
    assertThat(everythingStored()).contains("crashed").doesNotContain("long-gone", "old-digest");
  }

  @Test
  @Tag("slow")
  void aCrashedProcessIsGivenUpAfterTheClockWasSetBack() {
    long ahead = ErasureWatcher.of(kermes).position() + Duration.ofHours(1).toMillis();
    redis.call("ZADD", roomKeys().get(0), "" + -ahead, "crashed");

    assertTimeoutPreemptively(Duration.ofMinutes(1), PersonalData.of(kermes, "zelda")::erase);
  }

  @Test
  void withoutAWatcherNoDigestIsStored() {
    PersonalData.of(kermes, "zelda").erase();

    assertThat(roomKeys()).isEmpty();
  }

  @Test
  void watchingWorksOnAFullRedis() {
    try (LocalRedis full = LocalRedis.start();
        Kermes handle = Kermes.builder().url(full.url()).build()) {
      full.call("CONFIG", "SET", "maxmemory-policy", "noeviction");
      full.call("CONFIG", "SET", "maxmemory", "1");
      ErasureWatcher watcher = ErasureWatcher.of(handle);
      long session = watcher.position();

      PersonalData.of(handle, "zelda").erase();

      assertThat(session).isPositive();
      assertThat(watcher.isErasedSince("zelda", session)).isTrue();
    }
  }
}
