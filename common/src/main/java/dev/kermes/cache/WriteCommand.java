package dev.kermes.cache;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.kermes.OutcomeUnknownException;
import dev.kermes.UnavailableException;
import dev.kermes.internal.Failures;
import dev.kermes.internal.RedisKey;
import dev.kermes.internal.ScriptCall;
import dev.kermes.internal.script.LuaScript;
import dev.kermes.internal.script.ScriptReply;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A change to one key: a new entry, or else its removal. A caller's changes are to different keys
 * and it waits for them all, so they are unordered and share batches with those of others.
 *
 * @param key the base key of an entry or a stamp. Its shard is chosen only when it is sent, because
 *     a transaction can hold it while a lazy handle connects.
 * @param lockMillis how long a lock on this key lasts without renewal
 * @param patience the cache's read timeout if the caller must not wait for a Redis that is down, or
 *     null to wait for the handle's timeout
 */
record WriteCommand(
    KeyLayout<?> layout,
    RedisKey key,
    long lockMillis,
    @Nullable Duration patience,
    @Nullable Value value) {
  private static final LuaScript LOCK = LuaScript.load(WriteCommand.class, "lock-key.lua");
  private static final LuaScript PUT = LuaScript.load(WriteCommand.class, "put-entry.lua");
  private static final LuaScript INVALIDATE =
      LuaScript.load(WriteCommand.class, "invalidate-key.lua");

  /**
   * An entry, the milliseconds that it is to be cached for, and the view that it came from.
   *
   * @param currentJson encodes the caller's object again, or gives null if that cannot be cached
   */
  record Value(
      StoredEntry entry,
      long millis,
      @Nullable DataFreshness view,
      Supplier<byte @Nullable []> currentJson) {}

  static WriteCommand removing(
      KeyLayout<?> layout, RedisKey key, long lockMillis, @Nullable Duration patience) {
    return new WriteCommand(layout, key, lockMillis, patience, null);
  }

  WriteCommand storing(Value stored) {
    return new WriteCommand(layout, key, lockMillis, patience, stored);
  }

  WriteCommand asRemoval() {
    return removing(layout, key, lockMillis, patience);
  }

  WriteCommand asRemovalOfAll() {
    return removing(layout, layout.baseGeneration, lockMillis, patience);
  }

  /** A removal, if the caller's object is no longer what it was when it was put. */
  WriteCommand unlessChanged() {
    return value == null
            || Arrays.equals(value.currentJson().get(), value.entry().json())
        ? this
        : asRemoval();
  }

  /** This write, with the caller's object as it is now. */
  WriteCommand withCurrentValue() {
    byte[] json = value == null ? null : value.currentJson().get();
    if (value == null || json == null) {
      return asRemoval();
    }
    return storing(
        new Value(value.entry().withJson(json), value.millis(), value.view(), value.currentJson()));
  }

  @Nullable
  StoredEntry entry() {
    return value == null ? null : value.entry();
  }

  /** Whether removing the stamp with this base key would invalidate the entry. */
  boolean carries(RedisKey stamp) {
    return value != null
        && value.entry().sources(layout.baseGeneration).stream()
            .anyMatch(source -> KeyShards.baseOf(source.key()).equals(stamp));
  }

  List<ScriptCall<ScriptReply>> lockCalls(String writer, boolean renewal) {
    return Lists.transform(
        shards(),
        shard -> layout
            .changingIn(shard)
            .call(
                LOCK,
                KeyShards.inShard(key, shard),
                changeNumber(),
                ChangeTimes.field(key, shard),
                writer,
                lockMillis,
                renewal)
            .unordered());
  }

  static void lock(Collection<WriteCommand> writes, String writer) {
    send(writes, write -> write.lockCalls(writer, false));
  }

  /**
   * Makes the changes and ends the writer's locks. What Redis has no room for is removed, and what
   * it cannot be told now is removed later.
   */
  static void apply(Collection<WriteCommand> writes, @Nullable String writer) {
    try {
      long slotted = countWithSlots(writes);
      sendOrRemove(writes, writer);
      if (slotted != countWithSlots(writes)) {
        // A lazy handle has connected meanwhile, so some changes may have gone to unused keys.
        send(writes, write -> write.asRemoval().calls(writer));
      }
    } catch (UnavailableException | OutcomeUnknownException e) {
      writes.forEach(write -> write.layout.shared.replay.add(write, writer));
      throw e;
    } finally {
      writes.forEach(WriteCommand::tellNearCaches);
    }
  }

  static void replay(List<WriteReplay.Removal> removals) {
    ScriptCall.awaitAll(Iterables.concat(
        Iterables.transform(removals, removal -> removal.command().calls(removal.writer()))));
  }

  void tellNearCaches() {
    layout.shared.changed(key);
  }

  private static long countWithSlots(Collection<WriteCommand> writes) {
    long count = 0;
    for (WriteCommand write : writes) {
      count += write.layout.kermes.enforcesSlots() ? 1 : 0;
    }
    return count;
  }

  private static void sendOrRemove(Collection<WriteCommand> writes, @Nullable String writer) {
    try {
      send(writes, write -> write.calls(writer));
    } catch (UnavailableException e) {
      if (!(e.getCause() instanceof Failures.Full)) {
        throw e;
      }
      send(writes, write -> write.asRemoval().calls(writer));
    }
  }

  private static void send(
      Collection<WriteCommand> writes,
      Function<WriteCommand, List<ScriptCall<ScriptReply>>> calls) {
    Duration patience = writes.isEmpty() ? null : writes.iterator().next().patience;
    if (patience == null) {
      ScriptCall.awaitAll(callsOf(writes, calls));
      return;
    }
    writes.stream()
        .collect(groupingBy(write -> write.layout.shared))
        .forEach((handle, own) -> handle.breaker(patience).awaitUnlessDown(callsOf(own, calls)));
  }

  private static Iterable<ScriptCall<ScriptReply>> callsOf(
      Collection<WriteCommand> writes,
      Function<WriteCommand, List<ScriptCall<ScriptReply>>> calls) {
    return Iterables.concat(Iterables.transform(writes, calls::apply));
  }

  /** Every shard has a generation of its own. Any other key is in just one. */
  private List<Integer> shards() {
    return key.equals(layout.baseGeneration)
        ? KeyShards.inUse(layout.kermes)
        : List.of(KeyShards.choose(layout.kermes, key));
  }

  private List<ScriptCall<ScriptReply>> calls(@Nullable String writer) {
    ChangeTimes times = layout.shared.changeTimes;
    return Lists.transform(
        shards(), shard -> times.readingClock(call(shard, writer).unordered(), shard));
  }

  private ScriptCall<ScriptReply> call(int shard, @Nullable String writer) {
    RedisKey stored = KeyShards.inShard(key, shard);
    String field = ChangeTimes.field(key, shard);
    if (value == null || value.millis() == 0) {
      return layout.changingIn(shard).call(INVALIDATE, stored, changeNumber(), field, writer);
    }
    StoredEntry entry = value.entry();
    return layout
        .changingIn(shard)
        .call(
            PUT,
            stored,
            changeNumber(),
            field,
            writer,
            entry.toBytes(),
            Long.toString(value.millis()),
            entry.generation().equals(DependencyStamp.WHEN_STORED),
            layout.viewArgument(value.view(), stored));
  }

  private String changeNumber() {
    return Integer.toString(NearChangeLog.numberOf(key));
  }
}
