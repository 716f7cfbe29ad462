package dev.kermes.queues;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random operations, compared after each with a queue that is a plain list. */
class ModelTest extends QueueFixture {
  private static final int MAX_ATTEMPTS = 2;
  private static final List<JobState> STORED = List.of(
      JobState.READY,
      JobState.DELAYED,
      JobState.HELD,
      JobState.WAITING,
      JobState.ACTIVE,
      JobState.DEAD);

  private static final class Entry {
    String id;
    int priority;
    String group;
    String key;
    boolean holdsKey;
    boolean delayed;
    JobState state;
    int failures;
    long order;
    Job<String> lease;
    Entry parent;
    boolean optional;
    int pendingChildren;
    boolean holdsGroup;
  }

  private final List<Entry> model = new ArrayList<>();
  private final List<Job<String>> ended = new ArrayList<>();
  private Random random;
  private long clock;

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void eachJobIsAlwaysInTheOneStateThatTheModelSays(long seed) {
    random = new Random(seed);
    builder().maxAttempts(MAX_ATTEMPTS).build();
    for (int step = 0; step < 600; step++) {
      switch (random.nextInt(12)) {
        case 0, 1, 2 -> enqueue();
        case 10 -> enqueueFlow();
        case 11 -> any(JobState.DELAYED, this::runNow);
        case 3, 4 -> claim();
        case 5, 6, 7 -> any(JobState.ACTIVE, this::settle);
        case 8 -> any(STORED.get(random.nextInt(STORED.size())), this::cancel);
        default -> any(JobState.DEAD, this::exhume);
      }
      QueueCounts counts = queue.counts();
      assertThat(List.of(
              counts.ready(),
              counts.delayed(),
              counts.held(),
              counts.waiting(),
              counts.active(),
              counts.dead()))
          .as("step %d", step)
          .isEqualTo(STORED.stream().map(state -> in(state).count()).toList());
    }
    new StoredQueue(redis, "jobs").check();
    for (JobState state : STORED) {
      assertThat(queue.list(state, 1000).jobs())
          .extracting(JobInfo::id)
          .containsExactlyInAnyOrderElementsOf(in(state).map(entry -> entry.id).toList());
    }
    model.forEach(entry -> assertThat(state(entry.id)).isEqualTo(entry.state));
    ended.forEach(
        job -> assertThatThrownBy(job::acknowledge).isInstanceOf(LeaseLostException.class));

    in(JobState.ACTIVE).forEach(entry -> entry.lease.acknowledge());
    // Children go first, since cancelling a parent cancels its children only a moment later.
    for (Entry entry : Lists.reverse(model)) {
      queue.cancel(entry.id);
      queue.deadJobs().delete(entry.id);
    }
    eventually().until(() -> isDrained(queue));
    // The notes that cancelled the children of deleted parents leave their record in transfers.
    assertThat(new StoredQueue(redis, "jobs").parts()).isSubsetOf("settings", "meta", "transfers");
  }

  private void enqueue() {
    Entry entry = new Entry();
    entry.priority = random.nextInt(3) == 0 ? random.nextInt(-2, 3) : 0;
    entry.group = random.nextInt(3) == 0 ? "g" + random.nextInt(3) : null;
    entry.key = random.nextInt(4) == 0 ? "k" + random.nextInt(5) : null;
    entry.delayed = random.nextInt(12) == 0;
    JobOptions options =
        OPTIONS.priority(entry.priority).delay(entry.delayed ? LONG : Duration.ZERO);
    options = entry.group == null ? options : options.group(entry.group);
    entry.id = queue.enqueue("job", entry.key == null ? options : options.uniqueKey(entry.key));
    holderOf(entry.key).ifPresentOrElse(holder -> assertThat(entry.id).isEqualTo(holder.id), () -> {
      join(entry);
      model.add(entry);
    });
  }

  private void enqueueFlow() {
    Entry parent = new Entry();
    parent.group = random.nextInt(3) == 0 ? "g" + random.nextInt(3) : null;
    List<Entry> children = newChildren(parent);
    Enqueued flow = queue.enqueueFlow(queue
        .flow("parent", parent.group == null ? OPTIONS : OPTIONS.group(parent.group))
        .after(flowsOf(children)));
    parent.id = flow.id();
    model.add(parent);
    adopt(children, flow.children().stream().map(Enqueued::id).toList());
  }

  private void addChildren(Entry parent) {
    List<Entry> children = newChildren(parent);
    parent.lease.waitForChildren(flowsOf(children));
    List<String> ids = queue.children(parent.id).stream().map(ChildJob::id).toList();
    adopt(children, ids.subList(ids.size() - children.size(), ids.size()));
  }

  private List<Entry> newChildren(Entry parent) {
    parent.state = JobState.WAITING;
    parent.delayed = false;
    parent.pendingChildren = random.nextInt(1, 3);
    return Stream.generate(Entry::new)
        .limit(parent.pendingChildren)
        .map(child -> {
          child.parent = parent;
          child.optional = random.nextBoolean();
          child.priority = 2;
          return child;
        })
        .toList();
  }

  private List<Flow> flowsOf(List<Entry> children) {
    Flow flow = queue.flow("child", OPTIONS.priority(2));
    return children.stream()
        .map(child -> child.optional ? flow.optional() : flow)
        .toList();
  }

