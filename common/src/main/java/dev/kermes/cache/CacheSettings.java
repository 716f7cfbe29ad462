package dev.kermes.cache;

import com.google.common.collect.Comparators;
import dev.kermes.internal.Checks;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The options of one cache, fixed when {@link CacheBuilder} builds it. */
record CacheSettings<K, V>(
    @Nullable LoadFunctions<K, V> loaders,
    Cache.@Nullable Writer<K, V> writer,
    EntryExpiry<K, V> expiry,
    Duration leaseTime,
    Duration maxLoadTime,
    Duration readTimeout,
    Duration replicaLag,
    int maxFallbackLoads,
    @Nullable Limits near,
    @Nullable Limits lastValues,
    boolean sampleHotKeys) {

  /** Two renewals in a row may be lost. */
  Duration renewalPeriod() {
    return Duration.ofNanos(leaseTime.toNanos() / 3);
  }

  /** How long a read waits for a writer that may be dead, before it uses the loader. */
  Duration pingTimeout() {
    return Comparators.min(readTimeout, leaseTime.dividedBy(20));
  }

  /** The limits of something kept in this process. */
  record Limits(int maxEntries, Duration maxAge) {
    static Limits checked(String option, int maxEntries, Duration maxAge) {
      return new Limits(
          Checks.between(option + "'s maxEntries", maxEntries, 1, 100_000_000),
          Checks.between(option + "'s maxAge", maxAge, Duration.ofMillis(10), EntryExpiry.LONGEST));
    }
  }
}
