package io.seawall.spring.internal.managers;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.spring.internal.config.Fields;
import io.seawall.spring.internal.keys.Scopes;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.cache.CacheKeyPrefix;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.serializer.StringRedisSerializer;
import org.springframework.data.redis.util.ByteUtils;

/** Works out the prefix that Spring would give a cache's entries, and what of it must go into Seawall's keys. */
final class KeyPrefixes {
    /** Stands for a key or for a cache's name. */
    private static final String PROBE = "seawallprobe";

    private final RedisCacheConfiguration configuration;
    private final String cache;
    private final @Nullable Usual usual;
    private final boolean plainKeys;
    private final boolean computed;

    /**
     * The prefix of Boot's manager at start-up. It has become the namespace, so keys need not repeat it.
     *
     * @param unnamed the prefix of a cache with no name
     * @param template the prefix of the probe, or null if there is none without a caller
     */
    record Usual(String unnamed, @Nullable String template) {
        static Usual of(RedisCacheConfiguration defaults) {
            KeyPrefixes prefixes = new KeyPrefixes(defaults, "", null);
            return new Usual(Objects.requireNonNullElse(prefixes.withNoCaller(""), ""), prefixes.withNoCaller(PROBE));
        }
    }

    /** Takes no usual prefix for a manager of the application's, since it may have several. */
    KeyPrefixes(RedisCacheConfiguration configuration, String cache, @Nullable Usual usual) {
        this.configuration = configuration;
        this.cache = cache;
        this.usual = usual;
        this.plainKeys = Fields.read(configuration.getKeySerializationPair().getWriter(), "serializer", Object.class)
                .filter(serializer -> serializer.getClass() == StringRedisSerializer.class)
                .isPresent();
        this.computed = !plainKeys
                || (configuration.usePrefix()
                        && configuration.getKeyPrefix().getClass().getNestHost() != CacheKeyPrefix.class);
    }

    /** Returns whether the application's code makes the prefix, so that it may be another on each call. */
    boolean isComputed() {
        return computed;
    }

    /** Works a prefix out now, unless it may be another on each call. */
    Supplier<String> onceIfFixed(Supplier<String> prefix) {
        if (computed) {
            return prefix;
        }
        String fixed = prefix.get();
        return () -> fixed;
    }

    /** Returns the start of the current caller's Redis names. */
    String redisPrefix() {
        return redisPrefixOf(cache);
    }

    /** Returns the scope that keeps the current caller's keys apart from those under another Redis prefix. */
    String keyPrefix(String redisPrefix) {
        if (usual == null) {
            if (redisPrefix.equals(cache + CacheKeyPrefix.SEPARATOR)) {
                return "";
            }
            return Scopes.of(redisPrefix);
        }
        return !isComputed() || isUsual(usual, redisPrefix) ? "" : Scopes.of(redisPrefix);
    }

    /** The template shows a function that adds the tenant to some caches only. */
    private boolean isUsual(Usual usual, String redisPrefix) {
        return redisPrefixOf("").equals(usual.unnamed)
                && (usual.template == null || redisPrefix.equalsIgnoreCase(usual.template.replace(PROBE, cache)));
    }

    /** A serializer of keys may add a tenant too. */
    private String redisPrefixOf(String name) {
        String prefix = configuration.usePrefix() ? configuration.getKeyPrefixFor(name) : "";
        if (plainKeys) {
            return prefix;
        }
        String whole = new String(
                ByteUtils.getBytes(configuration.getKeySerializationPair().write(prefix + PROBE)), UTF_8);
        return whole.endsWith(PROBE) ? whole.substring(0, whole.length() - PROBE.length()) : whole;
    }

    private @Nullable String withNoCaller(String name) {
        try {
            return redisPrefixOf(name);
        } catch (RuntimeException needsACaller) {
            return null;
        }
    }
}
