package dev.kermes.spring;

import dev.kermes.internal.RoundTripComparator;
import java.util.IdentityHashMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Finds any difference between a value and its copy from the cache. Use one for each value. */
final class CachedValueComparator extends RoundTripComparator {
  /** Ends a cycle, as between the two sides of an association. */
  private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();

  @Override
  @SuppressWarnings("ReferenceEquality")
  protected @Nullable String find(@Nullable Object value, @Nullable Object copy, int depth) {
    if (value == null || copy == null || value.getClass().getName().startsWith("java.")) {
      return super.find(value, copy, depth);
    }
    if (isResponse(value) && isResponse(copy)) {
      // Its headers keep parsed copies of themselves.
      UnaryOperator<Object> store = StoredResponse.FORM.store();
      return super.find(store.apply(value), store.apply(copy), depth + 1);
    }
    Object original = HibernateInspector.unproxy(value);
    return copies.put(original, copy) == copy ? null : super.find(original, copy, depth);
  }

  private static boolean isResponse(Object value) {
    return value.getClass().getName().equals("org.springframework.http.ResponseEntity");
  }
}
