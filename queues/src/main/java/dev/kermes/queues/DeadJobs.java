package dev.kermes.queues;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.kermes.internal.Checks;
import dev.kermes.internal.Structure;
import dev.kermes.internal.script.LuaScript;
import dev.kermes.internal.script.ScriptReply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The jobs of a queue that have used up their attempts or were given up, also known as a
 * dead-letter queue. Each keeps its payload and last error until it is retried or deleted.
 *
 * <pre>{@code
 * for (JobInfo dead : queue.deadJobs().list(0, 100)) {
 *   System.out.println(dead.id() + ": " + dead.lastError().orElseThrow());
 * }
 * queue.deadJobs().retryAll();
 * }</pre>
 */
public final class DeadJobs {
  static final LuaScript LIST = LuaScript.load(DeadJobs.class, "list-dead-jobs.lua");
  static final int PAGE = 200;

  private static final LuaScript RETRY = LuaScript.load(DeadJobs.class, "retry-dead-jobs.lua");
  private static final LuaScript DELETE = LuaScript.load(DeadJobs.class, "delete-dead-jobs.lua");

  private final QueueStore store;
  private final Structure queue;

  DeadJobs(QueueStore store) {
    this.store = store;
    this.queue = store.structure();
  }

  /** Up to 1,000 dead jobs, latest death first. Pages shift as jobs die or leave. */
  public List<JobInfo> list(long offset, int limit) {
    Checks.between("offset", offset, 0L, 4_000_000_000L);
    Checks.between("limit", limit, 1, 1000);
    List<JobInfo> jobs = new ArrayList<>();
    while (jobs.size() < limit) {
      int pageSize = Math.min(PAGE, limit - jobs.size());
      ScriptReply page =
          queue.call(LIST, "LATEST_FIRST", offset + jobs.size(), pageSize).await();
      if (!jobs.addAll(page.asList(job -> JobCodec.readInfo(job, queue.name())))) {
        break;
      }
    }
    return List.copyOf(jobs);
  }

  /**
   * Puts a job at the end of the queue and of its group, with all its attempts. The job takes its
   * unique key again if no other job holds it, and runs even if one does. A debounced job is only
   * removed if a later one has been enqueued under its key. Returns false if it is not dead.
   */
  @CanIgnoreReturnValue
  public boolean retry(String id) {
    return applyToOne(RETRY, id);
  }

  /** Retries the jobs that are dead now, earliest death first, and returns how many. */
  @CanIgnoreReturnValue
  public long retryAll() {
    return applyToAll(RETRY);
  }

  /**
   * Deletes a job. If it is a parent in a {@link Flow}, its descendants are cancelled a moment
   * later, except those that are running or dead. Returns false if the job is not dead.
   */
  @CanIgnoreReturnValue
  public boolean delete(String id) {
    return applyToOne(DELETE, id);
  }

  /** Deletes the jobs that are dead now, and returns how many. */
  @CanIgnoreReturnValue
  public long deleteAll() {
    return applyToAll(DELETE);
  }

  /**
   * Calls the listener for each job that dies from now on, in any process. Each death is delivered
   * once and in order, also after a broken connection, unless the job is retried or deleted first.
   * An exception from the listener is logged.
   */
  public DeadJobWatch watch(Consumer<JobInfo> listener) {
    return DeadJobWatch.start(store, listener);
  }

  private boolean applyToOne(LuaScript script, String id) {
    return apply(script, Checks.id("id", id), null) == 1;
  }

  private long applyToAll(LuaScript script) {
    String highest = Long.toString(store.lastDeathScore());
    long total = 0;
    for (int step; (step = apply(script, null, highest)) > 0; ) {
      total += step;
    }
    return total;
  }

  private int apply(LuaScript script, @Nullable String id, @Nullable String highestScore) {
    ScriptReply reply = queue.call(script, id, highestScore).await();
    if (reply.get(1).asBoolean()) {
      FlowNoteForwarder.deliverFrom(queue);
    }
    return reply.get(0).asInt();
  }
}
