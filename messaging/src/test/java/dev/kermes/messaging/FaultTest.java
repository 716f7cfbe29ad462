package dev.kermes.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kermes.Kermes;
import dev.kermes.localredis.FaultProxy;
import dev.kermes.localredis.LocalRedis;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FaultTest {
  private static Kermes patient(String url) {
    return Kermes.builder().url(url).timeout(Duration.ofSeconds(60)).build();
  }

  private static RecordingListener listen(RoomView room) {
    RecordingListener heard = new RecordingListener();
    room.subscribe(heard);
    return heard;
  }

  @Test
  void everySubscriberGetsTheSameCompleteSequenceWhileConnectionsAreCut() {
    try (LocalRedis redis = LocalRedis.start();
        FaultProxy proxy = FaultProxy.to(redis);
        Kermes one = patient(proxy.url());
        Kermes two = patient(proxy.url())) {
      List<Room> rooms = Stream.of(one, two)
          .map(kermes -> Room.builder(kermes, "lobby").build())
          .toList();
      List<RecordingListener> all =
          IntStream.range(0, 6).mapToObj(n -> listen(rooms.get(n % 2))).toList();
      List<CompletableFuture<Void>> senders = IntStream.range(0, 4)
          .mapToObj(sender -> CompletableFuture.runAsync(
              () -> {
                for (int n = 0; n < 200; n++) {
                  if (sender == 0 && n % 70 == 30) {
                    proxy.cutConnections();
                  } else if (sender == 1 && n % 100 == 50) {
                    proxy.cutAfterNextRequest();
                  }
                  rooms.get(sender % 2).send("sender" + sender, sender + ":" + n);
                }
              },
              task -> new Thread(task).start()))
          .toList();
      senders.forEach(CompletableFuture::join);

      List<String> stored = ChatTest.texts(rooms.get(0).latest(1000));
      for (int sender = 0; sender < 4; sender++) {
        String prefix = sender + ":";
        assertThat(stored)
            .filteredOn(text -> text.startsWith(prefix))
            .isEqualTo(IntStream.range(0, 200).mapToObj(n -> prefix + n).toList());
      }
      all.forEach(heard -> heard.expect(stored));
    }
  }

  @Test
  void aSilentConnectionLosesNeitherTheLastMessageNorARemoval() {
    try (LocalRedis redis = LocalRedis.start();
        FaultProxy proxy = FaultProxy.to(redis);
        Kermes direct = patient(redis.url());
        Kermes behindProxy = Kermes.connect(proxy.url())) {
      Room room = Room.builder(direct, "club").membersOnly().build();
      room.addMember("ada");
      room.addMember("bob");
      RecordingListener ada = listen(Room.open(behindProxy, "club").as("ada"));
      ChatTest.awaitLive(room.as("ada"), ada);
      RecordingListener bob = listen(Room.open(behindProxy, "club").as("bob"));

      proxy.blackhole();
      room.removeMember("bob");
      room.send("ada", "the last one");
      proxy.heal();

      ada.expect("the last one");
      bob.expect("end");
    }
  }

  @Test
  void catchesUpAfterARestartAndReportsAFlush(@TempDir Path data) {
    try (LocalRedis redis = LocalRedis.builder().dataDirectory(data).start();
        Kermes kermes = patient(redis.url())) {
      Room room = Room.open(kermes, "lobby");
      RecordingListener heard = listen(room);
      room.send("ada", "before");
      redis.kill();
      redis.restart();
      room.send("ada", "after");
      heard.expect("before", "after");

      redis.call("FLUSHALL");
      heard.expect("before", "after", "gap RESET");
      room.send("ada", "anew");
      heard.expect("before", "after", "gap RESET", "anew");
    }
  }

  @Test
  void aFullRedisRefusesSendsButStillDeletes() {
    try (LocalRedis redis = LocalRedis.start();
        Kermes kermes = patient(redis.url())) {
      Room room = Room.open(kermes, "lobby");
      room.send("ada", "hi");
      redis.call("CONFIG", "SET", "maxmemory", "1");

      assertThatThrownBy(() -> room.send("ada", "more")).hasMessageContaining("out of memory");
      assertThat(room.erase("ada")).isEqualTo(1);
      assertThat(room.delete()).isTrue();
    }
  }
}
