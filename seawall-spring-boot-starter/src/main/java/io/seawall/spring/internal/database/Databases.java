package io.seawall.spring.internal.database;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.support.DefaultTransactionStatus;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** Tells what the current thread has open of the application's databases, from the resources that Spring binds to it. */
public final class Databases {
    /** One kind of resource. Each is loaded only if the application has its library. */
    interface Kind {
        /** Prepares a bean that is about to be initialised, so that its resources can be inspected. */
        void prepare(Object bean);

        /** Returns whether a transaction manager's transaction object stands for work on such resources. */
        default boolean covers(Object transaction) {
            return false;
        }

        /** Hears that the thread which has this resource has begun a transaction. */
        default void begun(Object resource, long time) {}

        void inspect(Object key, Object resource, DatabaseUse use);
    }

    private final List<Kind> kinds = new ArrayList<>();

    /** Without {@code watching} it wraps no data source, and sees no statement. */
    public Databases(BeanFactory beans, boolean watching) {
        if (isPresent("org.springframework.jdbc.datasource.ConnectionHolder")) {
            Pools pools = new Pools(beans);
            kinds.add(new JdbcResources(pools, watching));
            if (isPresent("org.springframework.orm.jpa.EntityManagerHolder")
                    && isPresent("jakarta.persistence.EntityManager")) {
                kinds.add(new JpaResources(pools, watching));
            }
        }
    }

    static boolean isPresent(String type) {
        return ClassUtils.isPresent(type, Databases.class.getClassLoader());
    }

    public void prepare(Object bean) {
        kinds.forEach(kind -> kind.prepare(bean));
    }

    /** Returns whether {@link #ofThisThread} tells what this transaction does. It does not for JTA or MongoDB. */
    public boolean covers(TransactionExecution transaction) {
        return transaction instanceof DefaultTransactionStatus status
                && status.hasTransaction()
                && kinds.stream().anyMatch(kind -> kind.covers(status.getTransaction()));
    }

    /** Hears that this thread began a transaction at this {@link System#nanoTime()}. */
    public void begun(long time) {
        for (Object resource :
                TransactionSynchronizationManager.getResourceMap().values()) {
            kinds.forEach(kind -> kind.begun(resource, time));
        }
    }

    public DatabaseUse ofThisThread() {
        Map<Object, Object> resources = TransactionSynchronizationManager.getResourceMap();
        if (resources.isEmpty()) {
            return DatabaseUse.NONE;
        }
        DatabaseUse use = new DatabaseUse();
        resources.forEach((key, resource) -> kinds.forEach(kind -> kind.inspect(key, resource, use)));
        return use;
    }
}
