package dev.kermes.monitoring;

import dev.kermes.Kermes;
import dev.kermes.KermesException;
import dev.kermes.internal.Checks;
import dev.kermes.internal.DefaultKermes;
import dev.kermes.internal.Failures;
import dev.kermes.internal.redisson.NodeInfoReader;
import dev.kermes.internal.redisson.NodeInfoReader.Node;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Checks the health of the Redis nodes behind a handle. Every metric comes from {@code INFO}, so
 * the check works on managed services and is safe in production.
 *
 * <pre>{@code
 * HealthReport report = Doctor.examine(kermes);
 * for (NodeReport node : report.nodes()) {
 *   node.findings().forEach(finding -> System.out.println(finding.message()));
 * }
 * }</pre>
 */
public final class Doctor {
  private static final Duration NODE_TIMEOUT = Duration.ofSeconds(3);

  private Doctor() {}

  /** Examines every node over a window of one second, and blocks for that long. */
  public static HealthReport examine(Kermes kermes) {
    return examine(kermes, Duration.ofSeconds(1));
  }

  /**
   * Reads every node at the start and at the end of the window, and blocks in between. A node that
   * does not answer within 3 seconds gets the finding {@code unreachable}; no exception is thrown
   * for it.
   *
   * @param window from 10 milliseconds to 5 minutes. A longer one evens out bursts.
   */
  public static HealthReport examine(Kermes kermes, Duration window) {
    return examine(
        () -> NodeInfoReader.findNodes(DefaultKermes.of(kermes).redisson(), NODE_TIMEOUT), window);
  }

  /**
   * As {@link #examine(Kermes, Duration)}, but without the replicas. It needs no connections other
   * than the handle's own, so it suits a check that runs all the time.
   */
  public static HealthReport examinePrimaries(Kermes kermes, Duration window) {
    return examine(() -> NodeInfoReader.findPrimaries(DefaultKermes.of(kermes).redisson()), window);
  }

  private static HealthReport examine(Supplier<List<Node>> findNodes, Duration window) {
    Checks.between("window", window, Duration.ofMillis(10), Duration.ofMinutes(5));
    List<Node> nodes = findNodes.get();
    List<InfoReply> before = read(nodes);
    try {
      Thread.sleep(window.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new KermesException("The examination was interrupted.", e);
    }
    List<InfoReply> after = read(nodes);
    return new HealthReport(
        window,
        IntStream.range(0, nodes.size())
            .mapToObj(i -> report(nodes.get(i).address(), before.get(i), after.get(i)))
            .toList());
  }

  static NodeReport report(String address, InfoReply before, InfoReply after) {
    InfoInterval interval = new InfoInterval(before, after);
    NodeMetrics metrics = interval.metrics();
    List<Finding> findings = after.failure() == null
        ? HealthRules.check(metrics, interval)
        : List.of(HealthRules.unreadable(after.failure()));
    return new NodeReport(address, metrics, findings);
  }

  private static List<InfoReply> read(List<Node> nodes) {
    List<CompletableFuture<InfoReply>> asked =
        nodes.stream().map(Doctor::readInfo).toList();
    return asked.stream().map(CompletableFuture::join).toList();
  }

  /** The future never fails, and completes within the timeout. */
  private static CompletableFuture<InfoReply> readInfo(Node node) {
    return node.info()
        .get()
        .thenApply(fields -> new InfoReply(fields, System.nanoTime(), null))
        .exceptionally(failure -> InfoReply.failed(Failures.gist(failure)))
        .toCompletableFuture()
        .completeOnTimeout(
            InfoReply.failed("no answer came within " + NODE_TIMEOUT.toSeconds() + " seconds"),
            NODE_TIMEOUT.toMillis(),
            TimeUnit.MILLISECONDS);
  }
}
