package dev.kermes.system;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kermes.Kermes;
import dev.kermes.PersonalData;
import dev.kermes.localredis.LocalCluster;
import dev.kermes.localredis.LocalRedis;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs random activity in all modules, erases one user, and searches all of Redis for them. The
 * activity must run every script that writes, so a new feature cannot stay out of it unnoticed.
 */
class PersonalDataTest {
  private static final String CORE = "zq7xkw93vj";
  private static final String LEAVER = CORE + ":{é %\"*}";
  private static final List<String> USERS = List.of(LEAVER, "ada", "bob", "cy", "dee");
  private static final int ROUNDS = 2;

  /** These write, but are hard to bring about, and store no id that another script has not. */
  private static final Set<String> NOT_RUN = Set.of(
      "backfill-user-activity",
      "check-view",
      "claim-refresh",
      "delete-cursor-journal",
      "delete-unused-key",
      "guard-generation",
      "list-outdated-journals",
      "renew-lease");

  private enum Condition {
    PLAIN,
    FULL_REDIS,
    CRASHES
  }

  @Test
  void onOneServer() throws Exception {
    try (LocalRedis redis = LocalRedis.start()) {
      eraseAfterActivity(redis.url(), List.of(redis), Condition.PLAIN, 1);
    }
  }

  @Test
  void onAClusterThatIsFull() throws Exception {
    try (LocalCluster cluster = LocalCluster.start(2, 0)) {
      eraseAfterActivity(cluster.url(), cluster.primaries(), Condition.FULL_REDIS, 2);
    }
  }

  @Test
  void afterErasuresThatWereCutShort() throws Exception {
    try (LocalRedis redis = LocalRedis.start()) {
      eraseAfterActivity(redis.url(), List.of(redis), Condition.CRASHES, 3);
    }
  }

  private static void eraseAfterActivity(
      String url, List<LocalRedis> nodes, Condition condition, long seed) throws Exception {
    Random random = new Random(seed + Long.getLong("kermes.test.seed", 0));
    MeterRegistry meters = new SimpleMeterRegistry();
    try (Kermes kermes = connect(url, meters)) {
      UserActivityInRooms chat =
          new UserActivityInRooms(kermes, random, USERS, script -> calls(meters, script) > 0);
      List<UserActivity> modules = List.of(
          new UserActivityOnBoards(kermes, random),
          new UserActivityInShop(kermes, random),
          new UserActivityInQueues(kermes, random),
          new UserActivityInCaches(kermes, USERS),
          chat);
      act(modules, random);
      List<Runnable> checks =
          modules.stream().map(module -> module.expectOthersUnharmed(LEAVER)).toList();
      PersonalData leaver = PersonalData.of(kermes, LEAVER);
      JsonNode before = export(leaver);
      assertThat(RedisDump.of(nodes).keysWithId(LEAVER, CORE)).hasSizeGreaterThan(40);

      if (condition == Condition.CRASHES) {
        eraseAndCrash(url, random);
      }
      limitMemory(nodes, condition == Condition.FULL_REDIS ? 1 : 0);
      Map<String, Long> erased = leaver.erase();
      limitMemory(nodes, 0);

      RedisDump dump = RedisDump.of(nodes);
      assertThat(dump.keysWithId(LEAVER, CORE)).containsExactly("kermes:{board:strict}:bans");
      chat.leaversDirectRooms().forEach(room -> assertThat(dump.keysWith(room)).isEmpty());
      assertThat(records(export(leaver)))
          .extracting(each -> each.get("kind").asString())
          .containsExactly("ban");
      assertThat(leaver.erase())
          .allSatisfy(
              (kind, count) -> assertThat(count).isEqualTo(kind.equals("bansKept") ? 1 : 0));
      checks.forEach(Runnable::run);
      if (condition != Condition.CRASHES) {
        assertCountsMatch(erased, before);
        assertThat(scriptsThatWrite().filter(script -> calls(meters, script) == 0))
            .as("Scripts that write, and need an action in a UserActivity")
            .isSubsetOf(NOT_RUN);
      }
    }
  }

