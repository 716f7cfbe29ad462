/**
 * Wires Kermes into Spring Boot: the {@code Kermes} bean, the cache annotations, transactions and
 * workers.
 *
 * <p>Read {@link KermesAutoConfiguration} first. It builds the {@code Kermes} bean from
 * {@code KermesProperties}, and {@code KermesTaskLifecycle} starts and stops the workers.
 *
 * <p><b>A {@code @Cacheable} call</b> reaches {@code TypeAwareCacheInterceptor}, which gives it an
 * {@code AnnotatedMethodCache} for the method's return type. {@code CacheKeyEncoder} turns the key
 * into text, and {@code TypedCache} looks it up in a Kermes cache. On a miss the method runs. Its
 * result is stored as a {@code TypedValue}, if {@code CachedValueComparator} finds that it survives
 * JSON. Code that calls the {@code CacheManager} itself gets a {@code ProgrammaticCache} instead.
 *
 * <p><b>A {@code @CachePut} or {@code @CacheEvict} call</b> runs in a {@code KeyLockingInvocation}.
 * A {@code SpringCacheWrite} for each annotation and cache decides when its change is made.
 *
 * <p><b>A transaction</b> is noticed by the listener that {@code TransactionListenerInstaller}
 * adds. The listener registers a {@code CacheTransactionSynchronization}, which holds back cache
 * changes until the commit. {@link JobOutbox} writes jobs on the same connection.
 */
@NullMarked
package dev.kermes.spring;

import org.jspecify.annotations.NullMarked;
