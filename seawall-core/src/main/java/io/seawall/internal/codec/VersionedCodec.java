package io.seawall.internal.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.seawall.Codec;
import io.seawall.IncompatibleValueException;
import io.seawall.internal.reflect.Classes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps another codec from reading a value of another version of its classes, where it might leave a field at its
 * default. A line ahead of its bytes gives the {@linkplain ClassShape#fingerprint fingerprint} of each trusted class in
 * the value, as in {@code shop.Order=1f3a,shop.Line=9c}.
 */
record VersionedCodec(Codec<Object> codec, TrustedClasses trusted) implements Codec<Object> {
    /** The search for classes ends after this many objects, nearest to the root first. */
    private static final int MAX_OBJECTS = 10_000;

    /** So that one long list does not use up the search. */
    private static final int MAX_ELEMENTS = 1_000;

    private static final byte END_OF_LINE = '\n';

    @Override
    public byte[] encode(Object value) throws Exception {
        byte[] bytes = codec.encode(value);
        byte[] line = classesIn(value).stream()
                .filter(type -> JavaReader.hasFingerprint(type) && trusted.find(type.getName()) == type)
                .map(VersionedCodec::versionOf)
                .collect(Collectors.joining(","))
                .getBytes(UTF_8);
        return ByteBuffer.allocate(line.length + 1 + bytes.length)
                .put(line)
                .put(END_OF_LINE)
                .put(bytes)
                .array();
    }

    @Override
    public Object decode(byte[] bytes) throws Exception {
        int start = 0;
        for (int end = 0; end < bytes.length; end++) {
            if (end > start && (bytes[end] == ',' || bytes[end] == END_OF_LINE)) {
                requireSame(new String(bytes, start, end - start, UTF_8));
                start = end + 1;
            }
            if (bytes[end] == END_OF_LINE) {
                return codec.decode(Arrays.copyOfRange(bytes, end + 1, bytes.length));
            }
        }
        throw new IOException("The stored bytes end within the list of their classes");
    }

    /** A class that this node lacks is no fault: the codec may read the value as another. */
    private void requireSame(String version) {
        Class<?> type = trusted.find(version.substring(0, Math.max(0, version.lastIndexOf('='))));
        if (type != null && JavaReader.hasFingerprint(type) && !versionOf(type).equals(version)) {
            throw new IncompatibleValueException("The fields of " + type.getName() + " have changed", null);
        }
    }

    private static String versionOf(Class<?> type) {
        return type.getName() + "=" + Integer.toHexString(ClassShape.of(type).fingerprint());
    }

    private static Set<Class<?>> classesIn(Object root) {
        Set<Class<?>> classes = new LinkedHashSet<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> pending = new ArrayDeque<>(List.of(root));
        for (Object value = pending.poll(); value != null; value = pending.poll()) {
            classes.add(value.getClass());
            partsOf(value).forEach(part -> {
                if (part != null && seen.size() < MAX_OBJECTS && canHoldClasses(part) && seen.add(part)) {
                    pending.add(part);
                }
            });
        }
        return classes;
    }

    private static boolean canHoldClasses(Object value) {
        return JavaReader.hasFingerprint(value.getClass())
                || value instanceof Collection
                || value instanceof Map
                || value instanceof Optional
                || value instanceof Object[];
    }

    /** A library's own collection is followed by its fields, since its methods might make it load. */
    private static Stream<?> partsOf(Object value) {
        Class<?> type = value.getClass();
        if (!JavaReader.hasFingerprint(type)) {
            return elementsOf(value);
        }
        ClassShape shape = ClassShape.of(type);
        Stream<?> fields = shape.readableFields().stream().map(field -> Classes.read(field, value));
        return shape.extendsJdkState() ? Stream.concat(fields, elementsOf(value)) : fields;
    }

    private static Stream<?> elementsOf(Object value) {
        if (value instanceof Optional<?> optional) {
            return optional.stream();
        } else if (value instanceof Object[] array) {
            return Arrays.stream(array).limit(MAX_ELEMENTS);
        } else if (value instanceof Map<?, ?> map) {
            return Stream.concat(elementsOf(map.keySet()), elementsOf(map.values()));
        }
        return value instanceof Collection<?> elements ? elements.stream().limit(MAX_ELEMENTS) : Stream.empty();
    }
}
