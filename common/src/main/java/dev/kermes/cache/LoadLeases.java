package dev.kermes.cache;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.kermes.cache.EntryFactory.NewEntry;
import dev.kermes.cache.EntryReader.Observation;
import dev.kermes.internal.RedisKey;
import dev.kermes.internal.ScriptCall;
import dev.kermes.internal.Structure;
import dev.kermes.internal.script.LuaScript;
import dev.kermes.internal.script.ScriptReply;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rule that the cache rests on. A load takes a lease before it reads the database, its fill is
 * accepted only while the key has that lease's token, and every write or invalidation removes the
 * token. A load that may read data from before its lease is also checked against the
 * {@link ChangeTimes}.
 */
final class LoadLeases<K, V> {
  private static final LuaScript TAKE = LuaScript.load(LoadLeases.class, "take-lease.lua");
  private static final LuaScript REFRESH = LuaScript.load(LoadLeases.class, "claim-refresh.lua");
  private static final LuaScript RENEW = LuaScript.load(LoadLeases.class, "renew-lease.lua");
  private static final LuaScript FILL = LuaScript.load(LoadLeases.class, "fill-entry.lua");
  private static final String SHARED_LEASE_MILLIS = "60000";

  private final KeyLayout<K> layout;
  private final Structure structure;
  private final Structure takingExclusive;
  private final Structure takingShared;
  private final CacheSettings<K, V> settings;
  private final ReadCircuitBreaker breaker;
  private final EntryReader<K, V> reader;
  private final EntryFactory<K, V> entries;
  private final LoadRenewer renewer;
  private final long millis;

  /**
   * The outcome of asking for leases. Any other key has changed, and should be read again.
   *
   * @param generations the tokens of the generations that came with the leases
   * @param refused the keys for which Redis was unreachable or full
   */
  record Grant<K>(
      Map<EntryKey<K>, String> tokens,
      Map<RedisKey, String> generations,
      List<EntryKey<K>> refused) {

    Grant() {
      this(new LinkedHashMap<>(), new HashMap<>(), new ArrayList<>());
    }

    private void add(EntryKey<K> target, ScriptReply reply) {
      if (reply.isNil()) {
        refused.add(target);
      } else if (reply.isText()) {
        String both = reply.asString();
        tokens.put(target, both.substring(0, TokenGenerator.LENGTH));
        generations.put(target.generation(), both.substring(TokenGenerator.LENGTH));
      }
    }
  }

  /** What a read found, with the lease that it took if the key was free. */
  record LeasingRead<K, V>(Observation<K, V> seen, Grant<K> grant) {}

  LoadLeases(
      KeyLayout<K> layout,
      CacheSettings<K, V> settings,
      ReadCircuitBreaker breaker,
      EntryReader<K, V> reader,
      EntryFactory<K, V> entries) {
    this.layout = layout;
    this.structure = layout.structure;
    this.settings = settings;
    this.breaker = breaker;
    this.reader = reader;
    this.entries = entries;
    this.renewer = new LoadRenewer(layout.kermes.threads(), settings.renewalPeriod());
    this.millis = settings.leaseTime().toMillis();
    long stampMillis = settings.expiry().stampMillis();
    this.takingExclusive = structure.withParams(Long.toString(millis), stampMillis, false);
    this.takingShared = structure.withParams(SHARED_LEASE_MILLIS, stampMillis, true);
  }

  /** Takes leases that make others wait. Their tokens start with the nonce. */
  Grant<K> take(List<Observation<K, V>> misses, String nonce) {
    return take(takingExclusive, misses, nonce);
  }

  /** Takes leases that make no one wait, for a fill that may come late or never. */
  Grant<K> takeShared(List<Observation<K, V>> misses) {
    List<Observation<K, V>> fillable = misses.stream()
        .filter(miss -> miss.header().state() != EntryHeader.State.CLOSED)
        .toList();
    return take(takingShared, fillable, TokenGenerator.nextNonce());
  }

  /** Reads a key, and in the same round trip does as {@link #take} if it is free. */
  LeasingRead<K, V> readOrTake(EntryKey<K> target, String nonce) {
    return readOrTake(takingExclusive, target, nonce);
  }

  LeasingRead<K, V> readOrTakeShared(EntryKey<K> target) {
    return readOrTake(takingShared, target, TokenGenerator.nextNonce());
  }

  /** Picks, from entries and their tokens, those that this process is to reload early. */
  Grant<K> takeForRefresh(Map<EntryKey<K>, String> due) {
    List<Map.Entry<EntryKey<K>, String>> asked = List.copyOf(due.entrySet());
    List<@Nullable ScriptReply> replies = breaker.attempt(Lists.transform(
        asked, one -> structure.call(REFRESH, one.getKey().entry(), one.getValue(), millis)));
    Grant<K> grant = new Grant<>();
    for (int i = 0; i < asked.size(); i++) {
      if (replyAt(i, replies).asBoolean()) {
        grant.tokens().put(asked.get(i).getKey(), asked.get(i).getValue());
      }
    }
    return grant;
  }

