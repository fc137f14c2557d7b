package io.seawall.spring.database;

import com.zaxxer.hikari.HikariDataSource;
import jakarta.persistence.EntityManagerFactory;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.mybatis.spring.SqlSessionTemplate;
import org.mybatis.spring.transaction.SpringManagedTransactionFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.EntityManagerFactoryInfo;
import org.springframework.orm.jpa.JpaTransactionManager;

/** The main database has JPA. A second one, for orders, is reached in several ways. */
@EnableAutoConfiguration
@EnableCaching
@Import(Prices.class)
class ShopApplication {
    public interface Mapper {
        @Select("SELECT cents\n  FROM product\n WHERE (id = #{id})")
        Integer price(String id);

        @Update("UPDATE product SET cents = 1 WHERE id = #{id}")
        void giveAway(String id);
    }

    @Bean
    @Primary
    @ConfigurationProperties("spring.datasource.hikari")
    HikariDataSource dataSource(@Value("${spring.datasource.url}") String url) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(url);
        return pool;
    }

    @Bean
    @Primary
    JpaTransactionManager transactionManager(EntityManagerFactory factory) {
        return new JpaTransactionManager(factory);
    }

    @Bean
    HikariDataSource orders(@Value("${spring.datasource.url}") String mainUrl) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(mainUrl.replace("mem:", "mem:orders-"));
        pool.setMaximumPoolSize(Shop.POOL_SIZE);
        new JdbcTemplate(pool).execute("create table if not exists product (id varchar primary key, cents int)");
        return pool;
    }

    @Bean
    DataSource routed(@Qualifier("orders") DataSource orders) {
        AbstractRoutingDataSource routed = new AbstractRoutingDataSource() {
            @Override
            protected Object determineCurrentLookupKey() {
                return "north";
            }
        };
        routed.setTargetDataSources(Map.of("north", orders));
        return routed;
    }

    @Bean
    DataSource lazy(@Qualifier("orders") DataSource orders) {
        return new LazyConnectionDataSourceProxy(orders);
    }

    @Bean
    DataSource aware(@Qualifier("orders") DataSource orders) {
        return new TransactionAwareDataSourceProxy(orders);
    }

    @Bean
    JdbcTransactionManager ordersManager(@Qualifier("orders") DataSource source) {
        return new JdbcTransactionManager(source);
    }

    @Bean
    JdbcTransactionManager routedManager(@Qualifier("routed") DataSource source) {
        return new JdbcTransactionManager(source);
    }

    @Bean
    JdbcTransactionManager lazyManager(@Qualifier("lazy") DataSource source) {
        return new JdbcTransactionManager(source);
    }

    @Bean
    JdbcTransactionManager awareManager(@Qualifier("aware") DataSource source) {
        return new JdbcTransactionManager(source);
    }

    /** Its sessions come straight from Hibernate, as in an application with a plain SessionFactory. */
    @Bean
    JpaTransactionManager hibernateManager(EntityManagerFactory factory) {
        return new JpaTransactionManager(((EntityManagerFactoryInfo) factory).getNativeEntityManagerFactory());
    }

    @Bean
    Mapper mapper(@Qualifier("orders") DataSource orders) {
        Configuration myBatis =
                new Configuration(new Environment("shop", new SpringManagedTransactionFactory(), orders));
        myBatis.addMapper(Mapper.class);
        return new SqlSessionTemplate(new SqlSessionFactoryBuilder().build(myBatis)).getMapper(Mapper.class);
    }
}
