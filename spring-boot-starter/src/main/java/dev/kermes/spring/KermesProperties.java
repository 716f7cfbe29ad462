package dev.kermes.spring;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code kermes.*} properties.
 *
 * @param url Where Redis is, such as redis://user:password@host:6379 or rediss://host. Without it,
 *     the application's RedissonClient is used, or else the settings of spring.data.redis.
 * @param username Redis user, if kermes.password is set.
 * @param password Redis password, in place of one in the URL.
 * @param namespace Prefix of every key and channel.
 * @param timeout How long a call keeps trying.
 * @param confirmOnReplicas How many replicas must have a write before it is confirmed.
 */
@ConfigurationProperties("kermes")
record KermesProperties(
    @Nullable String url,
    @DefaultValue("default") String username,
    @Nullable String password,
    @DefaultValue("kermes") String namespace,
    @DefaultValue("10s") Duration timeout,
    @DefaultValue("0") int confirmOnReplicas,
    @DefaultValue CacheProperties cache,
    @DefaultValue OutboxProperties outbox) {

  /**
   * For the cache annotations.
   *
   * @param enabled Whether Kermes provides the CacheManager.
   * @param ttl Longest time that an entry lives. Without it, spring.cache.redis.time-to-live or
   *     else 10 minutes.
   * @param readTimeout How long a read waits for Redis before the method is run instead. Without
   *     it, spring.data.redis.timeout or else 1 second.
   * @param replicaLag Longest time that the data of cached methods can be behind, if they read a
   *     database replica.
   * @param clearOnFailure Whether a method that fails before its cache key is known evicts the
   *     whole cache, since it may have changed any entry.
   * @param ttls TTLs by cache name, in place of kermes.cache.ttl.
   * @param nearEntries How many entries to keep in this process too, by cache name. Callers then
   *     share those objects.
   */
  record CacheProperties(
      @DefaultValue("true") boolean enabled,
      @Nullable Duration ttl,
      @Nullable Duration readTimeout,
      @DefaultValue("0s") Duration replicaLag,
      @DefaultValue("true") boolean clearOnFailure,
      @DefaultValue Map<String, Duration> ttls,
      @DefaultValue Map<String, Integer> nearEntries) {}

  /**
   * For the {@link JobOutbox}.
   *
   * @param enabled Whether to provide a JobOutbox, create its tables if they are missing, and run a
   *     relay.
   * @param table Table of jobs, with or without a schema.
   * @param pollInterval How often an idle relay looks for rows that other processes left.
   */
  record OutboxProperties(
      @DefaultValue("false") boolean enabled,
      @DefaultValue("kermes_outbox") String table,
      @DefaultValue("1s") Duration pollInterval) {}

  @Override
  public String toString() {
    return "KermesProperties[namespace=" + namespace + "]";
  }
}
