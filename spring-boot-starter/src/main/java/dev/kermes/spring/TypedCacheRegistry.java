package dev.kermes.spring;

import static java.util.Objects.requireNonNull;

import dev.kermes.cache.Cache;
import dev.kermes.cache.CacheBuilder;
import dev.kermes.internal.BackgroundThreads;
import dev.kermes.internal.DefaultKermes;
import dev.kermes.internal.JsonCodec;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodClassKey;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;

/**
 * Holds one {@link TypedCache} for each type of value that this process has seen in a Spring cache.
 * They all use the same Redis keys. An entry's type label only selects among these known types, so
 * data from Redis never names a class to load.
 */
final class TypedCacheRegistry {
  private final DefaultKermes kermes;
  private final ObjectMapper mapper;
  private final String name;
  private final SpringCacheSettings settings;
  private final ValueTypeResolver types;
  private final Map<String, TypedCache> byLabel = new ConcurrentHashMap<>();
  private final Map<MethodClassKey, TypedCache> byMethod = new ConcurrentHashMap<>();
  private final Cache<String, TypedValue<?>> untyped;

  TypedCacheRegistry(
      DefaultKermes kermes, ObjectMapper mapper, String name, SpringCacheSettings settings) {
    this.kermes = kermes;
    this.mapper = mapper;
    this.name = name;
    this.settings = settings;
    this.types = new ValueTypeResolver(mapper.getTypeFactory());
    this.untyped = build(types.stored(types.of(Object.class)), byLabel::containsKey);
    ofValue(null);
  }

  /** For evicting, and for finding out an entry's type. An entry of an unknown one is a miss. */
  Cache<String, TypedValue<?>> untyped() {
    return untyped;
  }

  /** For an entry that {@link #untyped} has found. */
  TypedCache of(TypedValue<?> entry) {
    return requireNonNull(byLabel.get(entry.type()));
  }

  String text(Object key) {
    return settings.keyPrefix() + CacheKeyEncoder.encode(key);
  }

  BackgroundThreads threads() {
    return kermes.threads();
  }

  boolean clearsOnFailure() {
    return settings.own().clearOnFailure();
  }

  TypedCache ofMethod(Method method, Class<?> target) {
    return byMethod.computeIfAbsent(
        new MethodClassKey(method, target), unused -> of(types.returnedBy(method, target)));
  }

  TypedCache ofValue(@Nullable Object value) {
    return of(types.ofValue(value));
  }

  TypedCache ofClass(Class<?> type) {
    return of(types.of(type));
  }

  private TypedCache of(JavaType type) {
    return byLabel.computeIfAbsent(TypedValue.label(type), label -> {
      JavaType stored = types.stored(type);
      Predicate<String> readable = found -> found.equals(label) || found.equals(TypedValue.NULL);
      return new TypedCache(
          build(stored, readable), type, new JsonCodec<>(mapper, stored), settings.cachesNulls());
    });
  }

  private Cache<String, TypedValue<?>> build(JavaType stored, Predicate<String> readable) {
    TypeReference<TypedValue<?>> reference = new TypeReference<>() {
      @Override
      public Type getType() {
        return stored;
      }
    };
    CacheBuilder<String, TypedValue<?>> builder = Cache.builder(kermes, name, reference)
        .acceptOnly(entry -> entry.type() != null && readable.test(entry.type()))
        .jsonMapper(mapper);
    return settings.applyTo(builder, name).build();
  }
}
