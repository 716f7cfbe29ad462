package dev.kermes.cache;

import dev.kermes.cache.Cached.Source;
import dev.kermes.internal.RedisKey;
import dev.kermes.internal.script.LuaScript;
import dev.kermes.internal.script.ScriptReply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads entries from Redis, and decides which of them are still valid. */
final class EntryReader<K, V> {
  private static final LuaScript READ_TOKENS = LuaScript.load(EntryReader.class, "read-tokens.lua");

  private final KeyLayout<K> layout;
  private final ValueCodec<V> values;
  private final ReadCircuitBreaker breaker;
  private final Duration pingTimeout;
  private final ReadBatchSizer sizer = new ReadBatchSizer();

  /** What one read found at a key. It has a hit if the entry is valid and decodes. */
  record Observation<K, V>(
      EntryKey<K> target, EntryHeader header, @Nullable ReadResult<V> hit) {
    Observation<K, V> asMiss() {
      return new Observation<>(target, header, null);
    }
  }

  /** What must be noted before a read is sent, in order to judge its reply. */
  record Start(long nanos, Predicate<RedisKey> owed, boolean mayWait) {}

  EntryReader(
      KeyLayout<K> layout, ValueCodec<V> values, ReadCircuitBreaker breaker, Duration pingTimeout) {
    this.layout = layout;
    this.values = values;
    this.breaker = breaker;
    this.pingTimeout = pingTimeout;
  }

  /** @param mayWait whether the reply is judged on a thread that may block */
  Start start(boolean mayWait) {
    return new Start(System.nanoTime(), layout.shared.replay.owedKeys(), mayWait);
  }

  /** Takes a round trip for every few megabytes, and another if any entry has stamps. */
  List<Observation<K, V>> read(List<EntryKey<K>> targets) {
    Start start = start(true);
    List<Observation<K, V>> seen = new ArrayList<>(targets.size());
    while (seen.size() < targets.size()) {
      int end = Math.min(targets.size(), seen.size() + sizer.keysAtOnce());
      EntriesRead read = new EntriesRead(targets.subList(seen.size(), end), start);
      seen.addAll(read.observe(breaker.attempt(read.keys.calls())));
    }
    return withStampsChecked(seen, start);
  }

  /** Judges bytes that a script has read, given those of their generation. */
  Observation<K, V> validate(
      EntryKey<K> target, ScriptReply bytes, ScriptReply generation, Start start) {
    String token = trustedToken(target.generation(), generation, start);
    return withStampsChecked(List.of(observe(target, bytes, token, start)), start)
        .get(0);
  }

  /** Completes with a hit that needs no second round trip, or else with null. */
  CompletableFuture<@Nullable ReadResult<V>> simpleHit(EntryKey<K> target) {
    EntriesRead read = new EntriesRead(List.of(target), start(false));
    return breaker.attemptAsync(read.keys.calls().get(0)).thenApply(reply -> {
      Observation<K, V> seen = read.observe(Collections.singletonList(reply)).get(0);
      return stampsOf(seen).isEmpty() ? seen.hit() : null;
    });
  }

  /** Those of the stamps that Redis confirms. */
  Set<DependencyStamp> current(Collection<DependencyStamp> stamps) {
    return current(stamps, start(true));
  }

  private Set<DependencyStamp> current(Collection<DependencyStamp> stamps, Start start) {
    List<RedisKey> keys = stamps.stream()
        .map(DependencyStamp::key)
        .filter(start.owed().negate())
        .distinct()
        .toList();
    KeyBatches batches = new KeyBatches(layout.structure, READ_TOKENS, keys, 1);
    List<@Nullable ScriptReply> replies = breaker.attempt(batches.calls());
    Set<DependencyStamp> current = new HashSet<>();
    for (int i = 0; i < keys.size(); i++) {
      String token = trustedToken(keys.get(i), batches.replyFor(i, replies), start);
      if (token != null) {
        current.add(new DependencyStamp(keys.get(i), token));
      }
    }
    return current;
  }

