package io.seawall.benchmarks.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.jspecify.annotations.Nullable;
import org.springframework.data.redis.serializer.RedisSerializer;
import tools.jackson.databind.json.JsonMapper;

/** The quickest usual form of a value: a string as it is, anything else as JSON. */
record Bytes<V>(Class<V> type) implements RedisSerializer<V> {

    @Override
    public byte[] serialize(@Nullable V value) {
        return value instanceof String text
                ? text.getBytes(UTF_8)
                : JsonMapper.shared().writeValueAsBytes(value);
    }

    @Override
    public @Nullable V deserialize(byte @Nullable [] bytes) {
        if (bytes == null) {
            return null;
        }
        return type == String.class
                ? type.cast(new String(bytes, UTF_8))
                : JsonMapper.shared().readValue(bytes, type);
    }
}
