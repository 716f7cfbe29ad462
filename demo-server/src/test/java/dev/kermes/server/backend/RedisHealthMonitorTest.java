package dev.kermes.server.backend;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.kermes.Kermes;
import dev.kermes.localredis.LocalCluster;
import dev.kermes.localredis.LocalRedis;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RedisHealthMonitorTest {
  private static final int CHANGES = 8;

  @Test
  void watchesTheMemoryOfAClusterWithoutNewConnections() {
    try (LocalCluster cluster = LocalCluster.start(1, 1);
        Kermes kermes = Kermes.connect(cluster.url());
        RedisHealthMonitor monitor = new RedisHealthMonitor(kermes, Duration.ofMillis(10))) {
      LocalRedis primary = cluster.primaries().get(0);
      primary.call("CONFIG", "SET", "maxmemory-policy", "noeviction");
      long before = connectionsReceived(cluster);

      for (int change = 0; change < CHANGES; change++) {
        boolean isFull = change % 2 == 0;
        primary.call("CONFIG", "SET", "maxmemory", isFull ? "1" : "0");
        await().atMost(Duration.ofMinutes(1)).until(() -> monitor.isOutOfMemory() == isFull);
      }

      // Each of this test's own commands opens one. The handle's pools may still be filling.
      int ownCommands = CHANGES + cluster.nodes().size();
      assertThat(connectionsReceived(cluster) - before - ownCommands).isLessThan(CHANGES);
    }
  }

  private static long connectionsReceived(LocalCluster cluster) {
    return cluster.nodes().stream()
        .mapToLong(node -> Long.parseLong(node.info("total_connections_received")))
        .sum();
  }
}
