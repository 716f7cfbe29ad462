package dev.kermes.spring;

import jakarta.persistence.EntityManager;
import org.hibernate.Hibernate;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.proxy.HibernateProxy;

/** What JPA's own interfaces cannot tell. It is safe to call without Hibernate. */
final class HibernateInspector {
  private static final boolean IS_PRESENT = OptionalLibraries.isPresent("org.hibernate.Hibernate");

  private HibernateInspector() {}

  static boolean isProxy(Class<?> type) {
    return IS_PRESENT && HibernateProxy.class.isAssignableFrom(type);
  }

  /** The entity behind a proxy, which this loads if need be, or else the value itself. */
  static Object unproxy(Object value) {
    return isProxy(value.getClass()) ? Hibernate.unproxy(value) : value;
  }

  /** Under Spring, a session keeps its connection from its first query until it is closed. */
  static boolean holdsConnection(EntityManager session) {
    return IS_PRESENT
        && session.getDelegate() instanceof SharedSessionContractImplementor own
        && own.getJdbcCoordinator().getLogicalConnection().isPhysicallyConnected();
  }
}
