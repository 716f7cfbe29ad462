package dev.kermes.system.faults;

import static java.util.Comparator.comparingLong;

import dev.kermes.Kermes;
import dev.kermes.OutcomeUnknownException;
import dev.kermes.UnavailableException;
import dev.kermes.cache.Cache;
import dev.kermes.cache.CacheChange;
import dev.kermes.cache.CacheSession;
import dev.kermes.cache.Cached;
import dev.kermes.system.faults.CallLogEntry.Outcome;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Reads and changes a store of version numbers through a cache. A read must not return a version
 * below one whose write was confirmed before the read began, or whose invalidation the same process
 * has to replay. Some loads and puts come from old snapshots.
 */
final class CacheWorkload implements StructureWorkload {
  private final SharedMemory store;
  private final Cache<Integer, Long> cache;

  CacheWorkload(Kermes kermes, SharedMemory store) {
    this.store = store;
    this.cache = Cache.builder(kermes, "versions", Integer.class, Long.class)
        .loader(this::loadSlowly)
        .tags(key -> key % 2 == 0 ? List.of() : List.of(tag(key)))
        .leaseTime(ClientProcess.LEASE)
        .build();
  }

  @Override
  public void step(Step step, CallLog log) {
    // Low keys are much the likeliest, so that loads and writes of one key overlap.
    int key = (int) (Math.pow(step.random().nextDouble(), 3) * SharedMemory.STORE_KEYS);
    if (step.oneIn(8)) {
      log.callFor(
          CallType.WRITE,
          "" + key,
          () -> cache.write(key, () -> store.nextVersion(key)).orElseThrow(),
          0);
    } else if (step.oneIn(8)) {
      boolean byTag = key % 2 == 1 && step.oneIn(2);
      invalidate(
          key, byTag ? () -> cache.invalidateTag(tag(key)) : () -> cache.invalidate(key), log);
    } else if (step.oneIn(16)) {
      log.callFor(CallType.WRITE, "" + key, () -> markAndChange(key), 0);
    } else if (step.oneIn(32)) {
      log.callFor(CallType.WRITE, "" + key, () -> changeAndThenName(key), 0);
    } else if (step.oneIn(8)) {
      useOldSnapshot(key, step.oneIn(2), log);
    } else {
      long start = System.nanoTime();
      Cached<Long> read = cache.fetch(key);
      log.note(
          read.isHit() ? CallType.HIT : CallType.MISS,
          "" + key,
          read.value().orElseThrow(),
          Outcome.CONFIRMED,
          start);
    }
  }

  @Override
  public void audit(Audit audit) {
    Map<String, List<CallLogEntry>> writes = audit.bySubject(CallType.WRITE);
    Map<String, List<CallLogEntry>> replays = audit.bySubject(CallType.REPLAY);
    audit.bySubject(CallType.HIT, CallType.MISS).forEach((key, reads) -> {
      List<CallLogEntry> confirmed = writes.getOrDefault(key, List.of()).stream()
          .filter(CallLogEntry::isConfirmed)
          .toList();
      NavigableMap<Long, Long> promised = floors(confirmed.stream());
      NavigableMap<Long, Long> binding = floors(
          confirmed.stream().filter(write -> !audit.mayBeUndone(write.start(), write.end())));
      auditReplays(replays.getOrDefault(key, List.of()), reads, audit);
      for (CallLogEntry read : reads) {
        long floor = binding.floorEntry(read.start()).getValue();
        if (read.value() < floor) {
          audit.violated(
              Guarantee.FRESH, read + " began after version " + floor + " was confirmed");
        } else if (read.value() < promised.floorEntry(read.start()).getValue()) {
          audit.excuse(CallType.HIT);
        }
      }
    });
  }

  private void invalidate(int key, Runnable invalidation, CallLog log) {
    long version = store.nextVersion(key);
    log.call(CallType.WRITE, "" + key, version, () -> {
      try {
        invalidation.run();
      } catch (UnavailableException | OutcomeUnknownException e) {
        log.note(CallType.REPLAY, "" + key, version);
        throw e;
      }
    });
  }

  private long markAndChange(int key) {
    Runnable invalidation =
        key % 2 == 1 ? () -> cache.invalidateTag(tag(key)) : () -> cache.invalidate(key);
    try (CacheChange unused = CacheChange.begin(invalidation)) {
      return store.nextVersion(key);
    }
  }

  private long changeAndThenName(int key) {
    try (CacheChange change = CacheChange.beginOnAnyKey(cache)) {
      long version = store.nextVersion(key);
      change.complete(() -> cache.put(key, version));
      return version;
    }
  }

  /** The session's own read may be old. No one else's may become so. */
  private void useOldSnapshot(int key, boolean writes, CallLog log) {
    try (CacheSession unused = CacheSession.begin()) {
      long version = writes ? store.nextVersion(key) : store.version(key);
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(version % 4));
      if (writes) {
        log.call(CallType.WRITE, "" + key, version, () -> cache.put(key, version));
      } else {
        if (version % 2 == 0) {
          // Other threads seldom overtake so short a session.
          invalidate(key, () -> cache.invalidate(key), log);
        }
        cache.get(key, same -> version);
      }
    }
  }

  private static void auditReplays(
      List<CallLogEntry> replays, List<CallLogEntry> reads, Audit audit) {
    for (CallLogEntry replay : replays) {
      for (CallLogEntry read : reads) {
        if (read.value() < replay.value()
            && read.start() > replay.end()
            && read.process().equals(replay.process())
            && !audit.mayBeUndone(replay.start(), read.start())) {
          audit.violated(Guarantee.FRESH, read + " began after " + replay);
        }
      }
    }
  }

  /** From each moment on, the highest version that had been confirmed. */
  private static NavigableMap<Long, Long> floors(Stream<CallLogEntry> writes) {
    NavigableMap<Long, Long> floors = new TreeMap<>(Map.of(Long.MIN_VALUE, 0L));
    writes
        .sorted(comparingLong(CallLogEntry::end))
        .forEachOrdered(write ->
            floors.put(write.end(), Math.max(write.value(), floors.lastEntry().getValue())));
    return floors;
  }

  /** The pause comes after the read, so that the value is often outdated when it is returned. */
  private long loadSlowly(int key) throws InterruptedException {
    long version = store.version(key);
    Thread.sleep(version % 4);
    return version;
  }

  private static String tag(int key) {
    return "tag-" + key / 4;
  }
}
