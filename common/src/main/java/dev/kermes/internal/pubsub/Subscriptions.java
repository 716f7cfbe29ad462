package dev.kermes.internal.pubsub;

import dev.kermes.internal.BackgroundThreads;
import dev.kermes.internal.redisson.PubSubConnections;
import dev.kermes.internal.redisson.RedissonConnection;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pub/sub for any number of topics. A message can be lost, so it is never more than a hint or a
 * short cut: listeners also check Redis when told to, and from time to time.
 *
 * <p>No failure has a recovery of its own. Each tick compares what is wanted with what Redis has
 * confirmed, and subscribes where they differ. That covers broken connections, failovers, moved
 * slots, refusals, and a tick that was itself cut short.
 */
public final class Subscriptions {
  static final int TICKS_PER_SECOND = 4;

  private static final Logger log = LoggerFactory.getLogger(Subscriptions.class);
  private static final int WARN_AFTER_TICKS = 5 * TICKS_PER_SECOND;

  /** Both methods run on I/O threads, so they must not block or run user code. */
  public interface Listener {
    void onMessage(byte[] message);

    /** Delivery has started, or started again. Anything published before now may be lost. */
    void onSubscribed();
  }

  /** Ends a subscription. */
  public interface Registration {
    void cancel();
  }

  private final Supplier<@Nullable RedissonConnection> redis;
  private final Map<Topic, TopicSubscription> topics = new HashMap<>();
  private @Nullable PubSubConnections connections;
  private @Nullable RedissonConnection client;
  private boolean warned;
  private boolean closed;

  /** @param redis gives null until the handle has connected */
  public Subscriptions(Supplier<@Nullable RedissonConnection> redis, BackgroundThreads threads) {
    this.redis = redis;
    threads.every(Duration.ofSeconds(1).dividedBy(TICKS_PER_SECOND), this::tick);
  }

  /** Starts listening. It never blocks or fails: while Redis is unreachable, it keeps trying. */
  public Registration listen(Topic topic, Listener listener) {
    TopicSubscription subscription;
    boolean subscribed;
    synchronized (this) {
      boolean first = !topics.containsKey(topic);
      subscription = topics.computeIfAbsent(topic, TopicSubscription::new);
      subscription.add(listener);
      subscribed = subscription.isSubscribed();
      PubSubConnections open = connections();
      if (first && open != null) {
        subscription.tend(open);
      }
    }
    if (subscribed) {
      listener.onSubscribed();
    }
    return () -> subscription.remove(listener);
  }

  /**
   * Publishes outside a script, so that the message waits behind no batch of calls. It never
   * blocks, and the message is lost while Redis is unreachable.
   */
  public void publish(Topic topic, String message) {
    RedissonConnection connected = redis.get();
    if (connected != null) {
      connected.publish(topic.unmappedChannel(connected), message);
    }
  }

  /** Whether some topic has been without a subscription for seconds, as under a strict ACL. */
  public synchronized boolean isFailing() {
    return warned;
  }

  /** A borrowed client lives on, and must not keep our connections. */
  public synchronized void close() {
    closed = true;
    topics.clear();
    if (connections != null) {
      connections.close();
    }
  }

  private @Nullable PubSubConnections connections() {
    if (closed) {
      return null;
    }
    RedissonConnection connected = redis.get();
    if (connected != null && !connected.equals(client)) {
      // The handle may replace a client that has stopped working.
      if (connections != null) {
        connections.close();
      }
      connections = new PubSubConnections(connected);
      client = connected;
    }
    return connections;
  }

  private synchronized void tick() {
    PubSubConnections open = connections();
    int longestWait = 0;
    for (Iterator<TopicSubscription> all = topics.values().iterator(); all.hasNext(); ) {
      TopicSubscription subscription = all.next();
      if (subscription.isUnused()) {
        subscription.unsubscribe();
        all.remove();
      } else if (open != null) {
        longestWait = Math.max(longestWait, subscription.tend(open));
      }
    }
    if (open != null) {
      open.tend();
      report(longestWait, open);
    }
  }

  private void report(int longestWait, PubSubConnections open) {
    if (longestWait >= WARN_AFTER_TICKS && !warned) {
      warned = true;
      log.warn(
          "Cannot subscribe to Redis channels: {}. Kermes keeps trying. Meanwhile workers and chat"
              + " subscribers poll, and near caches are bypassed.",
          open.lastFailure());
    } else if (longestWait == 0 && warned) {
      warned = false;
      log.info("Subscribed to Redis channels again.");
    }
  }
}
