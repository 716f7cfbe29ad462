package dev.kermes.recommendations;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.kermes.KermesException;
import dev.kermes.UnavailableException;
import dev.kermes.internal.BackgroundThreads;
import dev.kermes.internal.RandomIds;
import dev.kermes.internal.RedisKey;
import dev.kermes.internal.script.LuaScript;
import dev.kermes.internal.script.ScriptReply;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Flushes a partition's journal of pair changes into the items' rows.
 *
 * <p>An event changes 50 counters in 26 rows, and a command for each row would cost Redis more than
 * everything else together. So a commit only appends the changes to a journal. The journal is
 * flushed when it is large, or when rows are about to be read. A flush renames it to a segment and
 * groups the segment by row, and each row then gets the changes of thousands of events in one
 * command.
 *
 * <p>Redis stores how many of the segment's rows are done, and accepts only the step that starts
 * there. So any process can finish the flush of one that died, without a lock, and no change is
 * counted twice.
 */
final class PairJournal {
  private static final Logger log = LoggerFactory.getLogger(PairJournal.class);
  private static final LuaScript CHECK_JOURNAL =
      LuaScript.load(PairJournal.class, "check-journal.lua");
  private static final LuaScript SEAL_JOURNAL =
      LuaScript.load(PairJournal.class, "seal-journal.lua");
  private static final LuaScript FLUSH_SEGMENT =
      LuaScript.load(PairJournal.class, "flush-journal-segment.lua");
  private static final CompletableFuture<Void> COMPLETED = CompletableFuture.completedFuture(null);

  private static final int FLUSH_FROM_BYTES = 800 << 10;
  private static final int HOLD_WRITERS_FROM_BYTES = 2 * FLUSH_FROM_BYTES;
  private static final int PAGE_BYTES = 256 << 10;
  private static final int STEP_ROWS = 500;
  private static final int STEP_BYTES = 256 << 10;

  private final PartitionStore partition;
  private final Lock flushLock = new ReentrantLock();
  private volatile long flushesStarted;
  private long latestFinished;
  private CompletableFuture<Void> backgroundFlush = COMPLETED;

  PairJournal(PartitionStore partition) {
    this.partition = partition;
  }

  /**
   * Starts a background flush if the journal has grown large. The writer waits for the returned
   * future before its next batch, so that writers cannot outrun the flushes. The future never
   * fails, and completes within the handle's timeout.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The background flush never fails.
  synchronized CompletableFuture<Void> flushIfLarge(long flushSize) {
    BackgroundThreads threads = partition.kermes().threads();
    if (flushSize >= FLUSH_FROM_BYTES && backgroundFlush.isDone()) {
      CompletableFuture<Void> done = new CompletableFuture<>();
      try {
        threads.tasks().execute(() -> flushInBackground(done));
      } catch (RejectedExecutionException closed) {
        return COMPLETED;
      }
      backgroundFlush = done;
    }
    if (flushSize < HOLD_WRITERS_FROM_BYTES) {
      return COMPLETED;
    }
    CompletableFuture<Void> resume = new CompletableFuture<>();
    backgroundFlush.thenRun(() -> resume.complete(null));
    threads.after(partition.kermes().timeout(), () -> resume.complete(null));
    return resume;
  }

  /**
   * Returns once the rows hold every change that was committed before this call. Concurrent callers
   * share one flush.
   */
  void flush() {
    long startedBefore = flushesStarted;
    if (!partition.call(CHECK_JOURNAL).await().asBoolean()) {
      return;
    }
    if (!Uninterruptibles.tryLockUninterruptibly(flushLock, partition.kermes().timeout())) {
      throw new UnavailableException(
          partition + ": the query timed out while it waited for recent events to be counted.",
          null);
    }
    try {
      if (latestFinished <= startedBefore) {
        long number = flushesStarted + 1;
        flushesStarted = number;
        // A segment that was sealed earlier may lack the latest changes; the next one cannot.
        if (flushSegment()) {
          flushSegment();
        }
        latestFinished = number;
      }
    } finally {
      flushLock.unlock();
    }
  }

  private void flushInBackground(CompletableFuture<Void> done) {
    try {
      flush();
    } catch (KermesException e) {
      log.debug("{}: the next reader or writer will flush the journal.", partition, e);
    } catch (Throwable e) {
      log.warn("{}: a flush failed. The next reader or writer will repeat it.", partition, e);
    } finally {
      done.complete(null);
    }
  }

  /** Returns whether the segment had been sealed by another call. */
  private boolean flushSegment() {
    ScriptReply first = readPage(0);
    if (first.isNil()) {
      return false;
    }
    String id = first.get(0).asString();
    GrowingByteBuffer segment = new GrowingByteBuffer();
    // If the id has changed, another process has finished the segment.
    for (ScriptReply page = first;
        !page.isNil() && page.get(0).asString().equals(id);
        page = readPage(segment.size())) {
      byte[] read = page.get(2).asBytes();
      segment.reserve(read.length).put(read);
      if (read.length < PAGE_BYTES) {
        List<PairCounterRow.PendingChanges> changesByRow =
            PairJournalRecords.byRow(segment.toArray());
        for (ScriptReply done = page.get(1); !done.isNil(); ) {
          done = writeRows(id, changesByRow, done.asInt());
        }
        break;
      }
    }
    return !first.get(3).asBoolean();
  }

  private ScriptReply readPage(int offset) {
    return partition
        .call(SEAL_JOURNAL, RandomIds.random(), offset, offset + PAGE_BYTES - 1)
        .await();
  }

  /** One step of a flush. Returns how many rows are done now, or nil if the segment is finished. */
  ScriptReply writeRows(
      String segment, List<PairCounterRow.PendingChanges> changesByRow, int done) {
    List<RedisKey> keys = new ArrayList<>();
    List<Integer> compactFromBytes = new ArrayList<>();
    int bytes = 0;
    for (int i = done;
        i < changesByRow.size() && keys.size() < STEP_ROWS && bytes < STEP_BYTES;
        i++) {
      keys.add(partition.rowKey(IdHasher.text(changesByRow.get(i).code)));
      compactFromBytes.add(changesByRow.get(i).compactFromBytes());
      bytes += changesByRow.get(i).size();
    }
    ScriptReply logs = partition.readRowsToFlush(keys, compactFromBytes, segment, done);
    List<Object> rows = new ArrayList<>();
    for (int i = 0; i < logs.size(); i++) {
      PairCounterRow.PendingChanges changes = changesByRow.get(done + i);
      boolean replaces = !logs.get(i).isNil();
      byte[] written = replaces ? compact(logs.get(i).asBytes(), changes) : changes.bytes();
      rows.addAll(List.of(keys.get(i), IdHasher.text(changes.code), written, replaces));
    }
    int after = done + logs.size();
    return partition
        .call(FLUSH_SEGMENT, segment, done, after, after == changesByRow.size(), rows)
        .await();
  }

  private static byte[] compact(byte[] log, PairCounterRow.PendingChanges changes) {
    PairCounterRow row = new PairCounterRow(log);
    row.apply(changes.bytes());
    return row.compacted();
  }
}
