package io.seawall.spring.internal.managers;

import io.seawall.Codec;
import io.seawall.CodecException;
import io.seawall.admin.NodeAdmin;
import io.seawall.spring.internal.caching.CacheSetup;
import io.seawall.spring.internal.caching.ChangeMirror;
import io.seawall.spring.internal.config.EnvironmentSettings;
import io.seawall.spring.internal.config.Fields;
import io.seawall.spring.internal.config.RedisCacheBeans;
import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.data.redis.cache.RedisCacheConfiguration;
import org.springframework.data.redis.serializer.JdkSerializationRedisSerializer;
import org.springframework.data.redis.serializer.RedisSerializationContext.SerializationPair;
import org.springframework.data.redis.util.ByteUtils;

/** Turns the Redis configurations of one manager's caches into their set-ups. */
final class RedisSetups {
    private final RedisCacheConfiguration defaults;
    private final EnvironmentSettings environment;
    private final KeyPrefixes.@Nullable Usual usualPrefix;

    RedisSetups(RedisCacheConfiguration defaults, boolean bootsManager, ConfigurableEnvironment environment) {
        this.defaults = defaults;
        this.environment = new EnvironmentSettings(environment);
        this.usualPrefix = bootsManager ? KeyPrefixes.Usual.of(defaults) : null;
    }

    /** Returns the set-ups that the caches of Boot's manager would have, for an application where Boot makes none. */
    static Function<String, CacheSetup> likeBoots(
            NodeAdmin node, ListableBeanFactory beans, ConfigurableEnvironment environment) {
        RedisCacheBeans configured = new RedisCacheBeans(beans, environment);
        RedisSetups setups = new RedisSetups(configured.defaults(), true, environment);
        return name -> {
            RedisCacheConfiguration configuration = configured.configurationOf(name);
            KeyPrefixes prefixes = setups.prefixesOf(name, configuration);
            Supplier<String> keyPrefix = prefixes.onceIfFixed(() -> prefixes.keyPrefix(prefixes.redisPrefix()));
            return setups.of(
                    node, new Naming(name, name, prefixes.isComputed()), configuration, keyPrefix, ChangeMirror.NONE);
        };
    }

    /** A cache's name, the one in the annotations, and whether another caller may get another cache or prefix. */
    record Naming(String name, String declaredName, boolean dependsOnCaller) {}

    KeyPrefixes prefixesOf(String name, RedisCacheConfiguration configuration) {
        return new KeyPrefixes(configuration, name, usualPrefix);
    }

    CacheSetup of(
            NodeAdmin node,
            Naming naming,
            RedisCacheConfiguration configuration,
            Supplier<String> keyPrefix,
            ChangeMirror mirror) {
        SerializationPair<Object> values = configuration.getValueSerializationPair();
        boolean javaSerialization = Fields.read(values.getWriter(), "serializer", Object.class)
                .filter(serializer -> serializer.getClass() == JdkSerializationRedisSerializer.class)
                .isPresent();
        return new CacheSetup(
                naming.declaredName,
                naming.dependsOnCaller,
                keyPrefix,
                configuration.getConversionService(),
                javaSerialization ? null : new Serializer(values),
                new EntryTtls(
                        node,
                        environment,
                        naming.name,
                        naming.declaredName,
                        configuration,
                        defaults,
                        usualPrefix != null),
                mirror);
    }

    private record Serializer(SerializationPair<Object> values) implements Codec<Object> {
        @Override
        public byte[] encode(Object value) {
            return ByteUtils.getBytes(values.write(value));
        }

        @Override
        public Object decode(byte[] bytes) {
            Object value = values.read(ByteBuffer.wrap(bytes.clone()));
            if (value == null) {
                throw new CodecException("The application's serializer read a stored value as null");
            }
            return value;
        }
    }
}
