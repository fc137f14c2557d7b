package io.seawall.spring.database;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.persistence.EntityManager;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;

/** A caller whose view of the database is older than an eviction cannot put the old row back. */
class OldRowsTest extends ShopTestBase {
    private final Database main = seawall.main;

    @Test
    void aRequestThatReadTheEntityBeforeTheChangeKeepsItToItself() {
        seawall.inRequest(() -> {
            main.readOnly(() -> seawall.product(id));
            changePrice();
            assertThat(price()).isEqualTo(100);
            assertThat(main.readOnly(this::price)).isEqualTo(100);
            return null;
        });
        assertThat(cached()).isNull();
        assertThat(seawall.inRequest(this::price)).isEqualTo(80);
    }

    @Test
    void aRequestThatHadReadNoEntityStoresTheNewRow() {
        seawall.inRequest(() -> {
            main.readOnly(() -> main.price(id));
            changePrice();
            return main.readOnly(this::price);
        });
        assertThat(cached()).isEqualTo(80);
    }

    @Test
    void theWaitForAConnectionIsNoPartOfTheSnapshot() {
        DataSource slow = new DelegatingDataSource(main.source()) {
            @Override
            public Connection getConnection() throws SQLException {
                changePrice();
                return super.getConnection();
            }
        };
        DataSourceTransactionManager manager = (DataSourceTransactionManager) seawall.context
                .getAutowireCapableBeanFactory()
                .initializeBean(new DataSourceTransactionManager(slow), "queued");
        Database queued = new Database(slow, manager);

        queued.readOnly(() -> seawall.prices.get(id, () -> queued.price(id)));

        assertThat(cached()).isEqualTo(80);
    }

    @Test
    void aRequestThatHasEntitiesStoresARowThatHasNotChanged() {
        seawall.inRequest(() -> {
            seawall.product(id);
            return price();
        });
        assertThat(cached()).isEqualTo(100);
    }

    @Test
    void soDoesATransactionOnASessionThatSpringDidNotMake() {
        JpaTransactionManager manager = (JpaTransactionManager) seawall.manager("hibernateManager");
        EntityManager session = SharedEntityManagerCreator.createSharedEntityManager(manager.getEntityManagerFactory());
        new Database(main.source(), manager).readOnly(() -> {
            Product product = session.find(Product.class, id);
            return seawall.prices.get(id, () -> product.cents);
        });
        assertThat(cached()).isEqualTo(100);
    }

    @Test
    void aNewTransactionDoesNotHideTheOldSnapshotOfOneOnAnotherDatabase() {
        main.inSnapshot(() -> {
            assertThat(main.price(id)).isEqualTo(100);
            changePrice();
            assertThat(seawall.orders.readOnly(() -> seawall.prices.get(id, () -> main.price(id))))
                    .isEqualTo(100);
            return null;
        });
        assertThat(cached()).isNull();
    }

    private Integer price() {
        return seawall.prices.get(id, () -> seawall.product(id).cents);
    }

    private void changePrice() {
        Crowd.elsewhere(() -> main.readWrite(() -> {
            seawall.product(id).cents = 80;
            seawall.prices.changed(id);
            return true;
        }));
    }
}
