package io.seawall.spring.internal.caching;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.Codec;
import io.seawall.CodecException;
import io.seawall.admin.SafeText;
import io.seawall.spring.internal.caching.KnownTypes.Known;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import org.springframework.core.ResolvableType;

/**
 * Stores a value of a cache's usual type as plain JSON. Spring's caches also take other values: those of a second
 * method, a subclass, or anything put by hand. These are stored as {@code @type}, a line feed and their JSON, and a
 * node that does not know that type loads the value for itself.
 */
final class SpringValues implements Codec<Object> {

    private static final byte NAMED = '@';
    private static final byte END_OF_NAME = '\n';

    private final KnownTypes types;
    private final Known declared;
    private final Class<?> declaredClass;
    private final Class<?> accepted;
    private final Supplier<Type> usual;

    /** Makes a codec for a method that returns the declared type or, by hand, for a caller that takes any type. */
    SpringValues(KnownTypes types, CacheSetup setup, Type declared, Supplier<Type> usual, boolean byHand) {
        this.types = types;
        this.declared = types.learn(declared);
        this.declaredClass = ResolvableType.forType(declared).toClass();
        this.accepted = byHand ? Object.class : declaredClass;
        this.usual = usual;
    }

    boolean accepts(Object value) {
        return accepted.isInstance(value);
    }

    @Override
    public byte[] encode(Object value) throws Exception {
        try {
            if (declaredClass == Object.class || !declaredClass.isInstance(value)) {
                return named(types.learn(Object.class), value);
            }
            return usual.get().getTypeName().equals(declared.name())
                    ? declared.codec().encode(value)
                    : named(declared, value);
        } catch (CodecException notAsDeclared) {
            return named(types.learn(KnownTypes.typeOf(value)), value);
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
            throw new CodecException("This node has yet to meet the type " + SafeText.quote(name));
        }
        return accepted.cast(type.codec().decode(Arrays.copyOfRange(bytes, end + 1, bytes.length)));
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
