package io.seawall.internal.settings;

import io.seawall.CacheSettings.OnTimeout;
import io.seawall.CacheSettings.Reload;
import io.seawall.Strategy;
import io.seawall.admin.Layer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Every setting: its name, how its value is read, and its default. */
@SuppressWarnings("ImmutableEnumChecker") // The parsers hold no state.
public enum Setting {
    NAMESPACE("namespace", Parsers::namespace, null),
    REDIS_TIMEOUT("redis.timeout", Durations::positive, "500ms"),
    HOT_STORE_URI("hot-store.uri", Parsers::redisUri, null),
    LOCAL_MEMORY("local-memory", Parsers::memory, "10%"),

    STRATEGY("strategy", value -> Parsers.choice(value, Strategy.values()), "auto"),
    TTL("ttl", Durations::positive, "10m"),
    JITTER("jitter", Parsers::jitter, "10%"),
    NULL_TTL("null-ttl", Durations::parse, "30s"),
    REFRESH_AT("refresh-at", Parsers::partOfLife, "75%"),
    RELOAD("reload", value -> Parsers.choice(value, Reload.values()), "caller"),
    MAX_STALE("max-stale", Durations::orForever, "0"),
    LOCAL("local", Parsers::local, "hot"),
    LOCAL_SIZE("local-size", value -> Size.parse(value, "1024GB"), "64MB"),
    MAX_LAG("max-lag", Durations::parse, "1s"),
    SHARE_VALUES("share-values", Parsers::sharing, "by-type"),
    MAX_WAIT("max-wait", Durations::parse, "10s"),
    ON_TIMEOUT("on-timeout", value -> Parsers.choice(value, OnTimeout.values()), "load"),
    SOFT_TIMEOUT("soft-timeout", Durations::orNone, "none"),
    MAX_LOADS("max-loads", Parsers::maxLoads, "auto"),
    SETTLE("settle", Durations::parse, "0"),
    MAX_VALUE_SIZE("max-value-size", value -> Size.parse(value, "512MB"), "64MB"),
    COMPRESSION_THRESHOLD("compression-threshold", value -> Size.parse(value, "512MB"), "4KB"),
    FILTER_REBUILD("filter-rebuild", Durations::positive, "10m"),
    HOT_THRESHOLD("hot.threshold", value -> Parsers.count(value, 1, 1_000_000_000), "500"),
    HOT_WINDOW("hot.window", Durations::positive, "10s"),
    HOT_STRATEGY("hot.strategy", Parsers::hotStrategy, "refresh-ahead"),
    HOT_REPLICAS("hot.replicas", value -> Parsers.count(value, 0, 1_024), "0"),
    HOT_KEYS("hot.keys", KeyLists::parse, "");

    private final String canonicalName;
    private final Function<Object, Object> parser;
    private final @Nullable String defaultText;

    Setting(String canonicalName, Function<Object, Object> parser, @Nullable String defaultText) {
        this.canonicalName = canonicalName;
        this.parser = parser;
        this.defaultText = defaultText;
    }

    /** Returns the name as the docs write it, without a prefix. */
    public String canonicalName() {
        return canonicalName;
    }

    /** Returns the default while nothing else is set, as a person would type it, or null if there is none. */
    public @Nullable String defaultText() {
        return defaultText;
    }

    /** Returns whether this goes under {@code defaults.} or {@code caches.NAME.}, and not at the top level. */
    public boolean isPerCache() {
        return this != REDIS_TIMEOUT && this != LOCAL_MEMORY && !isFixedAtStartup();
    }

    /** Returns whether only {@link Layer#STARTUP} can choose the value. */
    public boolean isFixedAtStartup() {
        return this == NAMESPACE || this == HOT_STORE_URI;
    }

    Object parse(Object value) {
        return parser.apply(value);
    }

    @Nullable
    Object defaultValue() {
        return defaultText == null ? null : parse(defaultText);
    }
}
