/**
 * The cache-aside layer. Users start at {@link dev.kermes.cache.Cache}. Maintainers start at
 * {@code DefaultCache}, and then read {@code LoadLeases}, which with {@code ChangeTimes} keeps old
 * values out. {@code docs/internals/cache.md} describes what is stored in Redis.
 *
 * <p>The prefix of a class says which part it belongs to:
 *
 * <ul>
 *   <li>{@code Key}: the names of Redis keys, and their shards on a cluster.
 *   <li>{@code Entry} and {@code Value}: making, reading and validating what a key holds.
 *   <li>{@code Read}: a read of Redis, blocking or async, and the circuit breaker.
 *   <li>{@code Load}: running the user's loader after a miss, once for all callers.
 *   <li>{@code Write}: puts, write-through, invalidation, and their replay after an outage.
 *   <li>{@code Near}: the copies in this process, and the messages that end them.
 * </ul>
 *
 * <p>A {@code get} first asks the {@code NearCache}. Next, {@code ReadPath} has {@code EntryReader}
 * read the entry together with its generation. After a miss, {@code LoadCoordinator} takes a lease,
 * or waits for whoever has it. {@code EntryFactory} runs the loader, and {@code LoadLeases} stores
 * the result if the lease is still there. While Redis is unreachable, {@code LoadFallback} runs the
 * loader and stores nothing. {@code LoadFutureCoordinator} serves loads that are futures.
 *
 * <p>A {@code put} or {@code invalidate} goes to {@code WritePath}, which makes a
 * {@code WriteCommand}. That is sent at once, or kept by the thread's
 * {@link dev.kermes.cache.CacheTransaction}. While the database is being changed,
 * {@code WriteLocks} keeps the keys empty, for a transaction or a
 * {@link dev.kermes.cache.CacheChange}. If the keys are not known yet,
 * {@code WriteCrashInvalidator} and {@code WriterPings} stand in for the locks.
 */
@NullMarked
package dev.kermes.cache;

import org.jspecify.annotations.NullMarked;
