package io.seawall.spring.database;

import static org.assertj.core.api.Assertions.assertThat;

import io.seawall.testing.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.cache.CacheManager;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.jdbc.Sql;
import org.springframework.test.context.jdbc.SqlConfig;
import org.springframework.test.context.transaction.TestTransaction;
import org.springframework.transaction.annotation.Transactional;

/** An application's own test. {@code @Sql} checks that the transaction manager has the script's data source. */
@SpringBootTest(
        classes = ShopApplication.class,
        webEnvironment = SpringBootTest.WebEnvironment.NONE,
        properties = {
            "spring.main.banner-mode=off",
            "spring.datasource.url=jdbc:h2:mem:own-test",
            "spring.jpa.hibernate.ddl-auto=update"
        })
@DirtiesContext
class SpringTestSupportTest {
    @AutoClose
    private static RedisServer redis;

    @Autowired
    private Prices prices;

    @Autowired
    private JdbcTemplate jdbc;

    @Autowired
    private CacheManager caches;

    @DynamicPropertySource
    static void startRedis(DynamicPropertyRegistry properties) {
        redis = RedisServer.start();
        properties.add("spring.data.redis.host", () -> "127.0.0.1");
        properties.add("spring.data.redis.port", redis::port);
    }

    @Test
    @Transactional
    @Sql(
            statements = "insert into product (id, cents) values ('tea', 100)",
            config = @SqlConfig(dataSource = "dataSource", transactionManager = "transactionManager"))
    void aScriptsRowsAreRolledBackAndNotCached() {
        assertThat(prices.get("tea", this::count)).isEqualTo(1);
        TestTransaction.end();
        assertThat(count()).isZero();
        assertThat(caches.getCache("price").get("tea")).isNull();
    }

    private Integer count() {
        return jdbc.queryForObject("select count(*) from product", Integer.class);
    }
}