  /** The key that the loader of this one waits for, as of its last renewal. */
  @Nullable
  RedisKey awaitedBy(RedisKey key) {
    ScriptReply reply =
        breaker.attempt(List.of(layout.structure.call(LuaScript.GET, key))).get(0);
    ScriptReply lease = reply == null ? ScriptReply.NIL : reply.get(0);
    if (EntryHeader.of(lease).state() != EntryHeader.State.LEASED) {
      return null;
    }
    String name = lease.asString().substring(EntryHeader.BYTES);
    return name.isEmpty() ? null : new RedisKey(name);
  }

  /** Null without a reply, or if a writer that may be dead has been changing unknown keys. */
  private @Nullable String trustedToken(RedisKey key, @Nullable ScriptReply bytes, Start start) {
    if (bytes == null) {
      return null;
    }
    EntryHeader header = EntryHeader.of(bytes);
    if (header.guardingHandles().isEmpty()) {
      return header.token();
    }
    // A near copy would be served without a ping.
    layout.shared.changed(KeyShards.baseOf(key));
    boolean areAlive = start.mayWait()
        && layout
            .shared
            .pings()
            .awaitAliveSince(start.nanos(), header.guardingHandles(), pingTimeout);
    return areAlive ? header.token() : null;
  }

  private Observation<K, V> observe(
      EntryKey<K> target, @Nullable ScriptReply bytes, @Nullable String generation, Start start) {
    if (bytes == null
        || generation == null
        || start.owed().test(target.entry())
        || start.owed().test(target.generation())) {
      return new Observation<>(target, EntryHeader.UNREACHABLE, null);
    }
    EntryHeader header = EntryHeader.of(bytes);
    StoredEntry entry = header.state() == EntryHeader.State.VALUE
        ? StoredEntry.parse(header, bytes.asBytes())
        : null;
    ReadResult<V> hit = entry != null
            && entry.generation().equals(generation)
            && entry.carriesAll(layout.tagsOf(target.key()))
        ? values.decode(entry, Source.REDIS)
        : null;
    return new Observation<>(target, header, hit);
  }

  private List<Observation<K, V>> withStampsChecked(List<Observation<K, V>> seen, Start start) {
    List<DependencyStamp> stamps = new ArrayList<>();
    seen.forEach(one -> stamps.addAll(stampsOf(one)));
    if (stamps.isEmpty()) {
      return seen;
    }
    Set<DependencyStamp> current = current(stamps, start);
    return seen.stream()
        .map(one -> current.containsAll(stampsOf(one)) ? one : one.asMiss())
        .toList();
  }

  private static List<DependencyStamp> stampsOf(Observation<?, ?> observation) {
    ReadResult<?> hit = observation.hit();
    return hit == null ? List.of() : hit.entry().stamps();
  }

  /** One read of some entries, after the generations that they belong to. */
  private final class EntriesRead {
    final KeyBatches keys;
    private final List<EntryKey<K>> targets;
    private final Start start;
    private final List<RedisKey> generations = new ArrayList<>(1);

    EntriesRead(List<EntryKey<K>> targets, Start start) {
      this.targets = targets;
      this.start = start;
      for (EntryKey<K> target : targets) {
        if (!generations.contains(target.generation())) {
          generations.add(target.generation());
        }
      }
      List<RedisKey> all = new ArrayList<>(generations.size() + targets.size());
      all.addAll(generations);
      targets.forEach(target -> all.add(target.entry()));
      this.keys = new KeyBatches(layout.structure, LuaScript.GET, all, sizer.weightOfKey());
    }

    List<Observation<K, V>> observe(List<@Nullable ScriptReply> replies) {
      @Nullable String[] tokens = new String[generations.size()];
      for (int i = 0; i < tokens.length; i++) {
        tokens[i] = trustedToken(generations.get(i), keys.replyFor(i, replies), start);
      }
      List<Observation<K, V>> seen = new ArrayList<>(targets.size());
      int entries = 0;
      long entryBytes = 0;
      for (int i = 0; i < targets.size(); i++) {
        EntryKey<K> target = targets.get(i);
        String generation = tokens[generations.indexOf(target.generation())];
        ScriptReply bytes = keys.replyFor(tokens.length + i, replies);
        seen.add(EntryReader.this.observe(target, bytes, generation, start));
        if (bytes != null && seen.get(i).header().state() == EntryHeader.State.VALUE) {
          entries++;
          entryBytes += bytes.asBytes().length;
        }
      }
      sizer.record(entries, entryBytes);
      return seen;
    }
  }
}
