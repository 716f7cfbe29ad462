package dev.kermes.messaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kermes.Kermes;
import dev.kermes.KermesBuilder;
import dev.kermes.localredis.TestRedis;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Gives each test a handle on the shared Redis, and a second one that stands for another server.
 */
abstract class ChatTest {
  @RegisterExtension
  static final TestRedis redis = new TestRedis();

  final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  Kermes kermes;
  private Kermes other;

  @BeforeEach
  void connect() {
    kermes = handle().meterRegistry(meters).build();
  }

  @AfterEach
  void disconnect() {
    kermes.close();
    if (other != null) {
      other.close();
    }
  }

  KermesBuilder handle() {
    return Kermes.builder().url(redis.url()).namespace(redis.namespace());
  }

  Room room() {
    return builder().build();
  }

  RoomBuilder builder() {
    return Room.builder(kermes, "lobby");
  }

  Room elsewhere(Room room) {
    if (other == null) {
      other = handle().build();
    }
    return Room.open(other, room.name());
  }

  /** Waits until a subscription gets live events, which signals need, and forgets the probes. */
  static void awaitLive(Participant typist, RecordingListener heard) {
    RecordingListener.eventually(() -> {
      typist.typing();
      assertThat(List.copyOf(heard.lines)).isNotEmpty();
    });
    typist.send("live");
    RecordingListener.eventually(() -> assertThat(List.copyOf(heard.lines)).endsWith("live"));
    heard.lines.clear();
  }

  /** Sends "m<from>" to "m<to>". */
  static List<Message> send(Room room, int from, int to) {
    return numbered(from, to).stream().map(text -> room.sendAsync("ada", text)).toList().stream()
        .map(CompletableFuture::join)
        .toList();
  }

  static List<String> numbered(int from, int to) {
    return IntStream.rangeClosed(from, to).mapToObj(n -> "m" + n).toList();
  }

  static List<String> texts(Page page) {
    return page.messages().stream().map(ChatTest::show).toList();
  }

  static String show(Message message) {
    return message.deleted() ? "(deleted)" : message.text();
  }

  /** The content of every key, receipts included. */
  static String everythingStored() {
    StringBuilder all = new StringBuilder();
    for (String key : redis.keys()) {
      all.append(key)
          .append(
              switch (String.valueOf(redis.call("TYPE", key))) {
                case "hash" -> redis.call("HGETALL", key);
                case "stream" -> redis.call("XRANGE", key, "-", "+");
                case "zset" -> redis.call("ZRANGE", key, "0", "-1");
                case "set" -> redis.call("SMEMBERS", key);
                default -> redis.call("GET", key);
              });
    }
    return all.toString();
  }

  /** The first item of Redis's reply. */
  static String first(Object reply) {
    return String.valueOf(((List<?>) reply).get(0));
  }

  static List<String> roomKeys() {
    return redis.keys().stream().filter(key -> !key.endsWith(":receipts")).toList();
  }

  long calls(String script) {
    return meters.find("kermes.calls").tag("operation", script).timers().stream()
        .mapToLong(Timer::count)
        .sum();
  }
}
