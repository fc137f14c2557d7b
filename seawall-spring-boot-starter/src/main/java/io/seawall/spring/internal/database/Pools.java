package io.seawall.spring.internal.database;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.seawall.spi.Caller;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadata;
import org.springframework.boot.jdbc.metadata.DataSourcePoolMetadataProvider;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;

/** Finds out how full a data source's pool is, through Spring Boot's pool metadata. */
final class Pools {
    private static final int MAX_DATA_SOURCES = 1_000;

    /** Boot also answers for a routing data source, but with whichever pool that points to at the time. */
    private static final List<String> POOL_PACKAGES = List.of(
            "com.zaxxer.hikari.",
            "org.apache.tomcat.jdbc.",
            "org.apache.commons.dbcp2.",
            "oracle.ucp.",
            "com.alibaba.druid.");

    private final BeanFactory beans;
    private final boolean hasMetadata =
            Databases.isPresent("org.springframework.boot.jdbc.metadata.DataSourcePoolMetadata");
    private final Map<DataSource, Caller.Pool> known = Caffeine.newBuilder()
            .maximumSize(MAX_DATA_SOURCES)
            .executor(Runnable::run)
            .<DataSource, Caller.Pool>build()
            .asMap();

    Pools(BeanFactory beans) {
        this.beans = beans;
    }

    Caller.Pool of(DataSource source) {
        DataSource pool = source;
        // A lazy proxy may have a second pool, for read-only transactions.
        while (pool instanceof DelegatingDataSource wrapper
                && !(pool instanceof LazyConnectionDataSourceProxy)
                && wrapper.getTargetDataSource() != null) {
            pool = wrapper.getTargetDataSource();
        }
        Caller.Pool found = known.get(pool);
        if (found != null) {
            return found;
        }
        // Not computed inside the map, since it may create beans.
        Caller.Pool made = hasMetadata && isPool(pool.getClass()) ? Measured.of(pool, beans) : new Unmeasured(pool);
        return Objects.requireNonNullElse(known.putIfAbsent(pool, made), made);
    }

    private static boolean isPool(@Nullable Class<?> type) {
        return type != null
                && (POOL_PACKAGES.stream().anyMatch(type.getName()::startsWith) || isPool(type.getSuperclass()));
    }

    private record Unmeasured(DataSource source) implements Caller.Pool {
        @Override
        public Usage usage() {
            return Usage.UNKNOWN;
        }
    }

    private record Measured(DataSourcePoolMetadata metadata) implements Caller.Pool {
        static Caller.Pool of(DataSource source, BeanFactory beans) {
            return beans.getBeanProvider(DataSourcePoolMetadataProvider.class)
                    .orderedStream()
                    .map(provider -> provider.getDataSourcePoolMetadata(source))
                    .filter(Objects::nonNull)
                    .<Caller.Pool>map(Measured::new)
                    .findFirst()
                    .orElse(new Unmeasured(source));
        }

        @Override
        public Usage usage() {
            Integer active = metadata.getActive();
            Integer max = metadata.getMax();
            if (active == null || max == null) {
                return Usage.UNKNOWN;
            }
            // A negative maximum means that there is none.
            return max >= 0 && active >= max ? Usage.EXHAUSTED : Usage.AVAILABLE;
        }
    }
}
