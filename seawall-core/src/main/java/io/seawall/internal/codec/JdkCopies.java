package io.seawall.internal.codec;

import java.io.InvalidClassException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Serializable forms of the JDK's values that have none. */
final class JdkCopies {
    static final List<Class<?>> TYPES = List.of(
            Optional.class,
            OptionalInt.class,
            OptionalLong.class,
            OptionalDouble.class,
            Path.class,
            Charset.class,
            ByteBuffer.class);

    private JdkCopies() {}

    /** Returns null unless the value is of one of the {@link #TYPES}. */
    @SuppressWarnings("ByteBufferBackingArray")
    static @Nullable Copy copyOf(Object value) {
        if (value instanceof Optional<?> optional) {
            return copy(Optional.class, optional.orElse(null));
        } else if (value instanceof OptionalInt number) {
            return copy(OptionalInt.class, number.isPresent() ? (Object) number.getAsInt() : null);
        } else if (value instanceof OptionalLong number) {
            return copy(OptionalLong.class, number.isPresent() ? (Object) number.getAsLong() : null);
        } else if (value instanceof OptionalDouble number) {
            return copy(OptionalDouble.class, number.isPresent() ? (Object) number.getAsDouble() : null);
        } else if (value instanceof Path path && path.getFileSystem().equals(FileSystems.getDefault())) {
            return copy(Path.class, path.toString());
        } else if (value instanceof Charset charset) {
            return copy(Charset.class, charset.name());
        } else if (value instanceof ByteBuffer buffer) {
            byte[] bytes = new byte[buffer.capacity()];
            buffer.duplicate().clear().get(bytes);
            boolean bigEndian = buffer.order().equals(ByteOrder.BIG_ENDIAN);
            return new Copy(
                    ByteBuffer.class,
                    new Object[] {bytes, buffer.position(), buffer.limit(), bigEndian, buffer.isReadOnly()});
        }
        return null;
    }

    static Object rebuild(Copy copy) throws InvalidClassException {
        Class<?> type = copy.type();
        Object part = copy.parts()[0];
        if (type == Optional.class) {
            return Optional.ofNullable(part);
        } else if (type == OptionalInt.class) {
            return part == null ? OptionalInt.empty() : OptionalInt.of((Integer) part);
        } else if (type == OptionalLong.class) {
            return part == null ? OptionalLong.empty() : OptionalLong.of((Long) part);
        } else if (type == OptionalDouble.class) {
            return part == null ? OptionalDouble.empty() : OptionalDouble.of((Double) part);
        } else if (type == Path.class && part instanceof String path) {
            return Path.of(path);
        } else if (type == Charset.class && part instanceof String name) {
            return Charset.forName(name);
        } else if (type == ByteBuffer.class && part instanceof byte[] bytes) {
            return bufferOf(bytes, copy.parts());
        }
        throw new InvalidClassException(type.getName(), "it is not a plain class");
    }

    /** Returns a plain collection with the contents of a view such as {@code subList}, or null if it is not one. */
    static @Nullable Object contentsOf(Object view) {
        if (view instanceof SortedSet<?> sorted) {
            return new TreeSet<>(sorted);
        } else if (view instanceof Set<?> set) {
            return new LinkedHashSet<>(set);
        } else if (view instanceof Collection<?> elements) {
            boolean fixed = view.getClass().getName().startsWith("java.util.ImmutableCollections");
            return fixed ? Collections.unmodifiableList(new ArrayList<>(elements)) : new ArrayList<>(elements);
        } else if (view instanceof SortedMap<?, ?> sorted) {
            return new TreeMap<>(sorted);
        } else if (view instanceof Map<?, ?> map) {
            return new LinkedHashMap<>(map);
        }
        return view instanceof Map.Entry<?, ?> entry ? new AbstractMap.SimpleImmutableEntry<>(entry) : null;
    }

    /** Returns null unless the value is a tree set or a tree map with a comparator. */
    static @Nullable Comparator<?> comparatorOf(Object value) {
        if (value instanceof TreeSet<?> set) {
            return set.comparator();
        }
        return value instanceof TreeMap<?, ?> map ? map.comparator() : null;
    }

    /** Returns a sorted set's or map's contents in their order, or null if it finds texts whatever their case. */
    @SuppressWarnings("unchecked") // It is given only what its own keys are.
    static @Nullable Object inFixedOrder(Object sorted, Comparator<?> order) {
        Set<?> keys = sorted instanceof Map<?, ?> map ? map.keySet() : (Set<?>) sorted;
        for (Object key : keys) {
            if (key instanceof String text && ignoresCase((Comparator<String>) order, text)) {
                return null;
            }
        }
        return sorted instanceof Map<?, ?> map ? new LinkedHashMap<>(map) : new LinkedHashSet<>(keys);
    }

    private static boolean ignoresCase(Comparator<String> order, String text) {
        String upper = text.toUpperCase(Locale.ROOT);
        String other = upper.equals(text) ? text.toLowerCase(Locale.ROOT) : upper;
        try {
            return !other.equals(text) && order.compare(text, other) == 0;
        } catch (RuntimeException knowsOnlyItsKeys) {
            return false;
        }
    }

    private static ByteBuffer bufferOf(byte[] bytes, @Nullable Object[] parts) {
        ByteBuffer buffer = ByteBuffer.wrap(bytes)
                .position((Integer) Objects.requireNonNull(parts[1]))
                .limit((Integer) Objects.requireNonNull(parts[2]));
        return (Objects.equals(parts[4], true) ? buffer.asReadOnlyBuffer() : buffer)
                .order(Objects.equals(parts[3], true) ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    }

    private static Copy copy(Class<?> type, @Nullable Object part) {
        return new Copy(type, new @Nullable Object[] {part});
    }
}
