package dev.kermes.internal.pubsub;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kermes.internal.RedisKey;
import dev.kermes.internal.redisson.RedissonConnection;

/**
 * The name of one Redis channel. Pass it to a script, which calls {@code publish(topic, text)}. On
 * a cluster, only a script that runs in the topic's slot can publish on it.
 *
 * @param prefix starts the channel's name, and holds the hash tag that decides its slot
 */
public record Topic(String prefix) {
  /** A topic that is named after a key with a hash tag, and so is in that key's slot. */
  public static Topic inSlotOf(RedisKey key) {
    return new Topic(key.name() + ":");
  }

  /** The channel as Redis knows it. A client's name mapper cannot see into scripts. */
  public byte[] channel(RedissonConnection connection) {
    return connection.mapped(unmappedChannel(connection)).getBytes(UTF_8);
  }

  String unmappedChannel(RedissonConnection connection) {
    // Channels ignore the database, so without its number two databases would hear each other.
    return prefix + "events:" + connection.database();
  }
}
