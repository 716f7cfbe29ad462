package dev.kermes.leaderboard;

import static dev.kermes.leaderboard.Cycle.SEASON;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.kermes.Kermes;
import dev.kermes.UnavailableException;
import dev.kermes.localredis.StagedFailover;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a process did on a primary that a failover has replaced must not spoil later writes. */
class UndoneWritesTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final StagedFailover redis = StagedFailover.start();
  private final Kermes kermes =
      Kermes.builder().url(redis.address().url()).timeout(PATIENCE).build();

  @AfterEach
  void stop() {
    kermes.close();
    redis.close();
  }

  @Test
  void aSeasonIsHandledAgainAtItsRealEnd() {
    List<String> handled = new CopyOnWriteArrayList<>();
    Leaderboard board = seasons().build();
    board.onPeriodEnd(SEASON, "prizes", (period, standings) -> {
      handled.add(period.id() + " " + standings.top(1).entries().get(0).member());
      if (handled.size() == 1) {
        redis.failOver();
        board.submit("bob", 2);
        board.closeSeason(1);
      }
    });
    board.submit("ada", 1);
    redis.stopReplicating();

    board.closeSeason(1);

    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(handled).containsExactly("season-1 ada", "season-1 bob"));
  }

  @Test
  void aNewHandlerDoesNotPassOverASeasonWhoseClosingWasUndone() {
    List<String> winners = new CopyOnWriteArrayList<>();
    Leaderboard board = seasons().build();
    board.submit("ada", 1);
    redis.stopReplicating();
    board.closeSeason(1);
    // The registration has seen season 1 as closed, and is then sent to the new primary.
    redis.address().failOverAfterNextRequest("prizes", redis.replica());
    board.onPeriodEnd(
        SEASON,
        "prizes",
        (period, standings) -> winners.add(standings.top(1).entries().get(0).member()));
    assertThat(redis.address().cuts()).isOne();

    board.submit("bob", 2);
    board.closeSeason(1);

    await().atMost(PATIENCE).untilAsserted(() -> assertThat(winners).containsExactly("bob"));
  }

  @Test
  void theDeletionOfAnUndoneSeasonSparesTheRealOne() {
    Leaderboard board = seasons().build();
    board.submit("ada", 1);
    redis.stopReplicating();
    board.closeSeason(1);
    PeriodMaintenance periods = new PeriodMaintenance(board.store);
    PeriodListing undone = periods.snapshot(PeriodMaintenance.ALL, true).await();
    redis.failOver();
    board.submit("bob", 2);
    board.closeSeason(1);

    periods.deletePeriods(undone, List.of("season-1"), null).await();

    assertThat(board.standings("season-1").entry("bob")).isPresent();
  }

  @Test
  void aBanThatIsListedIsEnforced() {
    Leaderboard board = Leaderboard.builder(kermes, "arena").build();
    board.submit("ada", 1);
    redis.stopReplicating();
    // This leaves time to fail over between the ban's write and its reply.
    redis.address().delayReplies(Duration.ofMillis(500));
    CompletableFuture<Void> banned =
        CompletableFuture.runAsync(() -> board.ban("eve"), task -> new Thread(task).start());
    await()
        .atMost(PATIENCE)
        .pollInterval(Duration.ofMillis(5))
        .until(() -> !List.of().equals(redis.primary().call("KEYS", "*:bans")));
    redis.address().dropReplies();
    redis.failOver();
    banned.join();

    assertThat(board.isBanned("eve")).isEqualTo(refuses(board, "eve"));
  }

  @Test
  void metadataIsNeverDroppedSilently() {
    Leaderboard board = Leaderboard.builder(kermes, "arena").build();
    board.submit("ada", 1);
    redis.stopReplicating();
    board.submit(Score.of("lost", 2).withMetadata("[1]"));
    redis.failOver();
    Score score = Score.of("bob", 3).withMetadata("[2]");

    assertThatThrownBy(() -> board.submit(score)).isInstanceOf(UnavailableException.class);
    assertThat(board.entry("bob")).isEmpty();
    board.submit(score);
    assertThat(board.entry("bob").orElseThrow().metadata()).contains("[2]");

    board.delete();
    board.submit(score);
    assertThat(board.entry("bob").orElseThrow().metadata()).contains("[2]");
  }

  private static boolean refuses(Leaderboard board, String member) {
    return board.submitEach(List.of(Score.of(member, 9))).get(0).refusal().isPresent();
  }

  private LeaderboardBuilder seasons() {
    return Leaderboard.builder(kermes, "arena").cycles(SEASON).grace(Duration.ZERO);
  }
}
