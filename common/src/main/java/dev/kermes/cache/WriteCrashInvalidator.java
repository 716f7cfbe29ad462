package dev.kermes.cache;

import com.google.common.collect.Lists;
import dev.kermes.KermesException;
import dev.kermes.internal.BackgroundThreads;
import dev.kermes.internal.ScriptCall;
import dev.kermes.internal.script.LuaScript;
import dev.kermes.internal.script.ScriptReply;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands in for {@link WriteLocks} while the store is being changed at keys that are not known yet.
 * It lets the cache's generations expire soon, and keeps putting that off. So the entries stay
 * valid, unless the writer is never heard of again. Until they expire, readers serve them only if
 * this handle answers {@link WriterPings}.
 */
final class WriteCrashInvalidator {
  private static final Logger log = LoggerFactory.getLogger(WriteCrashInvalidator.class);
  private static final LuaScript GUARD =
      LuaScript.load(WriteCrashInvalidator.class, "guard-generation.lua");

  private final RedisCacheComponents<?, ?> redis;
  private final String writer;
  private final BackgroundThreads.Timer renewals;

  /** Throws if Redis cannot be reached, in which case the store must not be changed. */
  WriteCrashInvalidator(RedisCacheComponents<?, ?> redis) {
    this.redis = redis;
    this.writer = redis.shared().pings().nextWriter();
    send(calls(true));
    this.renewals = redis
        .layout()
        .kermes
        .threads()
        .every(
            redis.settings().renewalPeriod(),
            () -> calls(true).forEach(ReadCircuitBreaker::sendAndForget));
  }

  /** The changed keys have been dealt with. */
  void release() {
    renewals.cancel();
    try {
      send(calls(false));
    } catch (KermesException e) {
      log.debug(
          "{}: a guard could not be removed, so the cache will be emptied.", redis.layout(), e);
    }
  }

  /** The changed keys could not be dealt with, so readers must take this writer for dead. */
  void fallSilent() {
    renewals.cancel();
    redis.shared().pings().staySilentFor(redis.settings().leaseTime());
  }

  private void send(List<ScriptCall<ScriptReply>> calls) {
    redis.shared().breaker(redis.settings().readTimeout()).awaitUnlessDown(calls);
  }

  private List<ScriptCall<ScriptReply>> calls(boolean holds) {
    KeyLayout<?> layout = redis.layout();
    Long guardMillis = holds ? redis.settings().leaseTime().toMillis() : null;
    long stampMillis = redis.settings().expiry().stampMillis();
    String changeNumber = Integer.toString(NearChangeLog.numberOf(layout.baseGeneration));
    return Lists.transform(
        KeyShards.inUse(layout.kermes),
        shard -> layout
            .changingIn(shard)
            .call(GUARD, layout.generation(shard), changeNumber, writer, guardMillis, stampMillis)
            .unordered());
  }
}
