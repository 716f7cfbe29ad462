package dev.kermes.cache;

import com.google.common.collect.Lists;
import dev.kermes.KermesException;
import dev.kermes.OutcomeUnknownException;
import dev.kermes.internal.BackgroundThreads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps keys empty while the store is being changed. Should the process die, the locks expire and
 * the keys are loaded afresh, so no step of a write can leave a wrong value behind.
 */
final class WriteLocks {
  private static final Logger log = LoggerFactory.getLogger(WriteLocks.class);

  private final String writer = TokenGenerator.next();
  private final List<WriteCommand> locked;
  private final List<BackgroundThreads.Timer> renewals;

  private WriteLocks(List<WriteCommand> locked) {
    this.locked = locked;
    this.renewals = new ArrayList<>(locked.size());
  }

  /** Throws if Redis cannot be reached, in which case the store must not be changed. */
  static WriteLocks place(List<WriteCommand> writes) {
    WriteLocks locks = new WriteLocks(writes);
    WriteCommand.lock(writes, locks.writer);
    try {
      locks.locked.forEach(locks::keepRenewing);
    } catch (RuntimeException | Error e) {
      locks.stopRenewing();
      throw e;
    }
    return locks;
  }

  /** The store has changed. */
  void complete(Collection<WriteCommand> writes) {
    stopRenewing();
    try {
      WriteCommand.apply(writes, writer);
    } catch (OutcomeUnknownException e) {
      throw e;
    } catch (KermesException e) {
      // The caller must not take this for "nothing happened".
      throw new OutcomeUnknownException(
          "The store was changed, but the cache could not be updated. " + e.getMessage(), e);
    }
  }

  /** The change has failed, though perhaps only after it took effect. It cannot do so later. */
  void release() {
    stopRenewing();
    try {
      complete(Lists.transform(locked, WriteCommand::asRemoval));
    } catch (KermesException e) {
      log.debug("The locks of a failed write could not be removed, and will expire.", e);
    }
  }

  private void keepRenewing(WriteCommand write) {
    write.tellNearCaches();
    Duration period = Duration.ofMillis(write.lockMillis() / 3);
    Runnable renew = () -> write.lockCalls(writer, true).forEach(ReadCircuitBreaker::sendAndForget);
    renewals.add(write.layout().kermes.threads().every(period, renew));
  }

  /**
   * If nothing follows, the writer counts as dead, and a change that it makes later is still seen
   * soon. This allocates nothing, so that a lack of memory cannot leave a key locked for good.
   */
  void stopRenewing() {
    for (int i = 0; i < renewals.size(); i++) {
      renewals.get(i).cancel();
    }
  }
}
