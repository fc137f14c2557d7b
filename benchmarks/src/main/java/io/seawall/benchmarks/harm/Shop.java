package io.seawall.benchmarks.harm;

import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.data.redis.cache.RedisCache;
import org.springframework.jdbc.core.JdbcTemplate;

/** One running copy of the application, with Boot's defaults for Tomcat, Hikari and JPA. */
final class Shop implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 60_000;

    private final ConfigurableApplicationContext context;
    private final String address;

    @SpringBootConfiguration
    @EnableAutoConfiguration
    @EnableCaching
    @Import({Queries.class, Catalogue.class, Pages.class})
    static class Application {}

    private Shop(Postgres database, int redisPort, String... cacheSettings) {
        List<String> arguments = new ArrayList<>(List.of(
                "--spring.config.location=",
                "--spring.application.name=shop",
                "--spring.main.banner-mode=off",
                "--logging.level.root=off",
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--spring.datasource.url=" + database.url(),
                "--spring.datasource.username=" + Postgres.USER,
                "--spring.datasource.password=" + database.password(),
                "--spring.data.redis.url=redis://127.0.0.1:" + redisPort,
                // Or Boot would choose the JCache that Redisson brings.
                "--spring.cache.type=redis",
                "--spring.cache.redis.time-to-live=10m",
                "--spring.data.redis.repositories.enabled=false"));
        arguments.addAll(List.of(cacheSettings));
        context = SpringApplication.run(Application.class, arguments.toArray(String[]::new));
        address = "http://127.0.0.1:" + context.getEnvironment().getRequiredProperty("local.server.port");
    }

    static Shop onSpringCache(Postgres database, int redisPort) {
        return new Shop(database, redisPort, "--seawall.enabled=false").checkCache(true);
    }

    static Shop onSeawall(Postgres database, int redisPort) {
        return new Shop(database, redisPort).checkCache(false);
    }

    void createTable() {
        JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
        jdbc.execute("create table product (id bigint primary key, name text not null, sold int not null)");
        jdbc.update("insert into product select n, 'Product ' || n, 0 from generate_series(0, ? - 1) n", Product.ROWS);
    }

    Queries queries() {
        return context.getBean(Queries.class);
    }

    void evict(long id) {
        context.getBean(Catalogue.class).evict(id);
    }

    /** Makes a request, and returns its status. */
    int get(String path) throws IOException {
        HttpURLConnection request =
                (HttpURLConnection) URI.create(address + path).toURL().openConnection(Proxy.NO_PROXY);
        request.setConnectTimeout(TIMEOUT_MILLIS);
        request.setReadTimeout(TIMEOUT_MILLIS);
        int status = request.getResponseCode();
        // The connection is used again only if the body has been read.
        try (InputStream body =
                status == HttpURLConnection.HTTP_OK ? request.getInputStream() : request.getErrorStream()) {
            if (body != null) {
                body.readAllBytes();
            }
        }
        return status;
    }

    @Override
    public void close() {
        context.close();
    }

    private Shop checkCache(boolean springs) {
        Cache cache = Objects.requireNonNull(context.getBean(CacheManager.class).getCache("product"));
        if (!(cache instanceof RedisCache) || (cache.getClass() == RedisCache.class) != springs) {
            throw new IllegalStateException("The application started with the wrong cache: " + cache.getClass());
        }
        return this;
    }
}
