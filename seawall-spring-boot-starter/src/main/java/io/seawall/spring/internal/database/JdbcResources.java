package io.seawall.spring.internal.database;

import javax.sql.DataSource;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.JdbcTransactionObjectSupport;
import org.springframework.jdbc.datasource.SimpleConnectionHandle;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/** The connections that Spring binds to a thread. JdbcTemplate, MyBatis and jOOQ all use these. */
record JdbcResources(Pools pools, boolean watching) implements Databases.Kind {
    @Override
    public void prepare(Object bean) {
        // A subclass of the application may cast its data source.
        if (watching
                && bean instanceof DataSourceTransactionManager manager
                && bean.getClass().getName().startsWith("org.springframework.")
                && manager.getDataSource() != null) {
            manager.setDataSource(WatchedDataSource.around(manager.getDataSource()));
        }
    }

    @Override
    public boolean covers(Object transaction) {
        // That of a JPA transaction manager is one too.
        return transaction instanceof JdbcTransactionObjectSupport;
    }

    @Override
    public void inspect(Object key, Object resource, DatabaseUse use) {
        if (key instanceof TransactionAwareDataSourceProxy) {
            // The same connection is bound under the proxy's target.
            return;
        }
        // Any other handle is an entity manager's, and would take a connection from the pool when it is asked for one.
        if (key instanceof DataSource source
                && resource instanceof ConnectionHolder holder
                && holder.getConnectionHandle() instanceof SimpleConnectionHandle handle) {
            use.holds(pools.of(source), handle.getConnection());
            use.addTransactionOf(handle.getConnection());
        }
    }
}
