package dev.kermes.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.kermes.internal.Structure;
import dev.kermes.internal.pubsub.Subscriptions;
import dev.kermes.internal.pubsub.Topic;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds out whether the handles that guard a generation are still running.
 *
 * <p>A guarding writer may have changed any key. While it lives it has not returned yet, and will
 * name that key, so the old value is still a right answer. Once it is dead, no entry can be
 * trusted. Redis cannot tell the two apart, so a reader pings the writer's handle, on a channel of
 * its own. A lost message only makes a read use its loader.
 */
final class WriterPings implements Subscriptions.Listener {
  private static final Pattern MESSAGE = Pattern.compile("(ping|pong) ([\\w-]+) (-?\\d{1,19})");
  private static final int MAX_HANDLES = 10_000;

  private final String handleId = TokenGenerator.next();
  private final Structure changes;
  private final LoadingCache<String, PingedWriter> others;
  private volatile long silentUntilNanos = System.nanoTime();

  private WriterPings(Structure changes) {
    this.changes = changes;
    this.others = Caffeine.newBuilder()
        .maximumSize(MAX_HANDLES)
        .executor(Runnable::run)
        .build(id -> new PingedWriter(nanos -> send(id, "ping", Long.toString(nanos))));
  }

  static WriterPings start(Structure changes) {
    WriterPings pings = new WriterPings(changes);
    changes.kermes().subscriptions().listen(pings.topicOf(pings.handleId), pings);
    return pings;
  }

  /** The name of a new guard, from which {@link EntryHeader} can tell this handle. */
  String nextWriter() {
    return TokenGenerator.next() + "@" + handleId;
  }

  /** Makes this handle count as dead for as long as a guard lasts whose keys it could not name. */
  synchronized void staySilentFor(Duration time) {
    long until = System.nanoTime() + time.toNanos();
    if (until - silentUntilNanos > 0) {
      silentUntilNanos = until;
    }
  }

  /** Whether all these handles have been running at some time since then. It waits for them. */
  boolean awaitAliveSince(long nanos, List<String> handleIds, Duration timeout) {
    if (handleIds.contains(handleId) && isSilent()) {
      return false;
    }
    List<PingedWriter> asked =
        handleIds.stream().filter(id -> !id.equals(handleId)).map(others::get).toList();
    asked.forEach(writer -> writer.pingUnlessAliveSince(nanos));
    return asked.stream().allMatch(writer -> writer.awaitAliveSince(nanos, timeout));
  }

  @Override
  public void onMessage(byte[] message) {
    Matcher parts = MESSAGE.matcher(new String(message, UTF_8));
    if (!parts.matches()) {
      return;
    }
    if (parts.group(1).equals("pong")) {
      others.get(parts.group(2)).onAnswer(Long.parseLong(parts.group(3)));
    } else if (!isSilent()) {
      send(parts.group(2), "pong", parts.group(3));
    }
  }

  /** Pings are repeated, so those that were missed do not matter. */
  @Override
  public void onSubscribed() {}

  private boolean isSilent() {
    return silentUntilNanos - System.nanoTime() > 0;
  }

  private void send(String receiver, String kind, String pingNanos) {
    String message = kind + " " + handleId + " " + pingNanos;
    changes.kermes().subscriptions().publish(topicOf(receiver), message);
  }

  private Topic topicOf(String id) {
    return new Topic(changes.key("pings").name() + ":" + id + ":");
  }
}
