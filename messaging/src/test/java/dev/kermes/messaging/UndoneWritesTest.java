package dev.kermes.messaging;

import static dev.kermes.messaging.RecordingListener.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.kermes.Kermes;
import dev.kermes.KermesBuilder;
import dev.kermes.OutcomeUnknownException;
import dev.kermes.PersonalData;
import dev.kermes.PersonalDataSource;
import dev.kermes.localredis.FaultProxy;
import dev.kermes.localredis.LocalCluster;
import dev.kermes.localredis.StagedFailover;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What chat does when a failover undoes writes that Redis had confirmed. */
class UndoneWritesTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final StagedFailover redis = StagedFailover.start();
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final Kermes kermes =
      handle(redis.address().url()).meterRegistry(meters).build();

  @AfterEach
  void stop() {
    kermes.close();
    redis.close();
  }

  @Test
  void aFailoverThatLosesTheTailIsAGapWithNoRepeat() {
    Room room = Room.open(kermes, "lobby");
    RecordingListener heard = new RecordingListener();
    room.subscribe(heard);
    room.send("ada", "kept");
    redis.stopReplicating();
    Message lost = room.send("ada", "lost");
    heard.expect("kept", "lost");

    eventually(() -> assertThat(Instant.now()).isAfter(lost.time().plusMillis(2)));
    Message reissued = sendOnReplica("bob", "same number");
    assertThat(reissued.cursor().number()).isEqualTo(lost.cursor().number());
    redis.failOver();

    heard.expect("kept", "lost", "gap RESET", "same number");
  }

  @Test
  void aSendThatIsRepeatedAfterAFailoverDoesNotHideTheLostMessageBeforeIt() {
    try (FaultProxy sendersProxy = FaultProxy.to(redis.primary());
        Kermes sending = handle(sendersProxy.url()).build()) {
      RecordingListener heard = new RecordingListener();
      Room.open(kermes, "lobby").subscribe(heard);
      Room room = Room.open(sending, "lobby");
      room.send("ada", "kept");
      redis.stopReplicating();
      room.send("ada", "lost");
      sendersProxy.dropReplies();
      CompletableFuture<Message> repeated = room.sendAsync("ada", "repeated");
      heard.expect("kept", "lost", "repeated");
      Instant heardAt = Instant.now();

      eventually(() -> assertThat(Instant.now()).isAfter(heardAt.plusMillis(2)));
      sendOnReplica("bob", "in its place");
      redis.failOver(sendersProxy);
      assertThat(repeated.join().cursor().number()).isEqualTo(3);
      redis.failOver();

      heard.expect("kept", "lost", "repeated", "gap RESET", "in its place", "repeated");
    }
  }

  @Test
  void aSearchThatAFailoverUndidDoesNotCancelTheNextNotification() {
    Room room = notifying();
    room.addMember("bob");
    redis.stopReplicating();
    room.send("ada", "lost");
    redis.address().delayReplies(Duration.ofMillis(500));
    List<String> notified = new CopyOnWriteArrayList<>();
    UnreadNotifier.start(
        kermes, unread -> unread.messages().forEach(message -> notified.add(message.text())));

    // The search has ended in Redis, and its last call is still waiting for the reply.
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(5))
        .until(() -> !notified.isEmpty()
            && List.of().equals(redis.primary().call("KEYS", "*notifications*")));
    redis.address().dropReplies();
    sendOnReplica("ada", "same number");
    redis.failOver();

    eventually(() -> assertThat(notified).contains("same number"));
  }

  @Test
  void aSearchWhoseFirstPageAFailoverUndidStartsOver() {
    Room room = notifying();
    List<String> firstPage = ChatTest.numbered(1, 200);
    firstPage.forEach(room::addMember);
    room.addMember("zoe");
    redis.stopReplicating();
    Message lost = room.send("ada", "lost");
    firstPage.forEach(member -> room.as(member).markRead(lost.cursor()));
    sendOnReplica("ada", "same number");
    failOverAfterFirst("claim-unread-search");
    List<String> notified = new ArrayList<>();

    eventually(() -> {
      new UnreadSearch(room.store, unread -> notified.add(unread.user()), () -> false).run();
      assertThat(notified).contains("zoe");
    });

    assertThat(notified).containsAll(firstPage);
  }

  @Test
  void anErasureThatAFailoverInterruptsStartsOver() {
    Room room = Room.builder(kermes, "lobby").build();
    room.addMember("zelda");
    room.send("zelda", "My address");
    room.send("zelda", "My phone number");
    redis.stopReplicating();
    failOverAfterFirst("erase-author");

    Map<String, Long> erased = PersonalData.of(kermes, "zelda").erase();

    assertThat(ChatTest.texts(room.latest(10))).containsExactly("(deleted)", "(deleted)");
    assertThat(ChatUser.of(kermes, "zelda").roomsByActivity()).isEmpty();
    assertThat(erased).containsEntry("messages", 2L).containsEntry("memberships", 1L);
  }

  @Test
  void anErasureThatFailoversKeepInterruptingFails() {
    PersonalData zelda = PersonalData.of(kermes, "zelda").including(sourceThat(() -> {
      redis
          .primary()
          .call("REPLICAOF", "127.0.0.1", String.valueOf(redis.replica().port()));
      redis.primary().promote();
    }));

    assertThatThrownBy(zelda::erase)
        .isInstanceOf(OutcomeUnknownException.class)
        .hasMessageContaining("Call it again");
  }

  @Test
  @Tag("slow")
  void anErasureStartsOverWhenAnyPrimaryOfAClusterIsReplaced() {
    try (LocalCluster cluster = LocalCluster.start(3, 1);
        Kermes handle = handle(cluster.url()).build()) {
      // These keys are on different primaries.
      Queue<String> failingOver = new ArrayDeque<>(List.of("a", "b"));
      AtomicInteger passes = new AtomicInteger();

      PersonalData.of(handle, "zelda")
          .including(sourceThat(() -> {
            passes.incrementAndGet();
            if (!failingOver.isEmpty()) {
              cluster.failOver(failingOver.remove());
              eventually(() -> assertThatNoException().isThrownBy(() -> Room.names(handle)));
            }
          }))
          .erase();

      assertThat(passes).hasValue(3);
    }
  }

  @Test
  void anErasureRunsOnceWithoutAFailoverWhetherOrNotInfoIsAllowed() {
    String withoutInfo = redis.primary().addUser("app", "~* &* +@all -info");
    for (String url : List.of(redis.primary().url(), withoutInfo)) {
      try (Kermes handle = handle(url).build()) {
        AtomicInteger passes = new AtomicInteger();

        PersonalData.of(handle, "zelda")
            .including(sourceThat(passes::incrementAndGet))
            .erase();

        assertThat(passes).hasValue(1);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aWatcherSeesAnErasureOnANewPrimaryWhoseClockIsBehind(boolean lastReadAnErasure) {
    ErasureWatcher watcher = ErasureWatcher.of(kermes);
    PersonalData.of(kermes, "link").erase();
    long linksNewSession = watcher.position();
    String log = ChatTest.first(redis.primary().call("KEYS", "*erasures*"));
    String watchersRow = ChatTest.first(redis.primary().call("ZRANGE", log, "0", "0"));
    redis.stopReplicating();
    // The old primary's clock is an hour ahead, and so are the positions that it stores.
    long session = watcher.position() + Duration.ofHours(1).toMillis();
    if (lastReadAnErasure) {
      redis.primary().call("ZADD", log, "" + session, "another-digest");
    } else {
      redis.primary().call("ZADD", log, "" + -session, watchersRow);
    }
    eventually(() -> assertThat(watcher.position()).isEqualTo(session));
    List<Boolean> heard = new CopyOnWriteArrayList<>();
    watcher.onErasure(() -> heard.add(watcher.isErasedSince("zelda", session)));

    try (Kermes other = handle(redis.replica().url()).build()) {
      CompletableFuture<?> erasure = CompletableFuture.runAsync(
          PersonalData.of(other, "zelda")::erase, task -> new Thread(task).start());
      String digest = new ErasureLog(other).digestOf("zelda");
      eventually(() -> assertThat(redis.replica().call("ZSCORE", log, digest)).isNotNull());
      redis.failOver();
      erasure.join();

      eventually(() -> assertThat(heard).contains(true));
      assertThat(watcher.isErasedSince("link", linksNewSession)).isFalse();
      assertThat(ErasureWatcher.of(other).isErasedSince("zelda", session)).isTrue();
    }
  }

  private static PersonalDataSource sourceThat(Runnable erases) {
    return new PersonalDataSource() {
      @Override
      public String name() {
        return "test";
      }

      @Override
      public void export(Kermes kermes, String user, BiConsumer<String, Object> records) {}

      @Override
      public Map<String, Long> erase(Kermes kermes, String user) {
        erases.run();
        return Map.of();
      }
    };
  }

  private static KermesBuilder handle(String url) {
    return Kermes.builder().url(url).timeout(PATIENCE);
  }

  private Room notifying() {
    return Room.builder(kermes, "lobby").notifyAfter(Duration.ZERO).build();
  }

  private Message sendOnReplica(String author, String text) {
    try (Kermes other = handle(redis.replica().url()).build()) {
      return Room.open(other, "lobby").send(author, text);
    }
  }

  /** A script's timer is registered when its first reply has come, before the caller gets that. */
  private void failOverAfterFirst(String script) {
    meters.config().onMeterAdded(meter -> {
      if (meter.getId().getName().equals("kermes.calls")
          && script.equals(meter.getId().getTag("operation"))) {
        redis.failOver();
      }
    });
  }
}
