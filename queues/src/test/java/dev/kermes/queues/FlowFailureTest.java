package dev.kermes.queues;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kermes.queues.ChildJob.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a dead or cancelled job does to the rest of its flow. */
class FlowFailureTest extends FlowFixture {
  @ParameterizedTest
  @ValueSource(strings = {"jobs", "other"})
  void aDeadChildKeepsItsParentWaitingUntilItIsRetried(String name) {
    JobQueue<String> children = named(name);
    String id =
        queue.enqueueFlow(queue.flow("parent").after(children.flow("child"))).id();
    claimFrom(children).giveUp("no");
    assertThat(queue.claim(1, LONG, SHORT)).isEmpty();

    children.deadJobs().retryAll();
    claimFrom(children).acknowledge();

    assertThat(claimOne().id()).isEqualTo(id);
  }

  @ParameterizedTest
  @ValueSource(strings = {"jobs", "other"})
  void aLostChildKillsItsParentWhichCanBeRetriedWithoutIt(String name) {
    JobQueue<String> children = named(name);
    String id = queue
        .enqueueFlow(queue.flow("parent").after(children.flow("lost"), children.flow("slow")))
        .id();
    Job<String> lost = claimFrom(children);
    Job<String> slow = claimFrom(children);
    lost.giveUp("no");
    children.deadJobs().deleteAll();
    eventually().until(() -> state(id) == JobState.DEAD);
    assertThat(queue.find(id).orElseThrow().lastError().orElseThrow()).contains(lost.id());

    queue.deadJobs().retry(id);
    assertThat(state(id)).isEqualTo(JobState.WAITING);
    slow.acknowledge();

    assertThat(claimOne().children())
        .extracting(ChildJob::outcome)
        .containsExactly(Outcome.CANCELLED, Outcome.DONE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"jobs", "other"})
  void optionalChildrenMayDieOrBeCancelled(String name) {
    JobQueue<String> children = named(name);
    Enqueued flow = queue.enqueueFlow(queue
        .flow("parent")
        .after(children.flow("dies").optional(), children.flow("cancelled").optional()));
    claimFrom(children).giveUp("no");
    eventually().until(() -> children.cancel(flow.children().get(1).id()));

    assertThat(claimOne().children())
        .extracting(ChildJob::outcome)
        .containsExactly(Outcome.DEAD, Outcome.CANCELLED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"jobs", "other"})
  void deletingADeadParentCancelsItsDescendants(String name) {
    JobQueue<String> children = named(name);
    Flow left = children.flow("left").after(queue.flow("its child"));
    String id = killParent(queue.flow("parent").after(children.flow("lost"), left));

    assertThat(queue.deadJobs().delete(id)).isTrue();

    awaitNothingLeft();
  }

  @Test
  void deletingAllDeadJobsCancelsTheChildrenOfLargeFlowsToo() {
    List<Flow> children = numbers(600).stream().map(other::flow).toList();
    for (int i = 0; i < 3; i++) {
      killParent(queue.flow("parent").after(children));
    }

    assertThat(queue.deadJobs().deleteAll()).isEqualTo(3);

    awaitNothingLeft();
  }

  @Test
  void erasingADeadParentCancelsItsChildren() {
    killParent(
        queue.flow("parent", OPTIONS.about("ada")).after(other.flow("lost"), other.flow("left")));

    new QueuePersonalData().erase(kermes, "ada");

    awaitNothingLeft();
  }

  @Test
  void retryingADeadParentThatALaterJobHasOutdatedCancelsItsChildren() {
    String id = queue.enqueue("outdated", OPTIONS.debounceKey("d"));
    claimOne().waitForChildren(other.flow("lost"), other.flow("left"));
    cancelFirstChild(id);
    queue.cancel(queue.enqueue("later", OPTIONS.debounceKey("d")));

    assertThat(queue.deadJobs().retry(id)).isTrue();

    awaitNothingLeft();
  }

  @Test
  void cancellingTheRootCancelsItsDescendantsInEveryQueue() {
    Flow chain =
        queue.flow("1").after(other.flow("2").after(queue.flow("3").after(queue.flow("4"))));

    assertThat(queue.cancel(queue.enqueueFlow(chain).id())).isTrue();

    awaitNothingLeft();
    assertThat(other.exists()).isTrue();
  }

  private String killParent(Flow flow) {
    String id = queue.enqueueFlow(flow).id();
    cancelFirstChild(id);
    return id;
  }

  private void cancelFirstChild(String parent) {
    ChildJob child = queue.children(parent).get(0);
    eventually().until(() -> named(child.queue()).cancel(child.id()));
    eventually().until(() -> state(parent) == JobState.DEAD);
  }
}
