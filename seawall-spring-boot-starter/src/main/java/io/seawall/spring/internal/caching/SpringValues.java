package io.seawall.spring.internal.caching;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.Codec;
import io.seawall.CodecException;
import io.seawall.internal.support.Text;
import io.seawall.spring.internal.caching.KnownTypes.Known;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.springframework.core.ResolvableType;

/**
 * Stores a value as the JSON of its declared type. Spring's caches also take values that no declaration describes: a
 * subclass, or anything put by hand. Those are stored as {@code @type}, a line feed and their JSON, and a node that
 * does not know that type loads the value for itself.
 */
final class SpringValues implements Codec<Object> {
    private static final byte NAMED = '@';
    private static final byte END_OF_NAME = '\n';

    private final KnownTypes types;
    private final Known declared;
    private final Class<?> declaredClass;

    SpringValues(KnownTypes types, Type declared) {
        this.types = types;
        this.declared = types.learn(declared);
        this.declaredClass = ResolvableType.forType(declared).toClass();
    }

    @Override
    public byte[] encode(Object value) throws Exception {
        try {
            if (declaredClass == Object.class) {
                return named(declared, value);
            }
            return declaredClass.isInstance(value) ? declared.codec().encode(value) : namedByOwnType(value);
        } catch (CodecException notAsDeclared) {
            return namedByOwnType(value);
        }
    }

    @Override
    public Object decode(byte[] bytes) throws Exception {
        if (bytes.length == 0 || bytes[0] != NAMED) {
            if (declaredClass == Object.class) {
                throw new CodecException("The value does not name its type; ask for it with Cache.get(key, type)");
            }
            return declared.codec().decode(bytes);
        }
        int end = 1;
        while (end < bytes.length && bytes[end] != END_OF_NAME) {
            end++;
        }
        String name = new String(bytes, 1, end - 1, UTF_8);
        Known type = types.find(name);
        if (type == null || end == bytes.length) {
            throw new CodecException("This node has yet to meet the type " + Text.quote(name));
        }
        return declaredClass.cast(type.codec().decode(Arrays.copyOfRange(bytes, end + 1, bytes.length)));
    }

    private byte[] namedByOwnType(Object value) throws Exception {
        return named(types.learn(KnownTypes.typeOf(value)), value);
    }

    private static byte[] named(Known type, Object value) throws Exception {
        byte[] name = type.name().getBytes(UTF_8);
        byte[] json = type.codec().encode(value);
        return ByteBuffer.allocate(name.length + json.length + 2)
                .put(NAMED)
                .put(name)
                .put(END_OF_NAME)
                .put(json)
                .array();
    }
}
