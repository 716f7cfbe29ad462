package dev.kermes.messaging;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.hash.Hashing;
import dev.kermes.Kermes;
import dev.kermes.KermesException;
import dev.kermes.internal.RedisKey;
import dev.kermes.internal.ScriptCall;
import dev.kermes.internal.Structure;
import dev.kermes.internal.Structures;
import dev.kermes.internal.script.LuaScript;
import dev.kermes.internal.script.ScriptReply;
import java.time.Duration;

/** The key through which an erasure reaches every {@link ErasureWatcher}, and its script calls. */
final class ErasureLog {
  private static final LuaScript ANNOUNCE = RoomStore.script("announce-erasure.lua");
  private static final LuaScript COUNT_LAGGING = RoomStore.script("count-lagging-watchers.lua");
  private static final LuaScript WATCH = RoomStore.script("watch-erasures.lua");
  private static final int DIGEST_DIGITS = 20;
  private static final long PAUSE_MILLIS = 20;

  /** Redis's clock tells which watchers are silent, but late if it has been set back. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(10);

  record Erasure(String digest, long position) {
    static final Erasure NONE = new Erasure("", 0);
  }

  private final Structure log;
  private final RedisKey key;

  ErasureLog(Kermes kermes) {
    this.log = Structures.spread(kermes, RoomStore.KIND, "erasures");
    this.key = RedisKey.shared(kermes.namespace(), RoomStore.KIND, 0, "erasures", "");
  }

  /** What stands for a user in the log, which must not hold their id. */
  String digestOf(String user) {
    return Hashing.sha256()
        .hashString(key.name() + user, UTF_8)
        .toString()
        .substring(0, DIGEST_DIGITS);
  }

  /** Returns when every watcher has dealt with the erasure, or has been silent for too long. */
  void announce(String user) {
    ScriptReply position = log.call(ANNOUNCE, key, digestOf(user), 0).await();
    Stopwatch waited = Stopwatch.createStarted();
    try {
      while (!position.isNil()
          && waited.elapsed().compareTo(LONGEST_WAIT) < 0
          && log.call(COUNT_LAGGING, key, position.asLong()).await().asLong() > 0) {
        Thread.sleep(PAUSE_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new KermesException("Erasing was interrupted. Call it again.", e);
    }
  }

  /** Gives an erasure a new position, which is past this one and all that are stored. */
  void moveAfter(Erasure erasure, long position) {
    log.call(ANNOUNCE, key, erasure.digest(), position).await();
  }

  ScriptCall<ScriptReply> watch(String watcher, long position, Erasure lastRead) {
    return log.call(WATCH, key, watcher, position, lastRead.digest(), lastRead.position());
  }

  ScriptCall<ScriptReply> stopWatching(String watcher, long position) {
    return log.call(WATCH, key, watcher, position, null, 0);
  }
}
