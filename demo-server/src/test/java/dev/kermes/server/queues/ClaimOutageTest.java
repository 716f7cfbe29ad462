package dev.kermes.server.queues;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kermes.Kermes;
import dev.kermes.localredis.FaultProxy;
import dev.kermes.localredis.LocalRedis;
import dev.kermes.queues.Job;
import dev.kermes.queues.JobQueue;
import dev.kermes.queues.Lease;
import dev.kermes.server.queues.ClaimRoutes.ClaimedJob;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.IntNode;

/** Redis becomes unreachable between a claim and the reading of a parent's children. */
class ClaimOutageTest {
  private static final Duration LEASE = Duration.ofMinutes(5);

  @Test
  void theParentKeepsItsAttemptAndItsWorkerIsToldToListTheChildren() {
    MeterRegistry meters = new SimpleMeterRegistry();
    try (LocalRedis redis = LocalRedis.start();
        FaultProxy network = FaultProxy.to(redis);
        Kermes kermes = Kermes.builder()
            .url(network.url())
            .timeout(Duration.ofSeconds(3))
            .meterRegistry(meters)
            .build()) {
      JobQueue<JsonNode> queue =
          JobQueue.builder(kermes, "orders", JsonNode.class).build();
      queue.enqueueFlow(queue.flow(IntNode.valueOf(1)).after(queue.flow(IntNode.valueOf(2))));
      queue.claim(1, LEASE).get(0).acknowledge();
      queue.enqueue(IntNode.valueOf(3));
      List<Job<JsonNode>> jobs = queue.claim(2, LEASE);
      // The outage ends as soon as it has made one call fail.
      meters.config().onMeterAdded(meter -> {
        if (meter.getId().getName().equals("kermes.call.failures")) {
          network.heal();
        }
      });
      network.refuse();

      List<ClaimedJob> claimed = ClaimRoutes.decoded(jobs).jobs();

      assertThat(claimed).extracting(job -> job.payload().asInt()).containsExactly(1, 3);
      ClaimedJob parent = claimed.get(0);
      assertThat(parent.children()).contains(List.of());
      assertThat(parent.moreChildren()).contains("0");
      assertThat(claimed.get(1).children()).isEmpty();
      Lease lease = queue.lease(parent.id(), parent.token());
      assertThat(lease.children()).hasSize(1);
      lease.acknowledge();
    }
  }
}
