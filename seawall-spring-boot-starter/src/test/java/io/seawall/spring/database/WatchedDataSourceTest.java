package io.seawall.spring.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariProxyConnection;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.h2.jdbc.JdbcConnection;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

/** Watching a data source changes nothing that the application does with it. */
class WatchedDataSourceTest extends ShopTestBase {
    @OnBothCaches
    void thePoolIsABeanOfItsOwnTypeAndHasItsMeters(Shop shop) {
        assertThat(shop.context.getBean(HikariDataSource.class)).isSameAs(shop.main.source());
        MeterRegistry meters = shop.context.getBean(MeterRegistry.class);
        assertThat(shop.main.readWrite(() -> meters.get("jdbc.connections.active")
                        .tag("name", "dataSource")
                        .gauge()
                        .value()))
                .isEqualTo(1);
        assertThat(meters.get("hikaricp.connections.max").gauge().value()).isEqualTo(Shop.POOL_SIZE);
    }

    @OnBothCaches
    void unwrapReachesThePoolAndTheDriver(Shop shop) throws SQLException {
        DataSource ofManager = ((DataSourceTransactionManager) shop.orders.manager()).getDataSource();
        assertThat(ofManager.unwrap(HikariDataSource.class)).isSameAs(shop.orders.source());
        DataSource ofFactory =
                ((EntityManagerFactoryInfo) shop.context.getBean(EntityManagerFactory.class)).getDataSource();
        assertThat(ofFactory.unwrap(HikariDataSource.class)).isSameAs(shop.main.source());
        ConnectionCallback<Object> driver = connection -> connection.unwrap(JdbcConnection.class);
        assertThat(shop.main.readWrite(() -> shop.main.jdbc().execute(driver))).isInstanceOf(JdbcConnection.class);
    }

    @OnBothCaches
    void releasingAStatementsConnectionLeavesTheTransactionOpen(Shop shop) {
        DataSource source = shop.orders.source();
        ConnectionCallback<Boolean> release = connection -> {
            try (Statement prepared = connection.prepareStatement("select 1");
                    Statement plain = connection.createStatement()) {
                DataSourceUtils.releaseConnection(prepared.getConnection(), source);
                DataSourceUtils.releaseConnection(plain.getConnection(), source);
            }
            return true;
        };
        assertThat(shop.orders.readWrite(after(() -> shop.orders.jdbc().execute(release), () -> shop.orders.price(id))))
                .isEqualTo(100);
    }

    @OnBothCaches
    void anSqlErrorKeepsItsType(Shop shop) {
        assertThatThrownBy(() -> shop.orders.rolledBack(
                        () -> shop.orders.jdbc().execute("insert into product values ('" + id + "', 1)")))
                .isInstanceOf(DuplicateKeyException.class);
    }

    @OnBothCaches
    void aTransactionAwareProxyJoinsTheTransaction(Shop shop) {
        Database aware = shop.database("aware");
        aware.rolledBack(() -> {
            try (Connection connection = aware.source().getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute("update product set cents = 1 where id = '" + id + "'");
            } catch (SQLException e) {
                throw new AssertionError(e);
            }
            assertThat(shop.orders.price(id)).isEqualTo(1);
        });
        assertThat(shop.orders.price(id)).isEqualTo(100);
    }

    @OnBothCaches
    void aHitInALazyTransactionTakesNoConnection(Shop shop) {
        assertAHitTakesNoConnection(shop, shop.database("lazy"), (HikariDataSource) shop.orders.source());
    }

    @Test
    void aHitTakesNoConnectionWhenHibernateDelaysTakingOne() {
        try (Shop shop = delayingConnections()) {
            assertAHitTakesNoConnection(shop, shop.main, (HikariDataSource) shop.main.source());
        }
    }

    @Test
    void withoutAutoCommitARequestStoresWhatItLoadsOutsideATransaction() {
        try (Shop shop = delayingConnections()) {
            shop.inRequest(() -> shop.prices.get(id, () ->
                    (Integer) shop.entities.createNativeQuery("select sign(7)").getSingleResult()));
            // Another node could ask while the value is still on its way to Redis.
            assertThat(Crowd.elsewhere(() -> shop.cache("price").get(id, Integer.class)))
                    .isEqualTo(1);
        }
    }

    @Test
    void withWatchingOffATransactionGetsThePoolsConnectionAndKeepsItsLoadsPrivate() {
        try (Shop shop = new Shop(redis, "seawall.watch-transactions=false")) {
            DataSource source = shop.orders.source();
            assertThat(shop.orders.readWrite(() -> DataSourceUtils.getConnection(source)))
                    .isInstanceOf(HikariProxyConnection.class);
            shop.orders.rolledBack(() -> {
                shop.orders.setPrice(id, 1);
                assertThat(shop.prices.get(id, () -> shop.orders.price(id))).isEqualTo(1);
            });
            assertThat(shop.prices.get(id, () -> shop.orders.price(id))).isEqualTo(100);
        }
    }

    @Test
    void theApplicationsOwnEntityManagerInitializerStillRuns() {
        LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
        factory.setDataSource(seawall.main.source());
        factory.setPackagesToScan(Product.class.getPackageName());
        factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        factory.setEntityManagerInitializer(manager -> manager.setProperty("tenant", "north"));
        seawall.asBean(factory);
        try (EntityManager manager = factory.getObject().createEntityManager()) {
            assertThat(manager.getProperties()).containsEntry("tenant", "north").containsKey("io.seawall.openedAt");
        } finally {
            factory.destroy();
        }
    }

    private static Shop delayingConnections() {
        return new Shop(
                redis,
                "spring.datasource.hikari.auto-commit=false",
                "spring.jpa.properties.hibernate.connection.provider_disables_autocommit=true");
    }

    private void assertAHitTakesNoConnection(Shop shop, Database database, HikariDataSource pool) {
        shop.prices.get(id, () -> 100);
        database.readWrite(() -> {
            assertThat(shop.prices.get(id, () -> 0)).isEqualTo(100);
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
            return null;
        });
    }
}
