package io.seawall;

import static java.util.Objects.requireNonNull;

import io.seawall.CacheSettings.Local;
import io.seawall.CacheSettings.OnTimeout;
import io.seawall.CacheSettings.Reload;
import io.seawall.CacheSettings.Sharing;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A typed way to write the map that {@link Seawall.Builder#settings} and {@link Seawall#reconfigure} take. Values are
 * checked there, not here.
 *
 * <p>The top-level names are {@code namespace}, {@code redis.timeout}, {@code hot-store.uri} and
 * {@code local-memory}. The rest go under {@code defaults.} for all caches, or under {@code caches.NAME.} for one cache,
 * which overrides the defaults:
 *
 * <ul>
 *   <li>a value's life: {@code strategy}, {@code ttl}, {@code jitter}, {@code null-ttl}, {@code refresh-at},
 *       {@code reload}, {@code max-stale}, {@code settle}, {@code max-value-size},
 *       {@code compression-threshold}, {@code filter-rebuild};
 *   <li>local copies: {@code local}, {@code local-size}, {@code max-lag}, {@code share-values};
 *   <li>waiting: {@code max-wait}, {@code on-timeout}, {@code soft-timeout}, {@code max-loads};
 *   <li>hot keys: {@code hot.threshold}, {@code hot.window}, {@code hot.strategy}, {@code hot.replicas},
 *       {@code hot.keys}.
 * </ul>
 */
public final class Settings {

    private Settings() {}

    /** Starts with nothing set. */
    public static Builder builder() {
        return new Builder();
    }

    /** Collects settings. Setting a name again replaces its value. */
    public static final class Builder {
        private final Map<String, Object> values = new LinkedHashMap<>();

        private Builder() {}

        /** Sets {@code namespace}: the name that the nodes of one fleet share. It is fixed at start-up. */
        public Builder namespace(String namespace) {
            return set("namespace", namespace);
        }

        /** Sets {@code redis.timeout}: the timeout of one Redis command. */
        public Builder redisTimeout(Duration timeout) {
            return set("redis.timeout", timeout);
        }

        /** Sets {@code hot-store.uri}: a second Redis for the replicas of hot keys. It is fixed at start-up. */
        public Builder hotStoreUri(String uri) {
            return set("hot-store.uri", uri);
        }

        /** Sets {@code local-memory}: the bytes of heap that the local copies of all caches may take together. */
        public Builder localMemory(long bytes) {
            return set("local-memory", bytes + "B");
        }

        /** Sets {@code local-memory} as a share of the maximum heap, such as 0.1. */
        public Builder localMemoryShare(double share) {
            return set("local-memory", share);
        }

        /** Sets the defaults, which apply where a cache has no setting of its own. */
        public Builder defaults(Consumer<Cache> settings) {
            settings.accept(new Cache(this, "defaults."));
            return this;
        }

        /** Sets the settings of one cache. */
        public Builder cache(String name, Consumer<Cache> settings) {
            boolean plain = name.matches("[\\p{L}\\p{N}_-]+");
            settings.accept(new Cache(this, plain ? "caches." + name + "." : "caches[" + name + "]."));
            return this;
        }

        /** Returns an unmodifiable map of what has been set so far. */
        public Map<String, Object> build() {
            return Collections.unmodifiableMap(new LinkedHashMap<>(values));
        }

        private Builder set(String name, Object value) {
            values.put(name, requireNonNull(value, name));
            return this;
        }
    }

    /** The settings of one cache, or the defaults of all. */
    public static final class Cache {
        private final Builder builder;
        private final String prefix;

        private Cache(Builder builder, String prefix) {
            this.builder = builder;
            this.prefix = prefix;
        }

        /** Sets {@code strategy}: what a read does on a miss and as a value ages. */
        public Cache strategy(Strategy strategy) {
            return set("strategy", strategy);
        }

        /** Sets {@code ttl}: how long a value is fresh. */
        public Cache ttl(Duration duration) {
            return set("ttl", duration);
        }

        /** Sets {@code jitter}: the largest random amount added to each TTL, as a fraction of it from 0 to 1. */
        public Cache jitter(double share) {
            return set("jitter", share);
        }

        /** Sets {@code jitter}: the largest random amount added to each TTL. */
        public Cache jitter(Duration duration) {
            return set("jitter", duration);
        }

        /** Sets {@code null-ttl}: how long a null result is cached, at most the TTL; zero turns that off. */
        public Cache nullTtl(Duration duration) {
            return set("null-ttl", duration);
        }

        /**
         * Sets {@code refresh-at}: the fraction of a value's life, between 0 and 1, after which it is reloaded early.
         */
        public Cache refreshAt(double share) {
            return set("refresh-at", share);
        }

        /** Sets {@code reload}: who runs a reload. */
        public Cache reload(Reload reload) {
            return set("reload", reload);
        }

        /** Sets {@code max-stale}: how long past its TTL a value may be served, or {@link CacheSettings#FOREVER}. */
        public Cache maxStale(Duration duration) {
            return set("max-stale", duration);
        }

        /** Sets {@code local}: which keys get a local copy. */
        public Cache local(Local local) {
            return set("local", local);
        }

        /** Sets {@code local-size}: the bytes of heap that this cache's local copies may take. */
        public Cache localSize(long bytes) {
            return set("local-size", bytes + "B");
        }

        /** Sets {@code max-lag}: how long a copy is trusted without confirmation from the store; zero for no copies. */
        public Cache maxLag(Duration duration) {
            return set("max-lag", duration);
        }

        /** Sets {@code share-values}: whether callers share one instance of a value. */
        public Cache shareValues(Sharing sharing) {
            return set("share-values", sharing);
        }

        /** Sets {@code max-wait}: how long a caller waits for another caller's load, or for a permit. */
        public Cache maxWait(Duration duration) {
            return set("max-wait", duration);
        }

        /**
         * Sets {@code on-timeout}: what a caller does when it has waited {@code max-wait} for another caller's load.
         */
        public Cache onTimeout(OnTimeout action) {
            return set("on-timeout", action);
        }

        /** Sets {@code max-loads}: how many loads of a cache may run at once on one node. */
        public Cache maxLoads(int count) {
            return set("max-loads", count);
        }

        /** Sets {@code max-loads} to {@code auto}: a limit that follows what the database can take. */
        public Cache maxLoadsAuto() {
            return set("max-loads", "auto");
        }

        /** Sets {@code soft-timeout}: after how long a slow load's callers get the expired value or the fallback. */
        public Cache softTimeout(Duration duration) {
            return set("soft-timeout", duration);
        }

        /** Sets {@code settle}: how long after a change the database may still give the old value. */
        public Cache settle(Duration duration) {
            return set("settle", duration);
        }

        /** Sets {@code filter-rebuild}: how often the filter of existing keys is built again. */
        public Cache filterRebuild(Duration interval) {
            return set("filter-rebuild", interval);
        }

        /** Sets {@code max-value-size}: the largest value that is stored, in encoded bytes. */
        public Cache maxValueSize(long bytes) {
            return set("max-value-size", bytes + "B");
        }

        /** Sets {@code compression-threshold}: the size above which a value is compressed, in encoded bytes. */
        public Cache compressionThreshold(long bytes) {
            return set("compression-threshold", bytes + "B");
        }

        /** Sets {@code hot.threshold}: the reads in one window, over the whole fleet, that make a key hot. */
        public Cache hotThreshold(long reads) {
            return set("hot.threshold", reads);
        }

        /** Sets {@code hot.window}: the sliding window in which reads are counted. */
        public Cache hotWindow(Duration duration) {
            return set("hot.window", duration);
        }

        /** Sets {@code hot.strategy}: what {@link Strategy#AUTO} becomes for a hot key. */
        public Cache hotStrategy(Strategy strategy) {
            return set("hot.strategy", strategy);
        }

        /** Sets {@code hot.replicas}: how many replicas a hot key has on other shards. */
        public Cache hotReplicas(int count) {
            return set("hot.replicas", count);
        }

        /** Sets {@code hot.keys}: the pinned keys, as text. */
        public Cache hotKeys(Collection<String> keys) {
            return set("hot.keys", List.copyOf(keys));
        }

        private Cache set(String name, Object value) {
            builder.set(prefix + name, value);
            return this;
        }
    }
}