  /** Loads the keys while renewing their leases, and fills them. A failure gives the leases up. */
  @CanIgnoreReturnValue
  List<NewEntry<K, V>> loadAndFill(Grant<K> grant, LoadFunctions<K, V> loaders) {
    Map<EntryKey<K>, String> tokens = grant.tokens();
    if (tokens.isEmpty()) {
      return List.of();
    }
    List<EntryKey<K>> targets = List.copyOf(tokens.keySet());
    LoadScope scope = new LoadScope(targets);
    DataFreshness view = viewOfLoad();
    Runnable stopRenewing = keepRenewing(tokens, scope::awaited);
    try {
      List<NewEntry<K, V>> loaded =
          entries.load(entries.stamp(targets, grant.generations()), loaders, scope);
      fill(loaded, tokens, view);
      return loaded;
    } catch (RuntimeException | Error e) {
      giveUp(tokens);
      throw e;
    } finally {
      stopRenewing.run();
    }
  }

  /** Take this before the loader runs, on its thread. */
  @Nullable
  DataFreshness viewOfLoad() {
    return DataFreshness.ofLoad(settings.replicaLag());
  }

  void fill(
      List<NewEntry<K, V>> loaded, Map<EntryKey<K>, String> tokens, @Nullable DataFreshness view) {
    boolean current = tokens.isEmpty() || entries.stampsAreOlder(loaded, view);
    entries.prolongStamps(loaded);
    List<ScriptCall<ScriptReply>> calls = new ArrayList<>();
    for (NewEntry<K, V> created : loaded) {
      String token = tokens.get(created.target());
      if (token != null) {
        byte[] entry =
            created.millis() == 0 || !current ? null : created.answer().entry().toBytes();
        calls.add(fillCall(created.target(), token, entry, created.millis(), view));
      }
    }
    breaker.attempt(calls);
  }

  /**
   * Renews leases until the returned task is run, or until their load counts as stuck.
   *
   * @param awaited the key that the loader waits for, or ""
   */
  Runnable keepRenewing(Map<EntryKey<K>, String> tokens, Supplier<String> awaited) {
    long stuckAt = System.nanoTime() + settings.maxLoadTime().toNanos();
    Runnable renewal = new Runnable() {
      @Override
      public void run() {
        if (stuckAt - System.nanoTime() <= 0) {
          renewer.remove(this);
          return;
        }
        tokens.forEach((target, token) -> ReadCircuitBreaker.sendAndForget(
            structure.call(RENEW, target.entry(), token, millis, awaited.get())));
      }
    };
    Runnable stop = () -> renewer.remove(renewal);
    try {
      renewer.add(renewal);
    } catch (RuntimeException | Error e) {
      stop.run();
      throw e;
    }
    return stop;
  }

  void giveUp(Map<EntryKey<K>, String> tokens) {
    breaker.attempt(tokens.entrySet().stream()
        .map(lease -> giveUpCall(lease.getKey(), lease.getValue()))
        .toList());
  }

  private Grant<K> take(Structure taking, List<Observation<K, V>> misses, String nonce) {
    List<@Nullable ScriptReply> replies = breaker.attempt(
        Lists.transform(
            misses, miss -> takeCall(taking, miss.target(), miss.header().token(), nonce)),
        (late, i) -> giveUp(misses.get(i).target(), late, nonce));
    Grant<K> grant = new Grant<>();
    for (int i = 0; i < misses.size(); i++) {
      grant.add(misses.get(i).target(), replyAt(i, replies));
    }
    return grant;
  }

  private LeasingRead<K, V> readOrTake(Structure taking, EntryKey<K> target, String nonce) {
    EntryReader.Start start = reader.start(true);
    ScriptReply reply = replyAt(
        0,
        breaker.attempt(
            List.of(takeCall(taking, target, "", nonce)),
            (late, i) -> giveUp(target, late, nonce)));
    Grant<K> grant = new Grant<>();
    grant.add(target, reply);
    if (reply.isArray()) {
      return new LeasingRead<>(reader.validate(target, reply.get(0), reply.get(1), start), grant);
    }
    EntryHeader header = reply.isNil() ? EntryHeader.UNREACHABLE : EntryHeader.ABSENT;
    return new LeasingRead<>(new Observation<>(target, header, null), grant);
  }

  /** No one loads under a lease that was granted too late, so others must not wait for it. */
  private void giveUp(EntryKey<K> target, ScriptReply lease, String nonce) {
    if (lease.isText() && lease.asString().startsWith(nonce)) {
      String token = lease.asString().substring(0, TokenGenerator.LENGTH);
      ReadCircuitBreaker.sendAndForget(giveUpCall(target, token));
    }
  }

  private ScriptCall<ScriptReply> giveUpCall(EntryKey<K> target, String token) {
    return fillCall(target, token, null, 0, null);
  }

  private ScriptCall<ScriptReply> fillCall(
      EntryKey<K> target,
      String token,
      byte @Nullable [] entry,
      long lifeMillis,
      @Nullable DataFreshness view) {
    RedisKey key = target.entry();
    int shard = KeyShards.shardOf(key);
    String field = ChangeTimes.openWritesField(KeyShards.baseOf(key), shard);
    return layout
        .fillingIn(shard)
        .call(
            FILL,
            key,
            field,
            token,
            entry,
            Long.toString(lifeMillis),
            layout.viewArgument(view, key));
  }

  private static ScriptCall<ScriptReply> takeCall(
      Structure taking, EntryKey<?> target, String unusableToken, String nonce) {
    return taking.call(TAKE, target.entry(), target.generation(), unusableToken, nonce);
  }

  private static ScriptReply replyAt(int index, List<@Nullable ScriptReply> replies) {
    ScriptReply reply = replies.get(index);
    return reply == null ? ScriptReply.NIL : reply;
  }
}
