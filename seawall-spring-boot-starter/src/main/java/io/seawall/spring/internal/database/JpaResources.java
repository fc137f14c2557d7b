package io.seawall.spring.internal.database;

import io.seawall.spi.Caller;
import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.time.Duration;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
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
    private final boolean watching;
    private final boolean hasHibernate = Databases.isPresent("org.hibernate.engine.spi.SessionImplementor");

    JpaResources(Pools pools, boolean watching) {
        this.watching = watching;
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
        if (watching
                && factory instanceof LocalContainerEntityManagerFactoryBean container
                && fields.getPropertyValue("internalPersistenceUnitManager")
                        instanceof DefaultPersistenceUnitManager units
                && units.getDefaultDataSource() != null) {
            container.setDataSource(WatchedDataSource.around(units.getDefaultDataSource()));
        }
    }

    /** Dates a persistence context that no prepared factory made, such as a session of a plain SessionFactory. */
    @Override
    public void begun(Object resource, long time) {
        EntityManager manager = openManagerOf(resource);
        HibernateContext context = manager == null ? null : contextOf(manager);
        if (manager != null && context != null && context.isEmpty()) {
            manager.setProperty(OPENED_AT, time);
        }
    }

    @Override
    public void inspect(Object key, Object resource, DatabaseUse use) {
        EntityManager manager = openManagerOf(resource);
        if (manager == null) {
            return;
        }
        HibernateContext context = contextOf(manager);
        if (context == null || !context.isEmpty()) {
            use.hasReadSince(
                    manager.getProperties().get(OPENED_AT) instanceof Long known
                            ? known
                            : System.nanoTime() - UNKNOWN_AGE);
        }
        if (context == null) {
            use.holds(poolOf(key));
            use.cannotWatch();
            return;
        }
        Connection connection = context.connection();
        if (connection != null) {
            use.holds(poolOf(key), connection);
        }
        // What is done outside a transaction is not waiting for a commit.
        if (context.isInTransaction()) {
            if (connection != null) {
                use.addTransactionOf(connection);
            }
            use.addChangeCheck(() -> !context.isReadOnly() && context.mayHaveChanges());
        }
    }

    private static @Nullable EntityManager openManagerOf(Object resource) {
        return resource instanceof EntityManagerHolder holder
                        && holder.getEntityManager().isOpen()
                ? holder.getEntityManager()
                : null;
    }

    /** Returns null for another JPA provider, of whose state nothing is known. */
    private @Nullable HibernateContext contextOf(EntityManager manager) {
        return hasHibernate ? HibernateContext.of(manager) : null;
    }

    private Caller.Pool poolOf(Object factory) {
        DataSource source = factory instanceof EntityManagerFactoryInfo info ? info.getDataSource() : null;
        return source == null ? Caller.Pool.UNKNOWN : pools.of(source);
    }
}
