package io.seawall.spring.internal.database;

import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.util.Arrays;
import java.util.IdentityHashMap;
import org.hibernate.FlushMode;
import org.hibernate.collection.spi.PersistentCollection;
import org.hibernate.engine.spi.CollectionEntry;
import org.hibernate.engine.spi.EntityEntry;
import org.hibernate.engine.spi.PersistenceContext;
import org.hibernate.engine.spi.SessionImplementor;
import org.hibernate.engine.spi.Status;
import org.hibernate.persister.entity.EntityPersister;
import org.hibernate.resource.jdbc.spi.LogicalConnectionImplementor;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** A Hibernate session. It does not use {@code Session.isDirty}, which can cascade, insert rows and run callbacks. */
record HibernateContext(SessionImplementor session) {
    /** Comparing more entities for each miss would slow a batch job, so a larger context counts as changed. */
    private static final int MOST_COMPARED = 500;

    static @Nullable HibernateContext of(EntityManager manager) {
        return manager.getDelegate() instanceof SessionImplementor session ? new HibernateContext(session) : null;
    }

    /** Returns the connection that it holds, and does not take one. */
    @Nullable
    Connection connection() {
        LogicalConnectionImplementor logical = session.getJdbcCoordinator().getLogicalConnection();
        return logical.isPhysicallyConnected() ? logical.getPhysicalConnection() : null;
    }

    boolean isInTransaction() {
        return session.isTransactionInProgress();
    }

    /** Returns whether its transaction is read-only. The thread's current one may be another, on another database. */
    boolean isReadOnly() {
        return session.getHibernateFlushMode() == FlushMode.MANUAL
                && TransactionSynchronizationManager.isCurrentTransactionReadOnly();
    }

    boolean isEmpty() {
        return session.getPersistenceContextInternal().getNumberOfManagedEntities() == 0;
    }

    /** Returns whether an entity may differ from its row. */
    boolean mayHaveChanges() {
        PersistenceContext context = session.getPersistenceContextInternal();
        if (context.getNumberOfManagedEntities() > MOST_COMPARED) {
            return true;
        }
        try {
            IdentityHashMap<PersistentCollection<?>, CollectionEntry> collections = new IdentityHashMap<>();
            context.forEachCollectionEntry(collections::put, false);
            return Arrays.stream(context.reentrantSafeEntityEntries())
                            .anyMatch(entity -> isChanged(entity.getKey(), entity.getValue()))
                    || collections.entrySet().stream()
                            .anyMatch(collection -> isChanged(collection.getKey(), collection.getValue()));
        } catch (RuntimeException | LinkageError unknown) {
            // As when an entity refers to one that has not been saved.
            return true;
        }
    }

    private boolean isChanged(Object entity, EntityEntry entry) {
        if (!entry.isExistsInDatabase()
                || (entry.getStatus() != Status.MANAGED && entry.getStatus() != Status.READ_ONLY)) {
            return true;
        }
        EntityPersister persister = entry.getPersister();
        // An entity that is read-only has no loaded state, and is never written.
        Object[] loaded = entry.getLoadedState();
        return loaded != null && persister.findDirty(persister.getValues(entity), loaded, entity, session) != null;
    }

    private static boolean isChanged(PersistentCollection<?> collection, CollectionEntry entry) {
        return collection.isDirty()
                || (collection.wasInitialized()
                        && entry.getSnapshot() != null
                        && !collection.equalsSnapshot(entry.getLoadedPersister()));
    }
}
