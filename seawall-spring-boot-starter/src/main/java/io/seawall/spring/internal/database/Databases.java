package io.seawall.spring.internal.database;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.util.ClassUtils;

/** Tells what the current thread has open of the application's databases, from the resources that Spring binds to it. */
public final class Databases {
    /** One kind of resource. Each is loaded only if the application has its library. */
    interface Kind {
        /** Prepares a bean that is about to be initialised, so that its resources can be inspected. */
        void prepare(Object bean);

        void inspect(Object key, Object resource, DatabaseUse use);
    }

    private final List<Kind> kinds = new ArrayList<>();

    public Databases(BeanFactory beans) {
        if (isPresent("org.springframework.jdbc.datasource.ConnectionHolder")) {
            Pools pools = new Pools(beans);
            kinds.add(new JdbcResources(pools));
            if (isPresent("org.springframework.orm.jpa.EntityManagerHolder")
                    && isPresent("jakarta.persistence.EntityManager")) {
                kinds.add(new JpaResources(pools));
            }
        }
    }

    static boolean isPresent(String type) {
        return ClassUtils.isPresent(type, Databases.class.getClassLoader());
    }

    public void prepare(Object bean) {
        kinds.forEach(kind -> kind.prepare(bean));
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
