package io.seawall.spring.internal.database;

import io.seawall.spi.Caller;
import jakarta.persistence.EntityManager;
import java.time.Duration;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;
import org.springframework.orm.jpa.EntityManagerHolder;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.DefaultPersistenceUnitManager;

/**
 * The persistence contexts that Spring binds to a thread. With open-in-view one lasts for a whole request: it keeps its
 * connection between transactions, and returns entities that it read before the current one began.
 */
final class JpaResources implements Databases.Kind {
    /** The property of an entity manager that holds a {@link System#nanoTime()} from before its first read. */
    private static final String OPENED_AT = "io.seawall.openedAt";

    private static final long UNKNOWN_AGE = Duration.ofDays(1).toNanos();

    private final Pools pools;
    private final boolean hasHibernate = Databases.isPresent("org.hibernate.engine.spi.SessionImplementor");

    JpaResources(Pools pools) {
        this.pools = pools;
    }

    @Override
    @SuppressWarnings("unchecked") // The field has this type.
    public void prepare(Object bean) {
        if (!(bean instanceof AbstractEntityManagerFactoryBean factory)) {
            return;
        }
        // Spring has no getters for these two.
        DirectFieldAccessor fields = new DirectFieldAccessor(factory);
        Consumer<EntityManager> own = (Consumer<EntityManager>) fields.getPropertyValue("entityManagerInitializer");
        Consumer<EntityManager> dating = manager -> manager.setProperty(OPENED_AT, System.nanoTime());
        factory.setEntityManagerInitializer(own == null ? dating : dating.andThen(own));
        if (factory instanceof LocalContainerEntityManagerFactoryBean container
                && fields.getPropertyValue("internalPersistenceUnitManager")
                        instanceof DefaultPersistenceUnitManager units
                && units.getDefaultDataSource() != null) {
            container.setDataSource(WatchedDataSource.around(units.getDefaultDataSource()));
        }
    }

    @Override
    public void inspect(Object key, Object resource, DatabaseUse use) {
        if (!(resource instanceof EntityManagerHolder holder)
                || !holder.getEntityManager().isOpen()) {
            return;
        }
        EntityManager manager = holder.getEntityManager();
        PersistenceContextView context = hasHibernate ? HibernateContext.of(manager) : PersistenceContextView.UNKNOWN;
        if (context.holdsConnection()) {
            DataSource source = key instanceof EntityManagerFactoryInfo info ? info.getDataSource() : null;
            use.holds(source == null ? Caller.Pool.UNKNOWN : pools.of(source));
        }
        Object openedAt = manager.getProperties().get(OPENED_AT);
        if (!context.isEmpty()) {
            use.hasEntitiesSince(openedAt instanceof Long known ? known : System.nanoTime() - UNKNOWN_AGE);
        } else if (openedAt == null) {
            // Spring did not make this one.
            manager.setProperty(OPENED_AT, System.nanoTime());
        }
        use.hasPersistenceContext(context::mayHaveChanges);
    }
}
