package dev.kermes.recommendations;

import static dev.kermes.recommendations.RandomEvents.ITEMS;
import static dev.kermes.recommendations.RandomEvents.USERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kermes.Kermes;
import dev.kermes.PersonalData;
import dev.kermes.internal.script.ScriptReply;
import dev.kermes.localredis.StagedFailover;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a process did on a primary that a failover has replaced must not spoil later writes. */
class UndoneWritesTest {
  private final StagedFailover redis = StagedFailover.start();
  private final Kermes kermes =
      Kermes.builder().url(redis.address().url()).timeout(Duration.ofMinutes(1)).build();

  @AfterEach
  void stop() {
    kermes.close();
    redis.close();
  }

  @Test
  void aFlushThatAnUndoneOneOvertookCountsNoPairTwice() {
    Recommender shop = shop().build();
    StoredData stored = new StoredData(kermes, shop);
    PairJournal journal = stored.partitions.first().journal();
    // The undos among these events make a flush read the rows, and replace them.
    shop.recordAll(RandomEvents.of(1, 100));
    ScriptReply segment = stored.sealAndDie();
    redis.stopReplicating();
    journal.flush();

    // The process that sealed the segment goes on. It reads the old primary, and writes to the new.
    redis.address().failOverAfterNextRequest(":rows", redis.replica());
    journal.writeRows(
        segment.get(0).asString(), PairJournalRecords.byRow(segment.get(2).asBytes()), 0);

    assertThat(redis.address().cuts()).isOne();
    stored.assertCountersMatchHistories(USERS, ITEMS);
  }

  @Test
  void aDeletionLeavesNoPartitionThatAnErasureWouldMiss() {
    Recommender shop = shop().partitions(2).build();
    USERS.forEach(user -> shop.record(Event.like(user, "a")));
    redis.stopReplicating();

    // The first partition is deleted last, so this undoes the deletion of the second.
    redis.address().failOverAfterNextRequest("{recommender:shop}:users", redis.replica());
    shop.delete();
    USERS.forEach(user -> PersonalData.of(kermes, user).erase());

    assertThat(redis.address().cuts()).isOne();
    assertThat((List<?>) redis.replica().call("KEYS", "*recommender*")).isEmpty();
  }

  @Test
  void anErasureThatIsSentAgainSubtractsNothingTwice() {
    Recommender shop = shop().build();
    StoredData stored = new StoredData(kermes, shop);
    // The erasure of so many items takes two commits.
    List<String> items = RandomEvents.ids("i", 150);
    shop.recordAll(items.stream().map(item -> Event.like("u0", item)).toList());
    redis.stopReplicating();

    redis.address().failOverAfterNextRequest(":popular", redis.replica());
    shop.forget("u0");

    assertThat(redis.address().cuts()).isOne();
    stored.assertCountersMatchHistories(List.of("u0"), items);
    assertThat(shop.history("u0")).isEmpty();
  }

  private RecommenderBuilder shop() {
    return Recommender.builder(kermes, "shop").staleness(Duration.ZERO);
  }
}
