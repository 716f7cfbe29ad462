package dev.kermes.cache;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.kermes.cache.EntryFactory.NewEntry;
import dev.kermes.cache.EntryFactory.StampedKey;
import dev.kermes.cache.ValueCodec.Encoded;
import dev.kermes.internal.Checks;
import dev.kermes.internal.Failures;
import dev.kermes.internal.RedisKey;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Puts, writes through and invalidates: at once, or with the thread's change or transaction. */
final class WritePath<K, V> {
  private final RedisCacheComponents<K, V> redis;
  private final LastValues<K, V> lastValues;

  WritePath(RedisCacheComponents<K, V> redis, LastValues<K, V> lastValues) {
    this.redis = redis;
    this.lastValues = lastValues;
  }

  void put(EntryKey<K> target, V value) {
    Encoded<V> encoded = redis.values().encode(value);
    Checks.size("A cached value", encoded.json().length, ValueCodec.MAX_BYTES);
    Cache.Writer<K, V> writer = redis.settings().writer();
    if (writer == null) {
      // A transaction stores the value later, and an invalidateAll before then must still reach it.
      StampedKey<K> stamped = CacheTransaction.current() == null
          ? redis.entries().stampForPut(target)
          : redis.entries().stampForWrite(target);
      submit(List.of(storing(stamped, encoded)));
      return;
    }
    // Encoded anew after the writer, which may give the value an id or a version.
    write(target, () -> {
      writer.write(target.key(), value);
      return value;
    });
  }

  @CanIgnoreReturnValue
  Optional<V> write(EntryKey<K> target, Callable<? extends @Nullable V> change) {
    StampedKey<K> stamped = redis.entries().stampForWrite(target);
    List<WriteCommand> removal = List.of(removing(target));
    CacheTransaction transaction = CacheTransaction.current();
    if (transaction != null) {
      transaction.defer(removal);
      V value = StoreException.wrapping(redis.layout(), "writer", change::call);
      transaction.defer(List.of(storing(stamped, redis.values().encode(value))));
      return Optional.ofNullable(value);
    }
    WriteLocks locks = WriteLocks.place(removal);
    V value;
    List<WriteCommand> write;
    try {
      value = StoreException.wrapping(redis.layout(), "writer", change::call);
      write = List.of(storing(stamped, redis.values().encode(value)));
    } catch (RuntimeException | Error e) {
      locks.stopRenewing();
      if (!Failures.mayStillTakeEffect(e)) {
        locks.release();
      }
      throw e;
    }
    locks.complete(write);
    return Optional.ofNullable(value);
  }

  void invalidate(List<EntryKey<K>> targets) {
    submit(targets.stream().map(this::removing).toList());
  }

  void invalidateStamp(RedisKey base) {
    lastValues.forgetAll();
    WriteCommand removal = removing(base);
    CacheTransaction transaction = CacheTransaction.current();
    if (transaction != null) {
      transaction.dropValuesThatCarry(base);
    }
    submit(List.of(removal));
  }

  private WriteCommand removing(EntryKey<K> target) {
    lastValues.forget(target.key());
    return removing(KeyShards.baseOf(target.entry()));
  }

  /** A thread with a view holds a database connection, which it must not keep through an outage. */
  private WriteCommand removing(RedisKey base) {
    CacheSettings<K, V> settings = redis.settings();
    return WriteCommand.removing(
        redis.layout(),
        base,
        settings.leaseTime().toMillis(),
        DataFreshness.ofThread() == null ? null : settings.readTimeout());
  }

  private WriteCommand storing(StampedKey<K> stamped, Encoded<V> value) {
    NewEntry<K, V> created = redis.entries().create(stamped, value, true);
    redis.entries().prolongStamps(List.of(created));
    DataFreshness view = DataFreshness.ofThread();
    long millis = redis.entries().stampsAreOlder(List.of(created), view) ? created.millis() : 0;
    return removing(stamped.target())
        .storing(new WriteCommand.Value(
            created.answer().entry(), millis, view, () -> encodeAgain(value)));
  }

  /** This runs during a commit, which must not fail for it. */
  private byte @Nullable [] encodeAgain(Encoded<V> before) {
    try {
      byte[] json = redis.values().encode(before.value()).json();
      boolean ttlHolds =
          redis.settings().expiry().ttlByValue() == null || Arrays.equals(json, before.json());
      return ttlHolds && json.length <= ValueCodec.MAX_BYTES ? json : null;
    } catch (RuntimeException noLongerJson) {
      return null;
    }
  }

  static void submit(List<WriteCommand> writes) {
    if (writes.isEmpty() || CacheChange.takes(writes)) {
      return;
    }
    CacheTransaction transaction = CacheTransaction.current();
    if (transaction == null) {
      WriteCommand.apply(writes, null);
    } else {
      transaction.defer(writes);
    }
  }
}
