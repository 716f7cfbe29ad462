package dev.kermes.internal;

import dev.kermes.KermesException;
import dev.kermes.internal.batching.PendingCall;
import dev.kermes.internal.redisson.RedissonConnection;
import dev.kermes.internal.script.LuaScript;
import dev.kermes.internal.script.ScriptReply;
import dev.kermes.internal.script.ServerFeatures;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds out what kind of server a handle is connected to, and whether it answers. */
final class ServerProbe {
  private static final LuaScript DESCRIBE =
      LuaScript.load(ServerProbe.class, "describe-server.lua");
  private static final LuaScript PING = LuaScript.load(ServerProbe.class, "ping.lua");
  private static final LuaScript READ_REPLICATION_ID =
      LuaScript.load(ServerProbe.class, "read-replication-id.lua");
  private static final StructureKind HANDLE = new StructureKind("handle", "Kermes", 1);

  private final DefaultKermes kermes;
  private final Structure self;

  ServerProbe(DefaultKermes kermes) {
    this.kermes = kermes;
    this.self = Structures.spread(kermes, HANDLE, kermes.namespace());
  }

  /**
   * Also tells the handle Redis's time. The loss of one primary must not pass for that of a whole
   * cluster, so there it asks two, and either answer will do.
   */
  void ping(Duration patience) {
    if (!kermes.enforcesSlots()) {
      self.call(PING, self.key("hello")).await(patience);
      return;
    }
    PendingCall<ScriptReply> low = self.call(PING, lowSlotKey()).begin();
    PendingCall<ScriptReply> high = self.call(PING, highSlotKey()).begin();
    boolean hasEnded =
        Futures.endsWithin(CompletableFuture.anyOf(low.result(), high.result()), patience);
    boolean isHighFirst = hasEnded && !low.result().isDone();
    (isHighFirst ? low : high).abandon();
    (isHighFirst ? high : low).resultNow();
  }

  /** A script asks, so the answer comes from the node that other calls go to. */
  Set<String> replicationIds() {
    return Set.copyOf(ScriptCall.awaitAll(keyOnEachPrimary().stream()
        .map(key -> self.call(READ_REPLICATION_ID, key).map(ScriptReply::asString))
        .toList()));
  }

  /** @throws KermesException if the server is too old */
  ServerFeatures describe(Duration patience) {
    boolean cluster = kermes.connection().isCluster();
    ScriptReply acrossSlots = cluster ? null : describeAcrossSlots(patience);
    ScriptReply server = acrossSlots != null
        ? acrossSlots
        : self.call(DESCRIBE, self.key("hello")).await(patience);
    String version = server.get(0).asString();
    if (!server.get(1).asBoolean()) {
      throw new KermesException("Kermes needs Redis 6.2 or later, or Valkey, but this server is "
          + (version.isEmpty() ? "older" : "Redis " + version) + ". Upgrade it.");
    }
    return new ServerFeatures(
        acrossSlots == null, cluster && server.get(2).asBoolean(), server.get(3).asBoolean());
  }

  /**
   * Returns null if the server refuses keys of different slots. Azure Managed Redis and clustered
   * Redis Cloud do, although they look like a single server.
   */
  private @Nullable ScriptReply describeAcrossSlots(Duration patience) {
    try {
      return self.call(DESCRIBE, highSlotKey(), lowSlotKey()).await(patience);
    } catch (KermesException e) {
      if (String.valueOf(e.getMessage()).contains("CROSSSLOT")) {
        return null;
      }
      throw e;
    }
  }

  private List<RedisKey> keyOnEachPrimary() {
    RedissonConnection connection = kermes.connection();
    if (!connection.isCluster()) {
      return List.of(self.key("hello"));
    }
    Map<Object, Integer> slotOfPrimary = new HashMap<>();
    for (int slot = 0; slot < RedisKey.SLOTS; slot++) {
      slotOfPrimary.put(connection.sender().nodeOf(slot), slot);
    }
    return slotOfPrimary.values().stream()
        .map(slot -> RedisKey.inSlot(kermes.namespace(), slot, "hello"))
        .toList();
  }

  /** In slot 3,300. */
  private RedisKey lowSlotKey() {
    return new RedisKey(kermes.namespace() + ":{b}:hello");
  }

  /** In slot 15,495. */
  private RedisKey highSlotKey() {
    return new RedisKey(kermes.namespace() + ":{a}:hello");
  }
}
