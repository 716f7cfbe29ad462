package dev.kermes.internal.redisson;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.kermes.UnavailableException;
import dev.kermes.internal.DefaultKermes;
import dev.kermes.internal.Failures;
import dev.kermes.internal.RedisKey;
import dev.kermes.internal.script.ServerFeatures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.redisson.Redisson;
import org.redisson.RedissonKeys;
import org.redisson.ScanResult;
import org.redisson.api.RTopic;
import org.redisson.api.RedissonClient;
import org.redisson.client.RedisClient;
import org.redisson.client.RedisException;
import org.redisson.client.codec.StringCodec;
import org.redisson.command.CommandAsyncExecutor;
import org.redisson.connection.CRC16;
import org.redisson.connection.MasterSlaveEntry;
import org.redisson.connection.ServiceManager;

/** A Redisson client, and whether it is ours to shut down. */
public final class RedissonConnection {
  private final RedissonClient client;
  private final boolean own;
  private volatile ServerFeatures features;
  private volatile @Nullable CommandSender sender;

  private RedissonConnection(RedissonClient client, boolean own) {
    this.client = client;
    this.own = own;
    this.features = new ServerFeatures(client.getConfig().isClusterConfig(), false, true);
  }

  static RedissonConnection own(RedissonClient client) {
    return new RedissonConnection(client, true);
  }

  public static RedissonConnection borrowed(RedissonClient client) {
    if (!(client instanceof Redisson)) {
      throw new IllegalArgumentException("Kermes needs the client that Redisson.create returned,"
          + " but got a " + client.getClass().getName() + ". Pass it without the wrapper.");
    }
    return new RedissonConnection(client, false);
  }

  public RedissonClient client() {
    return client;
  }

  public boolean isCluster() {
    return client.getConfig().isClusterConfig();
  }

  public boolean supportsShardedPubSub() {
    return features.shardedPubSub();
  }

  /** Until the server has been asked, these are a guess. */
  public ServerFeatures features() {
    return features;
  }

  public void setFeatures(ServerFeatures features) {
    this.features = features;
  }

  /** Must come before {@link #sender}. */
  public void prepare(DefaultKermes.Options options) {
    Redisson redisson = (Redisson) client;
    String absentKey = mapped(RedisKey.absent(options.namespace()).name());
    sender =
        new CommandSender(redisson, new ConnectionRecycler(redisson, !own), options, absentKey);
  }

  public CommandSender sender() {
    return requireNonNull(sender);
  }

  /** Whether this is our own client, and a new one might do better. */
  public boolean mayBeBroken() {
    return own
        && (sender().isStalled()
            || Streams.stream(services().getGroup()).anyMatch(thread -> thread.isShuttingDown()));
  }

  /** A name mapper moves a key that has no hash tag to another slot. */
  public int slotOf(RedisKey key) {
    return new RedisKey(mapped(key.name())).slot();
  }

  public static int slotOfTag(String tag) {
    return CRC16.crc16(tag.getBytes(UTF_8)) % RedisKey.SLOTS;
  }

  public int database() {
    return services().getConfig().getDatabase();
  }

  /** What Redis calls a key or channel once the client's name mapper has had its say. */
  public String mapped(String name) {
    return RedissonVersion.mapName(services(), name);
  }

  /** Sends a message and does not wait. The client's name mapper is applied to the channel. */
  @SuppressWarnings("FutureReturnValueIgnored") // Listeners allow for lost messages.
  public void publish(String channel, String message) {
    RTopic topic = supportsShardedPubSub()
        ? client.getShardedTopic(channel, StringCodec.INSTANCE)
        : client.getTopic(channel, StringCodec.INSTANCE);
    topic.publishAsync(message);
  }

  /**
   * Passes on the keys that match, a page at a time and perhaps more than once. Redisson's own scan
   * would ask replicas, which may be behind.
   */
  public void scan(String pattern, Consumer<List<String>> pages) {
    try {
      scanPrimaries(pattern, pages);
      // One pass misses a key that moves to a node which it has been to.
      if (client.getConfig().isClusterConfig()) {
        scanPrimaries(pattern, pages);
      }
    } catch (RedisException e) {
      throw new UnavailableException("Cannot list the names: " + Failures.gist(e) + ".", e);
    }
  }

  private void scanPrimaries(String pattern, Consumer<List<String>> pages) {
    RedissonKeys keys = (RedissonKeys) client.getKeys();
    CommandAsyncExecutor commands = ((Redisson) client).getCommandExecutor();
    for (MasterSlaveEntry shard : commands.getConnectionManager().getEntrySet()) {
      RedisClient primary = shard.getClient();
      String cursor = "0";
      do {
        ScanResult<Object> page =
            commands.get(keys.scanIteratorAsync(primary, shard, cursor, pattern, 1000, null));
        pages.accept(page.getValues().stream().map(String.class::cast).toList());
        cursor = page.getPos();
      } while (!cursor.equals("0"));
    }
  }

  public void close() {
    if (own) {
      // Calls have ended by now. Redisson would wait out this time for attempts that were replaced.
      Thread shutdown =
          new Thread(() -> client.shutdown(0, 500, TimeUnit.MILLISECONDS), "kermes-shutdown");
      shutdown.setDaemon(true);
      shutdown.start();
      // It never ends if an OutOfMemoryError has killed one of the client's threads.
      Uninterruptibles.joinUninterruptibly(shutdown, Duration.ofSeconds(3));
    }
  }

  private ServiceManager services() {
    return ((Redisson) client).getServiceManager();
  }
}
