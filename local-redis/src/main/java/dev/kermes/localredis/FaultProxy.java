package dev.kermes.localredis;

import java.io.IOException;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;

/**
 * A TCP proxy on loopback in front of one server, which simulates a faulty network. A fault lasts
 * until {@link #heal}. Thread-safe.
 *
 * <pre>{@code
 * try (FaultProxy network = FaultProxy.to(redis);
 *     Kermes kermes = Kermes.connect(network.url())) {
 *   network.refuse(); // Redis is now unreachable.
 *   network.heal();
 * }
 * }</pre>
 *
 * <p>A cluster client learns the nodes' own addresses, so use {@link LocalCluster#proxy} there.
 */
public final class FaultProxy implements AutoCloseable {
  private final ProxyFaults faults = new ProxyFaults();
  private final Set<ProxiedConnection> links = ConcurrentHashMap.newKeySet();
  private final int port = LoopbackPorts.free();
  private final String url;
  private volatile int targetPort;
  private volatile boolean blackholed;
  private Listener listener;
  private boolean closed;

  private record Listener(ServerSocket socket, CompletableFuture<Void> stopped) {}

  private FaultProxy(int targetPort, IntFunction<String> urlAt) {
    url = urlAt.apply(port);
    this.targetPort = targetPort;
    listener = listen();
  }

  /** Starts a proxy that passes everything on. */
  public static FaultProxy to(LocalRedis target) {
    return new FaultProxy(target.port(), target::urlAt);
  }

  /** Starts a proxy to any server on loopback, such as a database, whose URL has this port. */
  public static FaultProxy to(String url, int port) {
    return new FaultProxy(port, own -> url.replaceFirst(":" + port + "\\b", ":" + own));
  }

  /** The proxy's address, with the server's password. */
  public String url() {
    return url;
  }

  /** The proxy's port. */
  public int port() {
    return port;
  }

  /**
   * Adds this much to every round trip, as distance does: pipelined calls overlap, so throughput is
   * not capped. Unlike a fault, it stays after {@link #heal}.
   */
  public void latency(Duration roundTrip) {
    faults.latencyNanos = nanos(roundTrip);
  }

  /** Holds each reply back for this long. Requests reach Redis at once. */
  public void delayReplies(Duration delay) {
    faults.replyDelayNanos = nanos(delay);
  }

  /** Passes each connection's replies on at no more than this rate, as a slow link does. */
  public void throttleReplies(int bytesPerSecond) {
    if (bytesPerSecond < 1) {
      throw new IllegalArgumentException(
          "The rate is " + bytesPerSecond + ". It must be 1 or more.");
    }
    faults.replyNanosPerByte = 1_000_000_000L / bytesPerSecond;
  }

  /** Discards replies, while requests still reach Redis. */
  public void dropReplies() {
    faults.droppingReplies = true;
  }

  /** Once: the next request other than a PING runs, and its connection is cut before the reply. */
  public void cutAfterNextRequest() {
    cutAfterNextRequest("");
  }

  /** As {@link #cutAfterNextRequest()}, for the next request that holds this ASCII text. */
  public void cutAfterNextRequest(String text) {
    faults.nextCut.set(new ProxyFaults.Cut(text, false));
  }

  /** As {@link #cutAfterNextRequest()}, but the client gets the first half of the reply. */
  public void cutDuringNextReply() {
    cutDuringNextReply("");
  }

  /** As {@link #cutDuringNextReply()}, for the next request that holds this ASCII text. */
  public void cutDuringNextReply(String text) {
    faults.nextCut.set(new ProxyFaults.Cut(text, true));
  }

  /**
   * As {@link #cutAfterNextRequest(String)}, but it cuts every connection and {@linkplain #retarget
   * retargets} the proxy. So a client that sends the request again reaches the other server.
   */
  public void failOverAfterNextRequest(String text, LocalRedis target) {
    faults.nextCut.set(new ProxyFaults.Cut(text, false, () -> {
      retarget(target);
      cutConnections();
    }));
  }

  /** How many cuts after a request or during a reply have happened, to show that a fault struck. */
  public int cuts() {
    return faults.cuts.get();
  }

  /** Closes every open connection now. New ones work. */
  public void cutConnections() {
    links.forEach(ProxiedConnection::close);
  }

  /**
   * Makes every connection silently dead for good: it stays open and carries nothing. So are those
   * opened before {@link #heal}.
   */
  public void blackhole() {
    blackholed = true;
    links.forEach(ProxiedConnection::blackhole);
  }

  /** Closes every connection and refuses new ones, as a server that is down does. */
  public synchronized void refuse() {
    try {
      listener.socket().close();
    } catch (IOException e) {
      throw new LocalRedisException("Cannot close the proxy's port " + port, e);
    }
    listener.stopped().join();
    cutConnections();
  }

  /**
   * Ends all faults. Held replies are delivered, connections that lost a reply are closed, and dead
   * connections stay dead.
   */
  public synchronized void heal() {
    blackholed = false;
    faults.nextCut.set(null);
    faults.replyDelayNanos = 0;
    faults.replyNanosPerByte = 0;
    faults.droppingReplies = false;
    links.forEach(ProxiedConnection::closeIfRepliesWereLost);
    if (!closed && listener.socket().isClosed()) {
      listener = listen();
    }
  }

  /**
   * Sends new connections to another server with the same password, such as a promoted replica.
   * Open connections stay where they are, as they do when a DNS name changes.
   */
  public void retarget(LocalRedis target) {
    targetPort = target.port();
  }

  /** Closes the port and every connection. The server goes on. */
  @Override
  public synchronized void close() {
    closed = true;
    refuse();
  }

  private Listener listen() {
    try {
      Listener opened = new Listener(LoopbackPorts.listen(port), new CompletableFuture<>());
      DaemonThreads.start("proxy-" + port, () -> accept(opened));
      return opened;
    } catch (IOException e) {
      throw new LocalRedisException("The proxy cannot listen on port " + port, e);
    }
  }

  private void accept(Listener from) {
    try {
      while (true) {
        carry(new ProxiedConnection(from.socket().accept(), faults));
      }
    } catch (IOException closedByRefuse) {
      from.stopped().complete(null);
    }
  }

  private void carry(ProxiedConnection link) {
    links.add(link);
    if (blackholed) {
      link.blackhole();
    }
    DaemonThreads.start("proxy-requests", () -> {
      link.run(targetPort);
      links.remove(link);
    });
  }

  private static long nanos(Duration delay) {
    if (delay.isNegative()) {
      throw new IllegalArgumentException("The delay is " + delay + ". It must be zero or more.");
    }
    return delay.toNanos();
  }
}