  private void adopt(List<Entry> children, List<String> ids) {
    for (int i = 0; i < ids.size(); i++) {
      children.get(i).id = ids.get(i);
      join(children.get(i));
      model.add(children.get(i));
    }
  }

  private void tellParent(Entry child, boolean done) {
    Entry parent = child.parent;
    child.parent = null;
    if (parent == null || !model.contains(parent)) {
      return;
    }
    parent.pendingChildren--;
    if (parent.state == JobState.WAITING && !done && !child.optional) {
      die(parent);
    } else if (parent.state == JobState.WAITING && parent.pendingChildren == 0) {
      enterGroup(parent);
    }
  }

  private void die(Entry entry) {
    retire(entry);
    if (entry.optional) {
      tellParent(entry, false);
    }
  }

  private void runNow(Entry entry) {
    assertThat(queue.runNow(entry.id)).isTrue();
    entry.delayed = false;
    place(entry);
  }

  private void claim() {
    int limit = random.nextInt(1, 3);
    List<Entry> next = in(JobState.READY)
        .sorted(Comparator.<Entry>comparingInt(entry -> -entry.priority)
            .thenComparingLong(entry -> entry.order))
        .limit(limit)
        .toList();
    List<Job<String>> jobs = queue.claim(limit, LONG);
    assertThat(jobs)
        .extracting(Job::id)
        .isEqualTo(next.stream().map(entry -> entry.id).toList());
    for (int i = 0; i < jobs.size(); i++) {
      assertThat(jobs.get(i).attempt()).isEqualTo(next.get(i).failures + 1);
      next.get(i).state = JobState.ACTIVE;
      next.get(i).lease = jobs.get(i);
    }
  }

  private void settle(Entry entry) {
    ended.add(entry.lease);
    switch (random.nextInt(8)) {
      case 7 -> addChildren(entry);
      case 0, 1 -> {
        entry.lease.acknowledge();
        remove(entry, true);
      }
      case 2, 3 -> {
        entry.lease.fail("no");
        if (++entry.failures == MAX_ATTEMPTS) {
          die(entry);
        } else {
          place(entry);
        }
      }
      case 4 -> {
        entry.lease.giveUp("no");
        die(entry);
      }
      case 5 -> {
        entry.lease.release();
        entry.state = JobState.READY;
        entry.order = - ++clock;
      }
      default -> {
        entry.delayed = random.nextBoolean();
        entry.lease.postpone(entry.delayed ? LONG : Duration.ZERO);
        place(entry);
      }
    }
  }

  private void cancel(Entry entry) {
    if (entry.state == JobState.WAITING) {
      // Its children would follow in the background. FlowTest covers that.
      return;
    }
    boolean waiting = entry.state != JobState.ACTIVE && entry.state != JobState.DEAD;
    assertThat(queue.cancel(entry.id)).isEqualTo(waiting);
    if (waiting) {
      remove(entry, false);
    }
  }

  private void exhume(Entry entry) {
    if (random.nextBoolean()) {
      queue.deadJobs().delete(entry.id);
      model.remove(entry);
      tellParent(entry, false);
      cancelChildren(entry);
      FlowNoteForwarder.deliverNow(QueueStore.open(kermes, "jobs").structure());
    } else {
      queue.deadJobs().retry(entry.id);
      entry.failures = 0;
      entry.delayed = false;
      join(entry);
    }
  }

  private void cancelChildren(Entry parent) {
    for (Entry child : List.copyOf(model)) {
      if (parent.equals(child.parent)
          && child.state != JobState.ACTIVE
          && child.state != JobState.DEAD) {
        remove(child, false);
        cancelChildren(child);
      }
    }
  }

  private void join(Entry entry) {
    entry.holdsKey = entry.key != null && holderOf(entry.key).isEmpty();
    if (entry.pendingChildren > 0) {
      entry.state = JobState.WAITING;
    } else {
      enterGroup(entry);
    }
  }

  private void enterGroup(Entry entry) {
    entry.holdsGroup |= groupOf(entry).noneMatch(other -> other.holdsGroup);
    place(entry);
    entry.state = entry.holdsGroup ? entry.state : JobState.HELD;
  }

  private void place(Entry entry) {
    entry.state = entry.delayed ? JobState.DELAYED : JobState.READY;
    entry.order = ++clock;
  }

  private void retire(Entry entry) {
    if (entry.holdsGroup) {
      entry.holdsGroup = false;
      groupOf(entry)
          .filter(other -> other.state == JobState.HELD)
          .min(Comparator.comparingLong(other -> other.order))
          .ifPresent(this::enterGroup);
    }
    entry.state = JobState.DEAD;
    entry.holdsKey = false;
  }

  private void remove(Entry entry, boolean done) {
    retire(entry);
    model.remove(entry);
    tellParent(entry, done);
  }

  private Stream<Entry> groupOf(Entry entry) {
    return model.stream().filter(other -> entry.group != null && entry.group.equals(other.group));
  }

  private Optional<Entry> holderOf(String key) {
    return model.stream()
        .filter(entry -> entry.holdsKey && Objects.equals(entry.key, key))
        .findAny();
  }

  private Stream<Entry> in(JobState state) {
    return model.stream().filter(entry -> entry.state == state);
  }

  private void any(JobState state, Consumer<Entry> action) {
    List<Entry> entries = in(state).toList();
    if (!entries.isEmpty()) {
      action.accept(entries.get(random.nextInt(entries.size())));
    }
  }
}
