package io.seawall.spring.annotations;

import javax.sql.DataSource;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.CachePut;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Cached prices in a real database. */
class Prices {
    private final JdbcTemplate jdbc;

    Prices(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    static class Database {
        @Bean
        DataSource dataSource() {
            return new DriverManagerDataSource("jdbc:h2:mem:prices;DB_CLOSE_DELAY=-1");
        }

        @Bean
        JdbcTemplate jdbc(DataSource database) {
            JdbcTemplate jdbc = new JdbcTemplate(database);
            jdbc.execute("create table if not exists price (id varchar primary key, cents int)");
            return jdbc;
        }

        @Bean
        PlatformTransactionManager transactionManager(DataSource database) {
            return new DataSourceTransactionManager(database);
        }
    }

    @EnableCaching(order = 1)
    @EnableTransactionManagement(order = 2)
    static class CacheOutside {}

    @EnableCaching(order = 2)
    @EnableTransactionManagement(order = 1)
    static class TransactionOutside {}

    public int row(String id) {
        return jdbc.queryForObject("select cents from price where id = ?", Integer.class, id);
    }

    public void write(String id, int cents) {
        jdbc.update("merge into price values (?, ?)", id, cents);
    }

    @Cacheable("price")
    public int find(String id) {
        return row(id);
    }

    @Transactional
    @Cacheable(cacheNames = "price", key = "#id")
    public int findInTransaction(String id, Runnable during) {
        during.run();
        return row(id);
    }

    @Transactional
    @CacheEvict(cacheNames = "price", key = "#id")
    public void update(String id, int cents, Runnable then) {
        write(id, cents);
        then.run();
    }

    @Transactional(propagation = Propagation.REQUIRES_NEW)
    @CacheEvict(cacheNames = "price", key = "#id")
    public void updateAlone(String id, int cents) {
        write(id, cents);
    }

    @Transactional
    @CachePut(cacheNames = "price", key = "#id")
    public int save(String id, int cents) {
        write(id, cents);
        return cents;
    }
}
