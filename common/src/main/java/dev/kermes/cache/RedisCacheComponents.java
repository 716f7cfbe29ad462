package dev.kermes.cache;

import dev.kermes.internal.DefaultKermes;

/** The part of one cache that lives in Redis: it names, reads, makes and leases the entries. */
record RedisCacheComponents<K, V>(
    KeyLayout<K> layout,
    ValueCodec<V> values,
    CacheSettings<K, V> settings,
    HandleCacheResources shared,
    CacheMeters meters,
    EntryReader<K, V> reader,
    EntryFactory<K, V> entries,
    LoadLeases<K, V> leases) {

  static <K, V> RedisCacheComponents<K, V> of(
      KeyLayout<K> layout, ValueCodec<V> values, CacheSettings<K, V> settings) {
    DefaultKermes kermes = layout.kermes;
    HandleCacheResources shared = HandleCacheResources.of(kermes);
    CacheMeters meters = new CacheMeters(kermes.meters(), shared.meterTag(layout.structure.name()));
    ReadCircuitBreaker breaker = shared.breaker(settings.readTimeout());
    shared.changeTimes.open(breaker);
    EntryFactory<K, V> entries =
        new EntryFactory<>(layout, values, settings.expiry(), breaker, meters);
    EntryReader<K, V> reader = new EntryReader<>(layout, values, breaker, settings.pingTimeout());
    LoadLeases<K, V> leases = new LoadLeases<>(layout, settings, breaker, reader, entries);
    return new RedisCacheComponents<>(
        layout, values, settings, shared, meters, reader, entries, leases);
  }
}
