package io.seawall.spring.internal.database;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;

/** The connections that Spring binds to a thread. JdbcTemplate, MyBatis and jOOQ all use these. */
record JdbcResources(Pools pools) implements Databases.Kind {
    @Override
    public void prepare(Object bean) {
        if (bean instanceof DataSourceTransactionManager manager && manager.getDataSource() != null) {
            manager.setDataSource(WatchedDataSource.around(manager.getDataSource()));
        }
    }

    @Override
    public void inspect(Object key, Object resource, DatabaseUse use) {
        if (!(key instanceof DataSource source)
                || !(resource instanceof ConnectionHolder holder)
                || holder.getConnectionHandle() == null) {
            return;
        }
        use.holds(pools.of(source));
        try {
            Connection connection = holder.getConnection();
            if (connection instanceof WatchedConnection watched) {
                use.watches(watched.mayHaveWritten());
            } else if (!connection.getAutoCommit()) {
                use.cannotWatch();
            }
        } catch (SQLException | RuntimeException broken) {
            // The application's next statement reports it.
            use.cannotWatch();
        }
    }
}
