package io.seawall.testing.chaos;

import io.seawall.testing.history.Workload;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.UUID;
import org.h2.jdbcx.JdbcConnectionPool;

/** The rows' versions in a database of their own. */
final class H2Table implements Workload.Table, AutoCloseable {
    private final JdbcConnectionPool pool = JdbcConnectionPool.create("jdbc:h2:mem:" + UUID.randomUUID(), "", "");

    H2Table() {
        pool.setMaxConnections(100);
        run("CREATE TABLE item (id INT PRIMARY KEY, version INT NOT NULL)");
    }

    @Override
    public void write(int key, int version) {
        run("MERGE INTO item VALUES (?, ?)", key, version);
    }

    @Override
    public int read(int key) {
        return run("SELECT version FROM item WHERE id = ?", key);
    }

    @Override
    public void close() {
        pool.dispose();
    }

    /** Returns the first number that a statement gives, or zero if there is none. */
    private int run(String sql, int... arguments) {
        try (Connection connection = pool.getConnection();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setInt(i + 1, arguments[i]);
            }
            return statement.execute() && statement.getResultSet().next()
                    ? statement.getResultSet().getInt(1)
                    : 0;
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }
}
