package io.seawall.spring.internal.database;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.core.InfrastructureProxy;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.SmartDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;

/**
 * Gives out {@link WatchedConnection}s. Only transaction managers and entity manager factories get it, so the
 * application's own data source beans stay as they are. As an {@link InfrastructureProxy} it binds connections to the
 * thread under its target, where code that uses the target finds them.
 */
final class WatchedDataSource extends DelegatingDataSource implements InfrastructureProxy {
    private WatchedDataSource(DataSource target) {
        super(target);
    }

    /** Returns the data source itself if Spring treats it in a way that a wrapper would hide. */
    static DataSource around(DataSource target) {
        boolean special = target instanceof InfrastructureProxy
                || target instanceof SmartDataSource
                || target instanceof TransactionAwareDataSourceProxy
                || target instanceof ScopedObject;
        return special ? target : new WatchedDataSource(target);
    }

    @Override
    public Connection getConnection() throws SQLException {
        return ConnectionWatcher.watch(super.getConnection());
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return ConnectionWatcher.watch(super.getConnection(user, password));
    }

    @Override
    public Object getWrappedObject() {
        return obtainTargetDataSource();
    }

    @Override
    public String toString() {
        return obtainTargetDataSource().toString();
    }
}
