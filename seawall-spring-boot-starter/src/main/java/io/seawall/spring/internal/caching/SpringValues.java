package io.seawall.spring.internal.caching;

import io.seawall.Codec;
import io.seawall.IncompatibleValueException;
import io.seawall.admin.CopyableCodec;
import io.seawall.admin.SafeText;
import java.lang.System.Logger.Level;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/**
 * Stores the values of one of Spring's caches: by the application's own serializer if it has configured one, behind a
 * {@code !}, and else in the default forms. Those also take what that serializer cannot write or read back.
 */
final class SpringValues implements CopyableCodec<Object> {
    private static final System.Logger LOG = System.getLogger("io.seawall");
    private static final byte OWN_FORM = '!';
    private static final int MAX_CLASSES = 1_000;

    private final String cache;
    private final Codec<Object> standard;
    private final @Nullable Codec<Object> serializer;
    private final Class<?> accepted;

    /** The classes that the serializer has been seen to read back, so that it is not tried for each value. */
    private final Set<Class<?>> proven = ConcurrentHashMap.newKeySet();

    private final AtomicBoolean warned = new AtomicBoolean();

    /** Makes a codec for a method that returns the declared type or, by hand, for a caller that takes any type. */
    SpringValues(KnownTypes types, CacheSetup setup, Type declared, Supplier<Type> usual, boolean byHand) {
        this.cache = setup.declaredName();
        this.standard = types.codec(declared, usual, byHand);
        Codec<Object> configured = setup.serializer();
        this.serializer = configured == null ? null : types.versioned(configured);
        this.accepted = byHand
                ? Object.class
                : ClassUtils.resolvePrimitiveIfNecessary(
                        ResolvableType.forType(declared).toClass());
    }

    boolean accepts(Object value) {
        return accepted.isInstance(value);
    }

    @Override
    public boolean allowsCopies(byte[] bytes) {
        return isDefaultForm(bytes) && standard instanceof CopyableCodec<?> copyable && copyable.allowsCopies(bytes);
    }

    private static boolean isDefaultForm(byte[] bytes) {
        return bytes.length == 0 || bytes[0] != OWN_FORM;
    }

    @Override
    public byte[] encode(Object value) throws Exception {
        byte[] own = serializer == null ? null : serialize(serializer, value);
        return own == null
                ? standard.encode(value)
                : ByteBuffer.allocate(own.length + 1).put(OWN_FORM).put(own).array();
    }

    @Override
    public Object decode(byte[] bytes) throws Exception {
        if (isDefaultForm(bytes)) {
            return standard.decode(bytes);
        } else if (serializer == null) {
            throw new IncompatibleValueException(
                    "The value was stored by a serializer that this node has not configured", null);
        }
        try {
            return accepted.cast(deserialize(serializer, Arrays.copyOfRange(bytes, 1, bytes.length)));
        } catch (IncompatibleValueException otherVersion) {
            throw otherVersion;
        } catch (Exception | StackOverflowError failure) {
            // It may fail for this version's values too, so those are tried again.
            proven.clear();
            throw new IncompatibleValueException(
                    "The configured serializer cannot read the value: " + SafeText.printable(failure.toString()),
                    failure);
        }
    }

    private byte @Nullable [] serialize(Codec<Object> own, Object value) {
        try {
            byte[] bytes = own.encode(value);
            if (!proven.contains(value.getClass())) {
                Class<?> expected = accepts(value) ? accepted : Object.class;
                if (!expected.isInstance(deserialize(own, bytes))) {
                    throw new IllegalStateException("It does not come back as a " + expected.getName());
                } else if (proven.size() < MAX_CLASSES) {
                    proven.add(value.getClass());
                }
            }
            return bytes;
        } catch (Exception | StackOverflowError failure) {
            if (warned.compareAndSet(false, true)) {
                LOG.log(
                        Level.WARNING,
                        "The serializer of cache " + SafeText.quote(cache) + " cannot write and read back a "
                                + value.getClass().getName()
                                + ", so Seawall stores such values in its own forms, with all their fields: "
                                + SafeText.printable(failure.toString()));
            }
            return null;
        }
    }

    private static Object deserialize(Codec<Object> own, byte[] bytes) throws Exception {
        Object value = own.decode(bytes);
        if (value == null) {
            throw new IllegalStateException("It comes back as null");
        }
        return value;
    }
}
