package dev.kermes.cache;

import com.google.common.base.Suppliers;
import dev.kermes.internal.DefaultKermes;
import dev.kermes.internal.RedisKey;
import dev.kermes.internal.Structure;
import dev.kermes.internal.Structures;
import dev.kermes.internal.pubsub.Topic;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationFeature;

/** What the caches of one handle share. Threads and subscriptions start when first needed. */
final class HandleCacheResources {
  private static final int MAX_METERED_NAMES = 100;
  private static final int MAX_REFRESHES = 16;

  final ShardHealth health;
  final ChangeTimes changeTimes;
  final WriteReplay replay;
  final Semaphore refreshes = new Semaphore(MAX_REFRESHES);

  /** Names the channels, the heartbeats and the change times, which all caches share. */
  final Structure changes;

  private final List<Topic> topics;
  private final DefaultKermes kermes;

  private final Supplier<ObjectMapper> keyMapper;
  private final Supplier<LoadThreads> loadThreads;
  private final Supplier<WriterPings> pings;
  private final Set<String> meteredNames = new HashSet<>();
  private volatile @Nullable NearChangeLog changeLog;

  private HandleCacheResources(DefaultKermes kermes) {
    this.kermes = kermes;
    this.loadThreads = Suppliers.memoize(() -> LoadThreads.start(kermes));
    this.changes = Structures.spread(kermes, KeyLayout.KIND, "changes");
    this.pings = Suppliers.memoize(() -> WriterPings.start(changes));
    this.changeTimes = new ChangeTimes(changes);
    this.replay = new WriteReplay(kermes);
    this.health = new ShardHealth(changes, replay.stored::mayBePending);
    this.topics = KeyShards.forEveryShard(
        shard -> Topic.inSlotOf(KeyShards.inShard(changes.key("near"), shard)));
    this.keyMapper = Suppliers.memoize(() -> kermes
        .mapper()
        .rebuild()
        .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
        .disable(SerializationFeature.INDENT_OUTPUT)
        .build());
  }

  static HandleCacheResources of(DefaultKermes kermes) {
    return kermes.shared(HandleCacheResources.class, HandleCacheResources::new);
  }

  /** Gives equal keys the same JSON. Text keys need no mapper, so none is made for them. */
  ObjectMapper keyMapper(boolean textKeys) {
    return textKeys ? kermes.mapper() : keyMapper.get();
  }

  /** Where the changes to the keys of a shard are published. */
  Topic topic(int shard) {
    return topics.get(shard);
  }

  ReadCircuitBreaker breaker(Duration timeout) {
    return new ReadCircuitBreaker(kermes, health, timeout);
  }

  LoadThreads loadThreads() {
    return loadThreads.get();
  }

  WriterPings pings() {
    return pings.get();
  }

  /** A cache's name as a meter tag, of which there must be few. */
  synchronized String meterTag(String name) {
    if (meteredNames.size() < MAX_METERED_NAMES) {
      meteredNames.add(name);
    }
    return meteredNames.contains(name) ? name : "other";
  }

  synchronized NearChangeLog listenForChanges() {
    NearChangeLog listening = changeLog;
    if (listening == null) {
      listening = NearChangeLog.start(kermes, this);
      changeLog = listening;
    }
    return listening;
  }

  /** Tells this handle's near caches at once, ahead of the message from Redis. */
  void changed(RedisKey base) {
    NearChangeLog listening = changeLog;
    if (listening != null) {
      listening.record(NearChangeLog.numberOf(base));
    }
  }
}
