package dev.kermes.queues;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.kermes.internal.Structure;
import dev.kermes.internal.script.ScriptReply;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The notes between queues take effect once, wherever a process dies. */
class FlowNoteTest extends FlowFixture {
  @Test
  void notesThatADeadProcessLeftAreDeliveredByAWorkerAndOnlyOnce() {
    ScriptReply taken = takeNoteThatAddsAChild();
    // The process dies after delivering the note, and before deleting it.
    deliver(taken.get(0).asBytes(), List.of(taken.get(1).get(0).asBytes()));
    assertThat(new StoredQueue(redis, "jobs").parts()).contains("notes");
    claimFrom(other).acknowledge();

    elsewhere().worker(job -> {}).start();

    awaitNothingLeft();
  }

  @Test
  void aChildIsNotAddedAgainAfterItsQueueIsDeleted() {
    ScriptReply taken = takeNoteThatAddsAChild();
    deliver(taken.get(0).asBytes(), List.of(taken.get(1).get(0).asBytes()));
    claimFrom(other).acknowledge();
    other.delete();

    // A process that had stalled goes on, and then one takes over from the process that died.
    deliver(taken.get(0).asBytes(), List.of(taken.get(1).get(0).asBytes()));
    FlowNoteForwarder.deliverNow(QueueStore.open(kermes, "jobs").structure());

    assertThat(other.exists()).isFalse();
    assertThat(new StoredQueue(redis, "jobs").parts()).doesNotContain("notes");
    assertThat(claimOne().children()).hasSize(1);
  }

  @Test
  void aChildThatIsSentAgainAfterAFailoverIsNotAddedBesideItself() {
    ScriptReply taken = takeNoteThatAddsAChild();

    deliver(taken.get(0).asBytes(), Collections.nCopies(2, taken.get(1).get(0).asBytes()));

    assertThat(other.counts().ready()).isEqualTo(1);
  }

  @Test
  void aCancelledChildThatIsSentAgainIsNotClaimedTwice() {
    ScriptReply taken = cancelAChildBetweenTwoJobs();

    deliverAgain(taken);

    assertThat(other.claim(9, LONG)).extracting(Job::payload).containsExactly("ahead", "behind");
    assertThat(new StoredQueue(redis, "other").parts()).doesNotContain("ready");
  }

  @Test
  void theParentOfACancelledChildThatIsSentAgainIsToldAgain() {
    ScriptReply taken = cancelAChildBetweenTwoJobs();

    assertThatSendingAgainKillsTheParent(taken);
  }

  @Test
  void theParentIsAlsoToldIfOnlyADescendantOfThatChildIsLeft() {
    ScriptReply taken = takeNoteThatAdds(other.flow("child").after(other.flow("grandchild")));
    deliver(taken.get(0).asBytes(), List.of(taken.get(1).get(0).asBytes()));
    claimFrom(other);
    cancelWithoutRelay(other.list(JobState.WAITING, 1).jobs().get(0).id());

    assertThatSendingAgainKillsTheParent(taken);
  }

  @Test
  void nothingIsKeptOfACancelledChildOnceTheOtherJobsAreCancelled() {
    cancelAChildBetweenTwoJobs();

    Lists.reverse(other.list(JobState.READY, 9).jobs()).forEach(job -> other.cancel(job.id()));

    assertThat(new StoredQueue(redis, "other").parts()).doesNotContain("ready");
  }

  /** Returns the note that added the child. Its id stays in the list, as someone is paging. */
  private ScriptReply cancelAChildBetweenTwoJobs() {
    ScriptReply taken = takeNoteThatAddsAChild();
    other.enqueue("ahead");
    deliver(taken.get(0).asBytes(), List.of(taken.get(1).get(0).asBytes()));
    other.enqueue("behind");
    cancelWithoutRelay(other.list(JobState.READY, 2).jobs().get(1).id());
    return taken;
  }

  private void cancelWithoutRelay(String child) {
    QueueStore.open(kermes, "other")
        .structure()
        .call(QueueStore.script("cancel-job.lua"), child)
        .await();
  }

  private void assertThatSendingAgainKillsTheParent(ScriptReply taken) {
    // The parent's queue has received the note of the cancellation, and lost it in the failover.
    redis.call("DEL", new StoredQueue(redis, "other").key("notes"));

    deliverAgain(taken);
    FlowNoteForwarder.deliverNow(QueueStore.open(kermes, "other").structure());

    assertThat(queue.counts().dead()).isOne();
  }

  /** After a failover of the source, the target's record no longer names the repeated note. */
  private void deliverAgain(ScriptReply taken) {
    redis.call("DEL", new StoredQueue(redis, "other").key("transfers"));
    deliver(taken.get(0).asBytes(), List.of(taken.get(1).get(0).asBytes()));
  }

  private ScriptReply takeNoteThatAddsAChild() {
    return takeNoteThatAdds(other.flow("child"));
  }

  /** It calls the scripts itself, so that no relay starts. */
  private ScriptReply takeNoteThatAdds(Flow child) {
    queue.enqueue("parent");
    Job<String> parent = claimOne();
    FlowEncoder offer = new FlowEncoder("jobs", new IdGenerator(), Instant.EPOCH);
    List<?> children = offer.addChildren(parent.id(), 0, List.of(child)).forScript();
    Structure source = QueueStore.open(kermes, "jobs").structure();
    source
        .call(
            QueueStore.script("add-children.lua"),
            parent.id(),
            parent.token(),
            children,
            offer.forScript(null))
        .await();
    return source
        .call(QueueStore.script("take-flow-notes.lua"), "other", "", false)
        .await();
  }

  private void deliver(byte[] ids, List<byte[]> notes) {
    Structure target = QueueStore.open(kermes, "other").structure();
    target
        .call(
            QueueStore.script("deliver-flow-notes.lua"),
            "queue:jobs",
            "",
            ids,
            notes,
            target.input().settingsJson())
        .await();
  }
}
