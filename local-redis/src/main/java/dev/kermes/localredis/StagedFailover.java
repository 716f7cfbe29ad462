package dev.kermes.testsupport;

import dev.kermes.localredis.FaultProxy;
import dev.kermes.localredis.LocalRedis;

/**
 * A primary and its replica behind one address. A failover undoes exactly the writes that were made
 * between {@link #stopReplicating} and {@link #failOver}.
 */
public final class StagedFailover implements AutoCloseable {
  public final LocalRedis primary = LocalRedis.start();
  public final LocalRedis replica = primary.startReplica();
  public final FaultProxy address = FaultProxy.to(primary);

  /** From now on the replica takes writes of its own, and none of the primary's. */
  public void stopReplicating() {
    replica.awaitCaughtUpWith(primary);
    replica.promote();
  }

  /** Moves the clients of {@link #address} to the replica, and ends the address's faults. */
  public void failOver() {
    failOver(address);
  }

  /** The same for the clients of another proxy, which may move earlier or later. */
  public void failOver(FaultProxy proxy) {
    proxy.retarget(replica);
    proxy.cutConnections();
    proxy.heal();
  }

  @Override
  public void close() {
    address.close();
    replica.close();
    primary.close();
  }
}
