package dev.kermes.server.backend;

import dev.kermes.Kermes;
import dev.kermes.monitoring.Doctor;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pings Redis in the background, so that during an outage requests fail at once instead of each
 * waiting for a timeout. It also watches whether Redis is out of memory, which no ping shows.
 */
final class RedisHealthMonitor implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(RedisHealthMonitor.class);
  private static final Duration PAUSE = Duration.ofMillis(200);

  /** One late reply may only be a pause of this JVM. */
  private static final int MISSES_UNTIL_UNREACHABLE = 2;

  private static final Duration MEMORY_WINDOW = Duration.ofSeconds(2);

  private final RepeatingTask pings = new RepeatingTask("kermes-redis-ping");
  private final RepeatingTask memoryChecks = new RepeatingTask("kermes-redis-memory");
  private volatile int misses;
  private volatile boolean outOfMemory;

  RedisHealthMonitor(Kermes kermes) {
    this(kermes, MEMORY_WINDOW);
  }

  RedisHealthMonitor(Kermes kermes, Duration memoryWindow) {
    pings.start(PAUSE, () -> check(kermes));
    memoryChecks.start(PAUSE, () -> checkMemory(kermes, memoryWindow));
  }

  boolean isOutOfMemory() {
    return outOfMemory;
  }

  boolean isUnreachable() {
    return misses >= MISSES_UNTIL_UNREACHABLE;
  }

  @Override
  public void close() {
    pings.close();
    memoryChecks.close();
  }

  private void checkMemory(Kermes kermes, Duration window) {
    try {
      outOfMemory = Doctor.examinePrimaries(kermes, window).nodes().stream()
          .flatMap(node -> node.findings().stream())
          .anyMatch(finding -> finding.code().equals("out-of-memory"));
    } catch (RuntimeException e) {
      OutOfMemoryExit.ifCausedBy(e);
      log.debug("Could not examine Redis's memory", e);
    }
  }

  private void check(Kermes kermes) {
    try {
      kermes.ping();
      if (isUnreachable()) {
        log.info("Redis is back");
      }
      misses = 0;
    } catch (RuntimeException e) {
      OutOfMemoryExit.ifCausedBy(e);
      int missed = Math.min(misses, MISSES_UNTIL_UNREACHABLE) + 1;
      misses = missed;
      if (missed == MISSES_UNTIL_UNREACHABLE && !pings.isClosed()) {
        log.warn("Redis is unreachable, so requests get 503: {}", e.getMessage());
      }
    }
  }
}
