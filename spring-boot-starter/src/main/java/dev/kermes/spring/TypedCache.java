package dev.kermes.spring;

import com.google.common.base.Ascii;
import dev.kermes.cache.Cache;
import dev.kermes.cache.Lookup;
import dev.kermes.internal.JsonCodec;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JavaType;

/** Reads and writes the entries of one Spring cache as one type of value. */
final class TypedCache {
  private static final Logger log = LoggerFactory.getLogger(TypedCache.class);
  private static final int ALWAYS_CHECKED = 100;
  private static final int THEN_CHECKED_ONE_IN = 100;
  private static final int MAX_REASON_CHARS = 300;

  private final Cache<String, TypedValue<?>> cache;
  private final JavaType type;
  private final String label;
  private final JsonCodec<TypedValue<?>> json;
  private final boolean cachesNulls;
  private final AtomicBoolean warned = new AtomicBoolean();
  private final AtomicLong offered = new AtomicLong();
  private volatile boolean hasCached;

  TypedCache(
      Cache<String, TypedValue<?>> cache,
      JavaType type,
      JsonCodec<TypedValue<?>> json,
      boolean cachesNulls) {
    this.cachesNulls = cachesNulls;
    this.cache = cache;
    this.type = type;
    this.label = TypedValue.label(type);
    this.json = json;
  }

  Lookup<TypedValue<?>> lookup(String key) {
    return cache.lookup(key);
  }

  void put(String key, @Nullable Object value) {
    try {
      cache.put(key, entry(value));
    } catch (IllegalArgumentException tooLarge) {
      warnOnce(tooLarge.getMessage());
      cache.invalidate(key);
    }
    CacheTransactionSynchronization transaction = ThreadTransaction.open();
    if (transaction != null) {
      // The commit's flush can set a field that JSON leaves out.
      transaction.onCommitted(List.of(cache, key), () -> {
        if (entry(value).equals(TypedValue.UNCACHEABLE)) {
          cache.invalidate(key);
        }
      });
    }
  }

  /** Loads a missing value once among all callers. */
  @Nullable
  Object get(String key, LoaderCall load) {
    TypedValue<?> found = load.getOrLoad(cache, key, this::entry);
    if (load.hasRun()) {
      return load.result();
    }
    return found == null ? loadWithoutWaiting(key, load) : found.value();
  }

  CompletableFuture<?> get(String key, FutureLoaderCall load) {
    return load.getOrLoad(
        cache, key, this::entry, found -> CompletableFuture.completedFuture(found.value()));
  }

  /**
   * Code written for another cache never promised that its values survive JSON. One that would come
   * back changed is not cached.
   */
  TypedValue<?> entry(@Nullable Object value) {
    if (value == null ? !cachesNulls : !isWorthChecking()) {
      return TypedValue.UNCACHEABLE;
    }
    TypedValue<?> entry = new TypedValue<>(label, value);
    String difference;
    try {
      difference = new CachedValueComparator()
          .firstDifference(value, json.decode(json.encode(entry)).value());
    } catch (RuntimeException e) {
      difference = String.valueOf(e.getMessage());
    }
    if (difference == null) {
      if (value != null) {
        hasCached = true;
      }
      return entry;
    }
    warnOnce("It would not come back from JSON as it was: "
        + Ascii.truncate(difference, MAX_REASON_CHARS, "...")
        + ". Return a record, name subtypes with @JsonTypeInfo, mark one side of a two-way"
        + " association with @JsonBackReference, or mark the field transient.");
    return TypedValue.UNCACHEABLE;
  }

  /** A check loads lazy associations, so a type that is never cached must not pay at each call. */
  private boolean isWorthChecking() {
    if (hasCached) {
      return true;
    }
    long count = offered.getAndIncrement();
    return count < ALWAYS_CHECKED || count % THEN_CHECKED_ONE_IN == 0;
  }

  private @Nullable Object loadWithoutWaiting(String key, LoaderCall load) {
    Lookup<TypedValue<?>> lookup = cache.lookup(key);
    if (lookup.value().isPresent()) {
      return lookup.value().get().value();
    }
    lookup.fill(entry(load.run()));
    return load.result();
  }

  private void warnOnce(@Nullable String why) {
    if (!warned.getAndSet(true)) {
      log.warn("{}: a {} is not cached. {}", cache, type.toCanonical(), why);
    }
  }
}
