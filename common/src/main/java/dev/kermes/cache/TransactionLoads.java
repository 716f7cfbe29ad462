package dev.kermes.cache;

import dev.kermes.cache.Cached.Source;
import dev.kermes.cache.EntryFactory.NewEntry;
import dev.kermes.cache.EntryReader.Observation;
import dev.kermes.internal.RedisKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link CacheTransaction} has loaded. It reuses these values, and caches them at its
 * commit.
 */
final class TransactionLoads {
  /** Past this, loads are simply not cached. */
  private static final long MAX_BYTES = 16 << 20;

  private final List<Runnable> fills = new ArrayList<>();
  private final Map<RedisKey, Load> reusable = new HashMap<>();
  private long bytes;

  /** An entry, and the lease that it was loaded under. */
  private record Load(StoredEntry entry, String lease) {}

  <K, V> void add(List<NewEntry<K, V>> loaded, Map<EntryKey<K>, String> tokens, Runnable fill) {
    loaded.forEach(created -> bytes += 256 + created.answer().entry().json().length);
    if (tokens.isEmpty() || bytes > MAX_BYTES) {
      return;
    }
    fills.add(fill);
    for (NewEntry<K, V> created : loaded) {
      String lease = tokens.get(created.target());
      if (lease != null) {
        reusable.put(created.target().entry(), new Load(created.answer().entry(), lease));
      }
    }
  }

  void addAll(TransactionLoads inner) {
    bytes += inner.bytes;
    if (bytes <= MAX_BYTES) {
      fills.addAll(inner.fills);
      reusable.putAll(inner.reusable);
    }
  }

  boolean isEmpty() {
    return fills.isEmpty();
  }

  /**
   * The read with this transaction's own load as its hit, or null if there is none or it is
   * outdated.
   */
  <K, V> @Nullable Observation<K, V> reuse(
      Observation<K, V> seen, RedisCacheComponents<K, V> redis) {
    Load load = reusable.get(seen.target().entry());
    if (load == null || !load.lease().equals(seen.header().token())) {
      return null;
    }
    List<DependencyStamp> sources = load.entry().sources(seen.target().generation());
    return redis.reader().current(sources).containsAll(sources)
        ? new Observation<>(
            seen.target(), seen.header(), redis.values().decode(load.entry(), Source.PROCESS))
        : null;
  }

  /** The transaction has changed something that the values may have been built from. */
  void stopReusing() {
    reusable.clear();
  }

  void discard() {
    fills.clear();
    reusable.clear();
  }

  void fill() {
    fills.forEach(Runnable::run);
  }
}
