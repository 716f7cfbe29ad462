package dev.kermes.localredis;

/**
 * A primary and its replica behind one address. A failover undoes exactly the writes that were made
 * between {@link #stopReplicating} and {@link #failOver()}.
 */
public final class StagedFailover implements AutoCloseable {
  private final LocalRedis primary = LocalRedis.start();
  private final LocalRedis replica = primary.startReplica();
  private final FaultProxy address = FaultProxy.to(primary);

  private StagedFailover() {}

  /** Starts both servers, and returns once the replica follows the primary. */
  public static StagedFailover start() {
    return new StagedFailover();
  }

  /** The server that is the primary until the failover. It keeps running afterwards. */
  public LocalRedis primary() {
    return primary;
  }

  /** The server that takes over. */
  public LocalRedis replica() {
    return replica;
  }

  /** What clients connect to. */
  public FaultProxy address() {
    return address;
  }

  /** From now on the replica takes writes of its own, and none of the primary's. */
  public void stopReplicating() {
    replica.awaitCaughtUpWith(primary);
    replica.promote();
  }

  /** Moves the clients of {@link #address()} to the replica, and ends the address's faults. */
  public void failOver() {
    failOver(address);
  }

  /** The same for the clients of another proxy, which may move earlier or later. */
  public void failOver(FaultProxy proxy) {
    proxy.retarget(replica);
    proxy.cutConnections();
    proxy.heal();
  }

  /** Stops the proxy and both servers. */
  @Override
  public void close() {
    address.close();
    replica.close();
    primary.close();
  }
}
