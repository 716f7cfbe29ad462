package dev.kermes.queues;

import static dev.kermes.queues.QueueFixture.LONG;
import static dev.kermes.queues.QueueFixture.OPTIONS;
import static dev.kermes.queues.QueueFixture.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kermes.Kermes;
import dev.kermes.localredis.StagedFailover;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a process did on a primary that a failover has replaced must not spoil later writes. */
class UndoneWritesTest {
  private final StagedFailover redis = StagedFailover.start();
  private final Kermes kermes =
      Kermes.builder().url(redis.address().url()).timeout(PATIENCE).build();

  @AfterEach
  void stop() {
    kermes.close();
    redis.close();
  }

  @Test
  void anUndoneLeaseFreesNoSlotGroupOrDebounceKey() {
    JobQueue<String> queue = builder().maxActivePerKey(1).build();
    List<JobOptions> exclusive =
        List.of(OPTIONS.limitKey("k"), OPTIONS.group("g"), OPTIONS.debounceKey("d"));
    exclusive.forEach(options -> queue.enqueue("first", options));
    redis.stopReplicating();
    List<Job<String>> undone = queue.claim(9, LONG);
    redis.failOver();
    List<Job<String>> real = queue.claim(9, LONG);
    exclusive.forEach(options -> queue.enqueue("second", options));

    assertThat(undone)
        .hasSize(3)
        .allSatisfy(
            job -> assertThatThrownBy(job::acknowledge).isInstanceOf(LeaseLostException.class));

    assertThat(queue.claim(9, LONG)).isEmpty();
    real.forEach(Job::acknowledge);
    assertThat(queue.claim(9, LONG))
        .extracting(Job::payload)
        .containsExactly("second", "second", "second");
  }

  @Test
  void aClaimThatIsSentAgainCountsOnceAgainstTheRateLimit() {
    JobQueue<String> queue = builder().rateLimit(3, LONG).build();
    QueueFixture.numbers(5).forEach(queue::enqueue);
    redis.stopReplicating();

    redis.address().failOverAfterNextRequest(":claims", redis.replica());

    assertThat(queue.claim(2, LONG)).extracting(Job::payload).containsExactly("0", "1");
    assertThat(redis.address().cuts()).isOne();
    assertThat(queue.claim(9, LONG)).extracting(Job::payload).containsExactly("2");
  }

  private JobQueueBuilder<String> builder() {
    return JobQueue.builder(kermes, "jobs", String.class);
  }
}
