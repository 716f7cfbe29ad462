package dev.kermes.spring;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import dev.kermes.cache.CacheSession;
import jakarta.persistence.EntityManager;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.PriorityOrdered;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Notes when each JPA session was opened, and tells the caches. A session answers from the entities
 * that it holds, and with open-in-view it lasts for a whole request.
 */
final class JpaSessionTracker implements BeanPostProcessor, PriorityOrdered {
  private static final String OPENED_AT = "dev.kermes.openedAt";

  static {
    CacheSession.addSource(new BoundSessions());
  }

  @Override
  public Object postProcessBeforeInitialization(Object bean, String name) {
    if (bean instanceof AbstractEntityManagerFactoryBean factory) {
      // Spring has no getter for the application's own initializer, which must still run.
      @SuppressWarnings("unchecked")
      Consumer<EntityManager> own = (Consumer<EntityManager>)
          new DirectFieldAccessor(factory).getPropertyValue("entityManagerInitializer");
      Consumer<EntityManager> note = session -> session.setProperty(OPENED_AT, System.nanoTime());
      factory.setEntityManagerInitializer(own == null ? note : note.andThen(own));
    }
    return bean;
  }

  @Override
  public int getOrder() {
    return LOWEST_PRECEDENCE;
  }

  private static final class BoundSessions implements CacheSession.Source {
    @Override
    public OptionalLong start() {
      OptionalLong oldest = OptionalLong.empty();
      for (EntityManager session : onThisThread()) {
        if (session.getProperties().get(OPENED_AT) instanceof Long openedAt
            && (oldest.isEmpty() || openedAt - oldest.getAsLong() < 0)) {
          oldest = OptionalLong.of(openedAt);
        }
      }
      return oldest;
    }

    @Override
    public boolean holdsConnection() {
      return Iterables.any(onThisThread(), HibernateInspector::holdsConnection);
    }

    private static Iterable<EntityManager> onThisThread() {
      return FluentIterable.from(
              TransactionSynchronizationManager.getResourceMap().values())
          .filter(EntityManagerHolder.class)
          .transform(EntityManagerHolder::getEntityManager)
          .filter(EntityManager::isOpen);
    }
  }
}