  private static void act(List<UserActivity> modules, Random random) throws Exception {
    List<Runnable> steps = new ArrayList<>();
    modules.stream()
        .flatMap(module -> module.actions().stream())
        .forEach(action -> USERS.forEach(
            user -> steps.addAll(Collections.nCopies(ROUNDS, () -> action.accept(user)))));
    Collections.shuffle(steps, random);
    steps.forEach(Runnable::run);
    for (UserActivity module : modules) {
      module.finish(LEAVER);
    }
  }

  /** Each erasure's handle is closed under it, a few calls later than the one before. */
  private static void eraseAndCrash(String url, Random random) {
    for (int survived = 5; survived < 200; survived += 5 + random.nextInt(30)) {
      MeterRegistry meters = new SimpleMeterRegistry();
      CompletableFuture<?> erasure;
      try (Kermes doomed = connect(url, meters)) {
        erasure = CompletableFuture.supplyAsync(PersonalData.of(doomed, LEAVER)::erase);
        while (!erasure.isDone() && calls(meters, "") < survived) {
          LockSupport.parkNanos(100_000);
        }
      }
      Tour.eventually().until(erasure::isDone);
    }
  }

  private static void assertCountsMatch(Map<String, Long> erased, JsonNode export) {
    assertThat(export.get("user").asString()).isEqualTo(LEAVER);
    Map.of(
            "scores", count(export.get("leaderboards"), "score"),
            "messages", count(export.get("chat"), "message"),
            "feedback", count(export.get("recommendations"), "feedback"),
            "jobs", count(export.get("queues"), "job"),
            "schedules", count(export.get("queues"), "schedule"),
            "outboxRows", count(export.get("outbox"), "job"),
            "mentions", count(export.get("chat"), "mention"))
        .forEach(
            (kind, count) -> assertThat(erased.get(kind)).as(kind).isPositive().isEqualTo(count));
  }

  private static long count(JsonNode records, String kind) {
    return records
        .valueStream()
        .filter(each -> each.get("kind").asString().equals(kind))
        .filter(each -> !each.path("deleted").asBoolean(false))
        .count();
  }

  private static Stream<JsonNode> records(JsonNode export) {
    return export.valueStream().flatMap(JsonNode::valueStream);
  }

  static JsonNode export(PersonalData user) throws IOException {
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    user.exportTo(json);
    return new JsonMapper().readTree(json.toByteArray());
  }

  private static Stream<String> scriptsThatWrite() {
    Set<String> scripts = Repository.files("*/src/main/**.lua").stream()
        .filter(file -> !file.startsWith("benchmarks"))
        .filter(file -> Repository.read(file).matches("(?s).*-- effect: (?!reads).*"))
        .map(file -> file.getFileName().toString().replace(".lua", ""))
        .collect(toSet());
    assertThat(scripts).containsAll(NOT_RUN);
    return scripts.stream();
  }

  /** The calls of one script, or with the empty name of all. */
  private static long calls(MeterRegistry meters, String script) {
    return meters.find("kermes.calls").timers().stream()
        .filter(timer -> script.isEmpty() || script.equals(timer.getId().getTag("operation")))
        .mapToLong(Timer::count)
        .sum();
  }

  private static void limitMemory(List<LocalRedis> nodes, int bytes) {
    for (LocalRedis node : nodes) {
      node.call("CONFIG", "SET", "maxmemory-policy", "noeviction");
      node.call("CONFIG", "SET", "maxmemory", Integer.toString(bytes));
    }
  }

  private static Kermes connect(String url, MeterRegistry meters) {
    return Kermes.builder()
        .url(url)
        .timeout(Duration.ofMinutes(1))
        .meterRegistry(meters)
        .build();
  }
}
