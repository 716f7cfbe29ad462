package dev.kermes.cache;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.kermes.internal.BackgroundThreads;
import dev.kermes.internal.DefaultKermes;
import dev.kermes.internal.RedisKey;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats failed changes as invalidations once Redis is back, because the database has probably
 * changed all the same. Until then, this handle's reads pass over the entries that they affect.
 */
final class WriteReplay {
  private static final Logger log = LoggerFactory.getLogger(WriteReplay.class);
  private static final Duration PERIOD = Duration.ofMillis(100);

  /** Past this, a key's whole cache is invalidated in its place. */
  private static final int MAX_KEYS = 100_000;

  final StoredInvalidationWatcher stored = new StoredInvalidationWatcher();

  /** By base key. Nothing is removed from a map, so a read can keep the one that it began with. */
  private volatile Map<RedisKey, Removal> owed = new ConcurrentHashMap<>();

  /** @param writer the one whose lock and open write are still to be ended, if any */
  record Removal(WriteCommand command, @Nullable String writer) {}

  WriteReplay(DefaultKermes kermes) {
    BackgroundThreads threads = kermes.threads();
    threads.everyBlocking(PERIOD, () -> !owed.isEmpty() && kermes.hasConnected(), this::replay);
    threads.everyBlocking(
        PERIOD, () -> stored.arePending() && kermes.hasConnected(), stored::check);
  }

  synchronized void add(WriteCommand failed, @Nullable String writer) {
    WriteCommand command = owed.size() < MAX_KEYS ? failed.asRemoval() : failed.asRemovalOfAll();
    Removal earlier = owed.get(command.key());
    owed.put(
        command.key(),
        new Removal(command, writer == null && earlier != null ? earlier.writer() : writer));
  }

  /** Tells which keys still wait for their invalidation. Take it before a read is sent. */
  Predicate<RedisKey> owedKeys() {
    Map<RedisKey, Removal> known = owed;
    boolean anyKey = stored.arePending();
    return key -> anyKey
        || stored.arePending()
        || (!known.isEmpty() && known.containsKey(KeyShards.baseOf(key)));
  }

  private void replay() {
    try {
      List<Removal> removals = List.copyOf(owed.values());
      WriteCommand.replay(removals);
      forget(removals);
    } catch (RuntimeException | Error e) {
      log.debug("Failed cache changes could not be replayed yet.", e);
    }
  }

  /** A key that failed again meanwhile has a new command, and stays. */
  private synchronized void forget(List<Removal> done) {
    Set<Removal> sent = Sets.newIdentityHashSet();
    sent.addAll(done);
    owed = new ConcurrentHashMap<>(Maps.filterValues(owed, removal -> !sent.contains(removal)));
  }
}
